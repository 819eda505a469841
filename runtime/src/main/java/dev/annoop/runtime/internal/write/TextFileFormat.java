package dev.annoop.runtime.internal.write;

import dev.annoop.runtime.internal.bytes.Compression;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.task.JobRuntime;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.ZStandardCodec;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * What the text formats share: a part file, compressed if the job says so. It is not itself a
 * {@code FileOutputFormat}, because Hadoop sums file system statistics around every record of
 * those.
 */
public abstract class TextFileFormat<K, V> extends OutputFormat<K, V> {
  /** With Hadoop's 4 KB, system calls are most of the cost of long rows. */
  private static final int LEAST_BUFFER = 32 * 1024;

  private final FileOutputFormat<K, V> files = new TextOutputFormat<>();

  protected abstract RecordWriter<K, V> writerTo(
      OutputStream out, OutputSpec spec, TaskAttemptContext task) throws IOException;

  String suffix(OutputSpec spec) {
    return "";
  }

  boolean compressesItself(OutputSpec spec) {
    return false;
  }

  @Override
  public RecordWriter<K, V> getRecordWriter(TaskAttemptContext task) throws IOException {
    Configuration conf = task.getConfiguration();
    // A stock driver may name the format too.
    OutputSpec spec =
        conf.get(JobRuntime.ID_KEY) == null
            ? new OutputSpec.Builder().build()
            : JobRuntime.planOf(conf).spec.mainOutput();
    CompressionCodec codec =
        FileOutputFormat.getCompressOutput(task) && !compressesItself(spec)
            ? ReflectionUtils.newInstance(
                FileOutputFormat.getOutputCompressorClass(task, GzipCodec.class), conf)
            : null;
    Path file =
        files.getDefaultWorkFile(
            task, suffix(spec) + (codec == null ? "" : codec.getDefaultExtension()));
    int buffer = Math.max(LEAST_BUFFER, conf.getInt("io.file.buffer.size", 0));
    OutputStream stored = file.getFileSystem(conf).create(file, false, buffer);
    return writerTo(
        codec == null
            ? stored
            : codec.getClass() == ZStandardCodec.class
                ? Compression.ZSTD.compress(stored)
                : codec.createOutputStream(stored),
        spec,
        task);
  }

  @Override
  public void checkOutputSpecs(JobContext job) throws IOException {
    files.checkOutputSpecs(job);
  }

  @Override
  public OutputCommitter getOutputCommitter(TaskAttemptContext task) throws IOException {
    return files.getOutputCommitter(task);
  }
}
