package dev.annoop.runtime.internal.output.write;

import dev.annoop.runtime.internal.format.TextRecords;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.OutputSpec;
import java.io.IOException;
import java.util.Collections;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/**
 * The base of Annoop's output formats, which write a part file, compressed if the job says so. It
 * is not itself a {@code FileOutputFormat}, because Hadoop sums file system statistics around every
 * record of those.
 */
public abstract class PartFileFormat<K, V> extends OutputFormat<K, V> {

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

  /** Writes the bytes of {@code TextOutputFormat}, faster. */
  public static final class Plain extends PartFileFormat<Object, Object> {
    @Override
    protected RecordWriter<Object, Object> writer(
        PartFiles files, OutputSpec spec, TaskAttemptContext task) throws IOException {
      return TextRecords.plain(files.create(), spec.delimiter);
    }
  }

  /** Delimited text for named outputs, whose columns are not those of the job's header. */
  public static final class Headerless extends PartFileFormat<Object, Object> {
    @Override
    protected RecordWriter<Object, Object> writer(
        PartFiles files, OutputSpec spec, TaskAttemptContext task) throws IOException {
      return TextRecords.delimited(files.create(), spec, task, Collections.emptyList());
    }
  }
}
