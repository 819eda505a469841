package dev.annoop.runtime.internal.hadoop.mapred;

import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Reads through an input format of the {@code mapred} API. */
final class MapredInputFormat extends InputFormat<Object, Object> {
  private final org.apache.hadoop.mapred.InputFormat<Object, Object> format;

  MapredInputFormat(Object format) {
    this.format = Classes.erased(format);
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) throws IOException {
    JobConf conf = Classes.jobConf(job.getConfiguration());

    List<InputSplit> splits = new ArrayList<>();
    for (Object split : format.getSplits(conf, conf.getNumMapTasks())) {
      splits.add(Mapred.split(split));
    }
    return splits;
  }

  @Override
  public RecordReader<Object, Object> createRecordReader(InputSplit split, TaskAttemptContext task)
      throws IOException {
    JobConf conf = Classes.jobConf(task.getConfiguration());
    return new Records(
        format.getRecordReader(MapredSplit.toMapred(split), conf, new ContextReporter(task)));
  }

  private static final class Records extends RecordReader<Object, Object> {
    private final org.apache.hadoop.mapred.RecordReader<Object, Object> reader;
    private final Object key;
    private final Object value;

    Records(org.apache.hadoop.mapred.RecordReader<Object, Object> reader) {
      this.reader = reader;
      this.key = reader.createKey();
      this.value = reader.createValue();
    }

    @Override
    public void initialize(InputSplit split, TaskAttemptContext task) {}

    @Override
    public boolean nextKeyValue() throws IOException {
      return reader.next(key, value);
    }

    @Override
    public Object getCurrentKey() {
      return key;
    }

    @Override
    public Object getCurrentValue() {
      return value;
    }

    @Override
    public float getProgress() throws IOException {
      return reader.getProgress();
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
