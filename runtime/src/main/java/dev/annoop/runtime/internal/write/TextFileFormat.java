package dev.annoop.runtime.internal.write;

import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.task.JobRuntime;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/**
 * What the text formats share: a part file, compressed if the job says so. It is not itself a
 * {@code FileOutputFormat}, because Hadoop sums file system statistics around every record of
 * those.
 */
public abstract class TextFileFormat<K, V> extends OutputFormat<K, V> {

  private final FileOutputFormat<K, V> files = new TextOutputFormat<>();

  protected abstract RecordWriter<K, V> writer(
      PartFiles files, OutputSpec spec, TaskAttemptContext task) throws IOException;

  @Override
  public RecordWriter<K, V> getRecordWriter(TaskAttemptContext task) throws IOException {
    Configuration conf = task.getConfiguration();
    // A stock driver may name the format too.
    OutputSpec spec =
        conf.get(JobRuntime.ID_KEY) == null
            ? new OutputSpec.Builder().build()
            : JobRuntime.planOf(conf).spec.mainOutput();
    return writer(PartFiles.ofMainOutput(task), spec, task);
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
