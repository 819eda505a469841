package dev.annoop.runtime.internal.shuffle;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spec.StepRecords;
import dev.annoop.runtime.internal.task.TaskRuntime;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileRecordReader;
import org.jspecify.annotations.Nullable;

/** Reads what {@link StepOutputFormat} wrote. */
public final class StepInputFormat extends SequenceFileInputFormat<Object, Object> {
  @Override
  public RecordReader<Object, Object> createRecordReader(InputSplit split, TaskAttemptContext task)
      throws IOException {
    Configuration conf = task.getConfiguration();
    StepRecords types = requireNonNull(TaskRuntime.of(conf).input().step);
    Side keys = new Side(types.key, conf);
    Side values = new Side(types.value, conf);
    return new SequenceFileRecordReader<Object, Object>() {
      private @Nullable Object key;
      private @Nullable Object value;

      @Override
      public boolean nextKeyValue() throws IOException, InterruptedException {
        boolean found = super.nextKeyValue();
        key = found ? decode(keys, super.getCurrentKey(), key) : null;
        value = found ? decode(values, super.getCurrentValue(), value) : null;
        return found;
      }

      @Override
      public @Nullable Object getCurrentKey() {
        return key;
      }

      @Override
      public @Nullable Object getCurrentValue() {
        return value;
      }
    };
  }

  private static @Nullable Object decode(Side side, Object stored, @Nullable Object reuse)
      throws IOException {
    BytesWritable bytes = (BytesWritable) stored;
    return side.read(bytes.getBytes(), 0, bytes.getLength(), reuse);
  }
}
