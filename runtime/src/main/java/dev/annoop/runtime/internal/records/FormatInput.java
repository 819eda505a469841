package dev.annoop.runtime.internal.records;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.SplitRules;
import dev.annoop.runtime.internal.bytes.Codec;
import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.bytes.PieceBytes;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.listing.ListedFile;
import dev.annoop.runtime.internal.mapred.MapredInputFormat;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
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
public final class FormatInput extends InputKind {
  /** Formats may scan this far for a record boundary; sequence files mark one every 100 KB. */
  private static final int GRAIN = 128 * 1024;

  private final Configuration conf;
  private final Object format;
  private final InputFormat<Object, Object> adapted;
  private final boolean mapred;
  private final @Nullable Method isSplitable;

  FormatInput(Configuration conf, Class<?> type) {
    this.conf = conf;
    this.format = ReflectionUtils.newInstance(type, Classes.jobConf(conf));
    // Some mapred formats extend a class of the other API, without its reader.
    this.mapred = format instanceof org.apache.hadoop.mapred.InputFormat;
    this.adapted = mapred ? new MapredInputFormat(format) : Classes.erased(format);
    this.isSplitable =
        Classes.method(
            type, "isSplitable", mapred ? FileSystem.class : JobContext.class, Path.class);
  }

  public boolean readsFiles() {
    return format instanceof FileInputFormat
        || format instanceof org.apache.hadoop.mapred.FileInputFormat;
  }

  /** Whether the format is known to turn bytes into lines, by a charset of its own choosing. */
  public boolean decodesLines() {
    return Stream.of(
            TextInputFormat.class,
            KeyValueTextInputFormat.class,
            NLineInputFormat.class,
            CombineTextInputFormat.class,
            org.apache.hadoop.mapred.TextInputFormat.class,
            org.apache.hadoop.mapred.KeyValueTextInputFormat.class)
        .anyMatch(type -> type.isInstance(format));
  }

  public boolean readsMapFiles() {
    return format instanceof SequenceFileInputFormat
        || format instanceof org.apache.hadoop.mapred.SequenceFileInputFormat;
  }

  public boolean makesOwnSplits() {
    return !readsFiles() || SplitRules.makesOwnSplits(mapred, this::declarer);
  }

  private String declarer(String name, int parameters) {
    Class<?> owner = format.getClass();
    while (owner != Object.class
        && Arrays.stream(owner.getDeclaredMethods())
            .noneMatch(
                method ->
                    method.getName().equals(name) && method.getParameterCount() == parameters)) {
      owner = owner.getSuperclass();
    }
    return owner.getName();
  }

  public List<InputSplit> ownSplits(JobContext job) throws IOException, InterruptedException {
    return adapted.getSplits(job);
  }

  @Override
  public int grain(ListedFile file, @Nullable Codec codec, JobContext job) throws IOException {
    Path path = new Path(file.path);
    Object splittable =
        Classes.call(
            requireNonNull(isSplitable), format, mapred ? path.getFileSystem(conf) : job, path);
    return splittable.equals(true) ? GRAIN : Piece.UNSPLITTABLE;
  }

  @Override
  public long leastSplitSize() throws IOException {
    Method least = Classes.method(format.getClass(), "getFormatMinSplitSize");
    if (least != null) {
      return (Long) Classes.call(least, format);
    }
    return readsMapFiles() ? SequenceFile.SYNC_INTERVAL : 1;
  }

  @Override
  PieceReader reader(PieceBytes bytes) {
    // Uncombined, no two files would share a format either.
    return new FormatReader(own -> new FormatInput(own, format.getClass()).adapted, conf);
  }

  @Override
  public String toString() {
    return format.getClass().getName();
  }
}
