package dev.annoop.runtime.internal.task;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.collect.CombinerOutput;
import dev.annoop.runtime.internal.shuffle.encode.TaskOutput;
import java.io.IOException;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Runs the user's combiner. */
public final class TaskCombiner extends TaskReducer {
  @Override
  Class<?> type(ShuffleSpec shuffle) {
    return requireNonNull(shuffle.combiner);
  }

  @Override
  TaskOutput output(ReduceContext<?, ?, Object, Object> context, TaskRuntime task)
      throws IOException {
    ShuffleSpec shuffle = task.plan.spec.shuffle;
    return shuffle.encodes() ? new CombinerOutput(context, shuffle) : TaskOutput.to(context);
  }

  @Override
  void start(TaskAttemptContext context, TaskRuntime task) {}

  /** The task goes on, and Hadoop makes a combiner for each partition of each spill. */
  @Override
  void finish(TaskRuntime task) {}
}
