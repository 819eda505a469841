package dev.annoop.runtime.output;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the text formats share: a part file, compressed if the job says so. It is not itself a
 * {@code FileOutputFormat}, because Hadoop sums file system statistics around every record of
 * those.
 */
abstract class TextFileFormat<K, V> extends OutputFormat<K, V> {
  /** With Hadoop's 4 KB, system calls are most of the cost of long rows. */
  private static final int LEAST_BUFFER = 32 * 1024;

  private final FileOutputFormat<K, V> files = new TextOutputFormat<>();

  abstract RecordWriter<K, V> writerTo(OutputStream out, TaskAttemptContext task)
      throws IOException;

  @Override
  public RecordWriter<K, V> getRecordWriter(TaskAttemptContext task) throws IOException {
    Configuration conf = task.getConfiguration();
    CompressionCodec codec =
        FileOutputFormat.getCompressOutput(task)
            ? ReflectionUtils.newInstance(
                FileOutputFormat.getOutputCompressorClass(task, GzipCodec.class), conf)
            : null;
    Path file = files.getDefaultWorkFile(task, codec == null ? "" : codec.getDefaultExtension());
    int buffer = Math.max(LEAST_BUFFER, conf.getInt("io.file.buffer.size", 0));
    OutputStream stored = file.getFileSystem(conf).create(file, false, buffer);
    return writerTo(codec == null ? stored : codec.createOutputStream(stored), task);
  }

  /** A context made outside a task has no counters. */
  static void count(@Nullable Counter counter, long amount) {
    if (counter != null) {
      counter.increment(amount);
    }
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
