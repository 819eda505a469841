package dev.annoop.runtime.internal.task;

import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.job.TaskRuntime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** A job that carries its splits, which its input format then hands to Hadoop. */
public final class PlannedJob extends Job {
  private final List<CombinedSplit> splits;

  @SuppressWarnings("deprecation") // Job.getInstance cannot make a subclass.
  public PlannedJob(Configuration conf, List<CombinedSplit> splits) throws IOException {
    super(conf);
    this.splits = splits;
    getConfiguration().setClassLoader(conf.getClassLoader());
  }

  /** Hands Hadoop the planned splits, and reads them in tasks. */
  public static final class Format extends InputFormat<Object, Object> {
    @Override
    public List<InputSplit> getSplits(JobContext job) {
      return new ArrayList<>(((PlannedJob) job).splits);
    }

    @Override
    public RecordReader<Object, Object> createRecordReader(
        InputSplit split, TaskAttemptContext context) throws IOException {
      CombinedSplit combined = (CombinedSplit) split;
      TaskRuntime task = TaskRuntime.start(context);
      task.setInput(combined.input());
      return combined.open(task.input(), task.heap(), context.getConfiguration(), task.skips);
    }
  }
}
