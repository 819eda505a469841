package dev.annoop.runtime.internal.shuffle;

import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.model.ShuffleSpec;
import dev.annoop.runtime.internal.model.Sizes;
import java.io.IOException;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/** Takes what a mapper, a combiner or a reducer writes, and passes it on to Hadoop. */
public abstract class TaskOutput {
  public abstract void write(Object key, Object value) throws IOException, InterruptedException;

  /** Called after each of a combiner's or a reducer's keys. */
  public void endGroup() throws IOException, InterruptedException {}

  /** Passes on what has been held back. */
  public void finish() throws IOException, InterruptedException {}

  public static TaskOutput ofMapper(
      TaskInputOutputContext<?, ?, Object, Object> task, TaskRuntime runtime) throws IOException {
    TaskOutput last = new Direct(task);
    ShuffleSpec shuffle = runtime.plan.spec.shuffle;
    if (!shuffle.encodes() || runtime.plan.reducers == 0) {
      return last;
    }
    // The collector has the other half.
    long budget =
        task.getConfiguration().getInt(MRJobConfig.IO_SORT_MB, MRJobConfig.DEFAULT_IO_SORT_MB)
            * Sizes.MB
            / 2;
    if (shuffle.aggregator != null) {
      return new HashAggregator(shuffle, last, budget);
    }
    TaskOutput encoding =
        new Encoding(
            last, new RecordEncoder(shuffle, runtime.input().index, task.getConfiguration()));
    return shuffle.sortsRows() && shuffle.limit >= 0
        ? new FirstRows(shuffle.value, encoding, task, budget)
        : encoding;
  }

  public static TaskOutput ofCombiner(
      TaskInputOutputContext<?, ?, Object, Object> task, ShuffleSpec shuffle) throws IOException {
    return shuffle.encodes() ? new CombinerOutput(task, shuffle) : new Direct(task);
  }

  /** The only reducer sorts its own result, which saves a second pass. */
  public static TaskOutput ofReducer(
      TaskInputOutputContext<?, ?, Object, Object> task, TaskRuntime runtime) throws IOException {
    ShuffleSpec shuffle = runtime.plan.spec.shuffle;
    return shuffle.sortsResult() && (shuffle.limit >= 0 || runtime.plan.reducers == 1)
        ? new FirstRows(
            runtime.plan.spec.mainOutput().value,
            new Direct(task),
            task,
            Math.min(256 * Sizes.MB, runtime.heap().bytes / 8))
        : new Direct(task);
  }

  /** The class that reduces: the user's, or Annoop's for the keys that it has made itself. */
  public static Class<?> reducerOf(ShuffleSpec shuffle) {
    return shuffle.aggregator != null
        ? AggregateReducer.class
        : shuffle.sortsRows()
            ? SortedRowsReducer.class
            : shuffle.reducer == null ? Reducer.class : shuffle.reducer;
  }

  private static final class Direct extends TaskOutput {
    private final TaskInputOutputContext<?, ?, Object, Object> task;

    Direct(TaskInputOutputContext<?, ?, Object, Object> task) {
      this.task = task;
    }

    @Override
    public void write(Object key, Object value) throws IOException, InterruptedException {
      task.write(key, value);
    }
  }

  private static final class Encoding extends TaskOutput {
    private final TaskOutput next;
    private final RecordEncoder encoder;

    Encoding(TaskOutput next, RecordEncoder encoder) {
      this.next = next;
      this.encoder = encoder;
    }

    @Override
    public void write(Object key, Object value) throws IOException, InterruptedException {
      next.write(encoder.key(key, value), encoder.value(value));
    }
  }
}
