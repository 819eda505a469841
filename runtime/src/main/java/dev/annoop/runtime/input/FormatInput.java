package dev.annoop.runtime.input;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.TextEncoding;
import dev.annoop.runtime.listing.ListedFile;
import dev.annoop.runtime.listing.Listing;
import dev.annoop.runtime.listing.Selection;
import dev.annoop.runtime.mapred.MapredInputFormat;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** Input through a format that the user names, of either API. */
final class FormatInput extends InputKind {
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

  boolean readsFiles() {
    return format instanceof FileInputFormat
        || format instanceof org.apache.hadoop.mapred.FileInputFormat;
  }

  /** A named format decodes for itself, so another charset can be meant only for side files. */
  void checkCharset() throws Refusal {
    boolean readsLines =
        Stream.of(
                TextInputFormat.class,
                KeyValueTextInputFormat.class,
                NLineInputFormat.class,
                CombineTextInputFormat.class,
                org.apache.hadoop.mapred.TextInputFormat.class,
                org.apache.hadoop.mapred.KeyValueTextInputFormat.class)
            .anyMatch(type -> type.isInstance(format));
    if (!TextEncoding.of(conf).isUtf8()
        && (readsLines || !conf.getBoolean(Keys.SIDE_TEXT, false))) {
      throw new Refusal(
          this
              + " decodes its input itself, and would ignore the charset "
              + conf.get(Keys.CHARSET)
              + ".");
    }
  }

  boolean readsMapFiles() {
    return format instanceof SequenceFileInputFormat
        || format instanceof org.apache.hadoop.mapred.SequenceFileInputFormat;
  }

  boolean makesOwnSplits() {
    Class<?> job = mapred ? JobConf.class : JobContext.class;
    Class<?>[] splitting = mapred ? new Class<?>[] {job, int.class} : new Class<?>[] {job};
    return !readsFiles()
        || overrides("getSplits", splitting)
        || overrides("listStatus", job)
        || overrides("computeSplitSize", long.class, long.class, long.class)
        || overrides("makeSplit", Path.class, long.class, long.class, String[].class)
        || overrides(
            "makeSplit", Path.class, long.class, long.class, String[].class, String[].class);
  }

  private boolean overrides(String name, Class<?>... parameters) {
    Class<?> owner =
        requireNonNull(Classes.method(format.getClass(), name, parameters)).getDeclaringClass();
    return !owner
        .getName()
        .matches(
            "org\\.apache\\.hadoop\\.(mapred|mapreduce\\.lib\\.input)\\.(Sequence)?FileInputFormat");
  }

  /** Adds to {@code listed} the files that the format will find. */
  List<InputSplit> ownSplits(
      JobContext job, List<String> arguments, @Nullable Path output, List<ListedFile> listed)
      throws IOException, InterruptedException {
    String[] multipleInputs = conf.getStrings(MultipleInputs.DIR_FORMATS);
    if (multipleInputs != null) {
      if (!arguments.isEmpty()) {
        throw new Refusal("MultipleInputs names this job's input, so give only the OUTPUT.");
      }
      listed.addAll(
          list(
              Arrays.stream(multipleInputs)
                  .map(entry -> entry.split(";", 2)[0])
                  .collect(Collectors.toList()),
              output));
    }
    if (!arguments.isEmpty()) {
      if (readsFiles()) {
        listed.addAll(list(arguments, output));
      }
      conf.set(FileInputFormat.INPUT_DIR, hadoopPaths(arguments));
      // Otherwise some formats drop the files in sub-folders without a word.
      conf.setBooleanIfUnset(FileInputFormat.INPUT_DIR_RECURSIVE, true);
    }
    return adapted.getSplits(job);
  }

  /** Lists only to refuse input that is missing, or that is not apart from the output. */
  private List<ListedFile> list(List<String> paths, @Nullable Path output) throws IOException {
    return Listing.of(conf, paths, Selection.of(conf), false, output).files();
  }

  private String hadoopPaths(List<String> arguments) throws IOException {
    StringJoiner paths = new StringJoiner(",");
    for (String path : Listing.asGlobs(conf, arguments)) {
      paths.add(StringUtils.escapeString(path));
    }
    return paths.toString();
  }

  @Override
  int grain(ListedFile file, @Nullable CompressionCodec codec, JobContext job) throws IOException {
    Path path = new Path(file.path);
    Object splittable =
        Classes.call(
            requireNonNull(isSplitable), format, mapred ? path.getFileSystem(conf) : job, path);
    return splittable.equals(true) ? GRAIN : Piece.UNSPLITTABLE;
  }

  @Override
  long leastSplitSize() throws IOException {
    Method least = Classes.method(format.getClass(), "getFormatMinSplitSize");
    if (least != null) {
      return (Long) Classes.call(least, format);
    }
    return readsMapFiles() ? SequenceFile.SYNC_INTERVAL : 1;
  }

  @Override
  PieceReader reader(List<Piece> pieces) {
    // Uncombined, no two files would share a format either.
    return new FormatReader(own -> new FormatInput(own, format.getClass()).adapted, conf);
  }

  @Override
  public String toString() {
    return format.getClass().getName();
  }
}
