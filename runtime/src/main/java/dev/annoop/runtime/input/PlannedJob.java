package dev.annoop.runtime.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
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
  private List<PieceGroup> splits = Collections.emptyList();

  @SuppressWarnings("deprecation") // Job.getInstance cannot make a subclass.
  public PlannedJob(Configuration conf) throws IOException {
    super(conf);
    getConfiguration().setClassLoader(conf.getClassLoader());
  }

  public void setSplits(List<PieceGroup> splits) {
    this.splits = splits;
    setInputFormatClass(Format.class);
  }

  /** Hands Hadoop the planned splits, and reads them in tasks. */
  public static final class Format extends InputFormat<Object, Object> {
    @Override
    public List<InputSplit> getSplits(JobContext job) {
      return new ArrayList<>(((PlannedJob) job).splits);
    }

    @Override
    public RecordReader<Object, Object> createRecordReader(
        InputSplit split, TaskAttemptContext task) throws IOException {
      PieceGroup group = (PieceGroup) split;
      GroupReader reader = new GroupReader(task.getConfiguration(), group.pieces());
      group.reader = reader;
      return reader;
    }
  }
}
