package dev.annoop.runtime.internal.task;

import dev.annoop.runtime.internal.aggregate.HashAggregator;
import dev.annoop.runtime.internal.aggregate.TopRows;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.encode.RecordEncoder;
import dev.annoop.runtime.internal.shuffle.encode.TaskOutput;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/** Chooses what stands between a mapper or a reducer and Hadoop. */
final class TaskOutputs {
  private TaskOutputs() {}

  static TaskOutput ofMapper(TaskInputOutputContext<?, ?, Object, Object> task, TaskRuntime runtime)
      throws IOException {
    TaskOutput last = TaskOutput.to(task);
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
    RecordEncoder encoder =
        new RecordEncoder(shuffle, runtime.input().index, task.getConfiguration());
    TaskOutput encoding =
        new TaskOutput() {
          @Override
          public void write(Object key, Object value) throws IOException, InterruptedException {
            task.write(encoder.key(key, value), encoder.value(value));
          }
        };
    return shuffle.sortsRows() && shuffle.limit >= 0
        ? new TopRows(shuffle.value, encoding, task, budget)
        : encoding;
  }

  /** The only reducer sorts its own result, which saves a second pass. */
  static TaskOutput ofReducer(
      TaskInputOutputContext<?, ?, Object, Object> task, TaskRuntime runtime) throws IOException {
    ShuffleSpec shuffle = runtime.plan.spec.shuffle;
    return shuffle.sortsResult() && (shuffle.limit >= 0 || runtime.plan.reducers == 1)
        ? new TopRows(
            runtime.plan.spec.mainOutput().value,
            TaskOutput.to(task),
            task,
            Math.min(256 * Sizes.MB, runtime.heap().bytes / 8))
        : TaskOutput.to(task);
  }
}
