package dev.annoop.runtime.internal.shuffle.encode;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/** Receives what a mapper, a combiner or a reducer writes, and passes it on to Hadoop. */
public abstract class TaskOutput {
  public abstract void write(Object key, Object value) throws IOException, InterruptedException;

  /** Called after each of a combiner's or a reducer's keys. */
  public void endGroup() throws IOException, InterruptedException {}

  /** Passes on what has been held back. */
  public void finish() throws IOException, InterruptedException {}

  /**
   * Writes a task's final output. Rows go straight to their file, since Hadoop's context is slow to
   * count them and to lock the writer.
   */
  public static TaskOutput toFile(
      TaskInputOutputContext<?, ?, Object, Object> task, TaskRuntime runtime, TaskCounter counted) {
    RowWriter file = runtime.rowFile;
    if (file == null || runtime.plan.placement.mayShareState) {
      return to(task);
    }
    Counter records = task.getCounter(counted);
    return new TaskOutput() {
      @Override
      public void write(Object none, Object row) throws IOException {
        runtime.liveness.progress();
        file.write(requireNonNull(row, "A row cannot be null."));
        Internals.count(records);
      }
    };
  }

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
