package dev.annoop.runtime.task;

import dev.annoop.runtime.common.Keys;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;

/** Runs the user's combiner. */
final class TaskCombiner extends TaskReducer {
  /**
   * Hadoop makes a combiner for each partition of each spill; its side files load once a task.
   * Soft, because the local runner keeps every task's configuration until the job ends.
   */
  private static final Map<Configuration, SoftReference<UserClass>> BY_TASK =
      Collections.synchronizedMap(new WeakHashMap<>());

  @Override
  String key() {
    return Keys.COMBINER;
  }

  @Override
  UserClass userClass(Configuration conf) throws IOException {
    SoftReference<UserClass> known = BY_TASK.get(conf);
    UserClass combiner = known == null ? null : known.get();
    if (combiner == null) {
      combiner = super.userClass(conf);
      BY_TASK.put(conf, new SoftReference<>(combiner));
    }
    return combiner;
  }
}
