package dev.annoop.runtime.internal.input.source;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.SplitRules;
import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.hadoop.mapred.Mapred;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Source;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Input through a format that the user names, of either API. */
public class InputFormatDecoder extends Decoder {
  private static final long serialVersionUID = 1L;

  /** Formats may scan this far for a record boundary; sequence files mark one every 100 KB. */
  private static final int LONGEST_SCAN = 128 * 1024;

  private final Class<?> type;

  /** The client's instance. Each piece that a task reads gets one of its own. */
  private transient @Nullable Object planner;

  private transient @Nullable Method isSplitable;

  public InputFormatDecoder(Class<?> type) {
    this.type = type;
  }

  private Object planner(Configuration conf) {
    if (planner == null) {
      planner = ReflectionUtils.newInstance(type, Classes.jobConf(conf));
    }
    return planner;
  }

  /** Some mapred formats extend a class of the other API, without its reader. */
  private boolean isMapred() {
    return isAny(org.apache.hadoop.mapred.InputFormat.class);
  }

  private boolean isAny(Class<?>... formats) {
    return Arrays.stream(formats).anyMatch(format -> format.isAssignableFrom(type));
  }

  private InputFormat<Object, Object> adapt(Object format) {
    return isMapred() ? Mapred.inputFormat(format) : Classes.erased(format);
  }

  boolean readsFiles() {
    return isAny(FileInputFormat.class, org.apache.hadoop.mapred.FileInputFormat.class);
  }

  /** Whether the format is known to turn bytes into lines, by a charset of its own choosing. */
  public boolean decodesLines() {
    return isAny(
        TextInputFormat.class,
        KeyValueTextInputFormat.class,
        NLineInputFormat.class,
        CombineTextInputFormat.class,
        org.apache.hadoop.mapred.TextInputFormat.class,
        org.apache.hadoop.mapred.KeyValueTextInputFormat.class);
  }

  boolean readsMapFiles() {
    return isAny(
        SequenceFileInputFormat.class, org.apache.hadoop.mapred.SequenceFileInputFormat.class);
  }

  /** The source that lists files for this format, or that asks it for its splits. */
  public Source source(FileFilter filter) {
    return makesOwnSplits() ? new OwnSplitSource(this, filter) : new FileSource(this, filter);
  }

  public boolean makesOwnSplits() {
    return !readsFiles() || SplitRules.makesOwnSplits(isMapred(), this::declarer);
  }

  private String declarer(String name, int parameters) {
    Class<?> owner = type;
    while (owner != Object.class
        && Arrays.stream(owner.getDeclaredMethods())
            .noneMatch(
                method ->
                    method.getName().equals(name) && method.getParameterCount() == parameters)) {
      owner = owner.getSuperclass();
    }
    return owner.getName();
  }

  List<InputSplit> ownSplits(JobContext job) throws IOException, InterruptedException {
    return adapt(planner(job.getConfiguration())).getSplits(job);
  }

  @Override
  protected Splitting splitting() {
    return Splitting.within(LONGEST_SCAN);
  }

  @Override
  public Splitting splitting(ListedFile file, @Nullable Codec codec, JobContext job, Heap heap)
      throws IOException {
    Path path = new Path(file.path);
    Configuration conf = job.getConfiguration();
    if (isSplitable == null) {
      isSplitable =
          requireNonNull(
              Classes.method(
                  type,
                  "isSplitable",
                  isMapred() ? FileSystem.class : JobContext.class,
                  Path.class));
    }
    Object context = isMapred() ? path.getFileSystem(conf) : job;
    boolean splits = (Boolean) Classes.call(isSplitable, planner(conf), context, path);
    return splits ? splitting() : Splitting.NONE;
  }

  @Override
  protected long leastSplitSize(Configuration conf) throws IOException {
    Method least = Classes.method(type, "getFormatMinSplitSize");
    long synced = readsMapFiles() ? SequenceFile.SYNC_INTERVAL : 1;
    return Math.max(
        super.leastSplitSize(conf),
        least == null ? synced : (Long) Classes.call(least, planner(conf)));
  }

  @Override
  protected boolean canLeaveOutRecords() {
    return true;
  }

  @Override
  protected PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf) {
    // A new instance for each piece, as in plain Hadoop, where each file has its own task.
    return new InputFormatReader(
        own -> adapt(ReflectionUtils.newInstance(type, Classes.jobConf(own))), conf);
  }

  @Override
  public String toString() {
    return type.getName();
  }
}
