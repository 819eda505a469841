package dev.annoop.runtime.internal.shuffle.reduce;

import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.task.ReduceContextImpl;

/** A reducer's context that reads from Annoop's shuffle, and writes to Hadoop's context. */
class ShuffledContext extends ReduceContextImpl<Object, Object, Object, Object> {
  private final ReduceContext<Object, Object, Object, Object> task;

  ShuffledContext(
      ReduceContext<Object, Object, Object, Object> task,
      RawKeyValueIterator records,
      StatusReporter reporter)
      throws IOException, InterruptedException {
    super(
        task.getConfiguration(),
        task.getTaskAttemptID(),
        records,
        task.getCounter(TaskCounter.REDUCE_INPUT_GROUPS),
        task.getCounter(TaskCounter.REDUCE_INPUT_RECORDS),
        null,
        task.getOutputCommitter(),
        reporter,
        Classes.erased(task.getGroupingComparator()),
        Classes.erased(task.getMapOutputKeyClass()),
        Classes.erased(task.getMapOutputValueClass()));
    this.task = task;
  }

  @Override
  public final void write(Object key, Object value) throws IOException, InterruptedException {
    task.write(key, value);
  }
}
