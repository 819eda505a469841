package dev.annoop.runtime.internal.output.write;

import dev.annoop.runtime.internal.compression.Compression;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.output.commit.StagingFolders;
import dev.annoop.runtime.internal.settings.OutputSpec;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Creates a task's files for one output, in the folder from which they will be committed. */
public final class PartFiles {
  /** With Hadoop's 4 KB, system calls are most of the cost of long rows. */
  private static final int LEAST_BUFFER = 32 * 1024;

  private final TaskAttemptContext task;
  private final Path home;
  private final String name;

  private PartFiles(TaskAttemptContext task, Path file) {
    this.task = task;
    this.home = file.getParent();
    this.name = file.getName();
  }

  static PartFiles ofMainOutput(TaskAttemptContext task) throws IOException {
    return new PartFiles(task, new TextOutputFormat<>().getDefaultWorkFile(task, ""));
  }

  /** Ignores any file name that {@code MultipleOutputs} has left in the configuration. */
  static PartFiles ofSideOutput(TaskAttemptContext task, OutputSpec spec) throws IOException {
    Path work =
        ((PathOutputCommitter) new TextOutputFormat<>().getOutputCommitter(task)).getWorkPath();
    return new PartFiles(
        task,
        new Path(
            UserPaths.child(work, spec.folder()),
            FileOutputFormat.getUniqueFile(task, "part", "")));
  }

  /** Returns the codec that the job compresses with, or null. */
  @Nullable Class<? extends CompressionCodec> codec() {
    return FileOutputFormat.getCompressOutput(task)
        ? FileOutputFormat.getOutputCompressorClass(task, GzipCodec.class)
        : null;
  }

  /** The one file of text, compressed if the job says so. */
  public OutputStream create() throws IOException {
    return create("", "", true);
  }

  /** Creates a file in {@code folder}, which is relative and may be empty. */
  OutputStream create(String folder, String suffix, boolean mayCompress) throws IOException {
    Configuration conf = task.getConfiguration();
    Class<? extends CompressionCodec> type = mayCompress ? codec() : null;
    CompressionCodec codec = type == null ? null : ReflectionUtils.newInstance(type, conf);
    Path file =
        UserPaths.child(
            FileOps.folder(home, folder),
            name + suffix + (codec == null ? "" : codec.getDefaultExtension()));
    // The JVM would write a question mark, and so join two partitions.
    if (UserPaths.isLocal(file.toString()) && !UserPaths.fitsLocale(folder)) {
      throw new IOException(UserPaths.localeProblem(folder));
    }
    int buffer = Math.max(LEAST_BUFFER, conf.getInt("io.file.buffer.size", 0));
    OutputStream stored =
        file.getFileSystem(conf).create(StagingFolders.stage(file, conf), false, buffer);
    if (codec == null) {
      return stored;
    }
    return Compression.writesInPlaceOf(codec.getClass().getName())
        ? Compression.ZSTD.compress(stored)
        : codec.createOutputStream(stored);
  }
}
