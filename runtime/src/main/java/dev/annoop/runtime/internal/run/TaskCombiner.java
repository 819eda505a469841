package dev.annoop.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.task.TaskRuntime;

/** Runs the user's combiner. */
public final class TaskCombiner extends TaskReducer {
  @Override
  Class<?> type(ShuffleSpec shuffle) {
    return requireNonNull(shuffle.combiner);
  }

  /** The task goes on, and Hadoop makes a combiner for each partition of each spill. */
  @Override
  void finish(TaskRuntime task) {}
}
