package dev.annoop.runtime.internal.split;

import dev.annoop.runtime.internal.records.GroupReader;
import dev.annoop.runtime.internal.task.TaskRuntime;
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

/** A job that carries its splits, so that the listing is neither repeated nor put in job.xml. */
public final class PlannedJob extends Job {
  private final List<PieceGroup> splits;

  @SuppressWarnings("deprecation") // Job.getInstance cannot make a subclass.
  public PlannedJob(Configuration conf, List<PieceGroup> splits) throws IOException {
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
      PieceGroup group = (PieceGroup) split;
      TaskRuntime task = TaskRuntime.start(context);
      task.maps(group.input());
      group.reader =
          new GroupReader(
              task.input(), task.heap(), context.getConfiguration(), group.pieces(), task.skips);
      return group.reader;
    }
  }
}
