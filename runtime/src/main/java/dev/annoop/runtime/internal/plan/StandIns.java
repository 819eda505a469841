package dev.annoop.runtime.internal.plan;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** The names of the user's classes whose places in Hadoop's keys Annoop's own have taken. */
final class StandIns {
  final Map<String, String> replaced = new HashMap<>();

  private final Configuration conf;

  StandIns(Configuration conf) {
    this.conf = conf;
  }

  void replace(String key, Class<?> ours) {
    remember(key, conf.getTrimmed(key, ""));
    conf.set(key, ours.getName());
  }

  /** Tasks get the name from {@code JobRuntime.replaced}. */
  void remember(String key, String className) {
    replaced.put(key, className);
  }
}
