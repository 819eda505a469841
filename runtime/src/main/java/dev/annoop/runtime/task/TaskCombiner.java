package dev.annoop.runtime.task;

import dev.annoop.runtime.common.Keys;
import org.apache.hadoop.conf.Configuration;

/** Runs the user's combiner. */
final class TaskCombiner extends TaskReducer {
  @Override
  String key() {
    return Keys.COMBINER;
  }

  /** The task goes on, and Hadoop makes a combiner for each partition of each spill. */
  @Override
  void finish(UserClass combiner, Configuration conf) {}
}
