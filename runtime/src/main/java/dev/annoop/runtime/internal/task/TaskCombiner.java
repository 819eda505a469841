package dev.annoop.runtime.internal.task;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.model.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.TaskOutput;
import java.io.IOException;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Runs the user's combiner. */
final class TaskCombiner extends TaskReducer {
  @Override
  Class<?> type(ShuffleSpec shuffle) {
    return requireNonNull(shuffle.combiner);
  }

  @Override
  TaskOutput output(ReduceContext<?, ?, Object, Object> context, TaskRuntime task)
      throws IOException {
    return TaskOutput.ofCombiner(context, task.plan.spec.shuffle);
  }

  @Override
  void start(TaskAttemptContext context, TaskRuntime task) {}

  /** The task goes on, and Hadoop makes a combiner for each partition of each spill. */
  @Override
  void finish(TaskRuntime task) {}
}
