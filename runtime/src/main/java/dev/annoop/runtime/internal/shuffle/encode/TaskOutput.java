package dev.annoop.runtime.internal.shuffle.encode;

import java.io.IOException;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/** Receives what a mapper, a combiner or a reducer writes, and passes it on to Hadoop. */
public abstract class TaskOutput {
  public abstract void write(Object key, Object value) throws IOException, InterruptedException;

  /** Called after each of a combiner's or a reducer's keys. */
  public void endGroup() throws IOException, InterruptedException {}

  /** Passes on what has been held back. */
  public void finish() throws IOException, InterruptedException {}

  /** Writes straight to Hadoop. */
  public static TaskOutput to(TaskInputOutputContext<?, ?, Object, Object> task) {
    return new TaskOutput() {
      @Override
      public void write(Object key, Object value) throws IOException, InterruptedException {
        task.write(key, value);
      }
    };
  }
}
