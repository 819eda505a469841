package dev.annoop.runtime.internal.plan.resolve;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of Hadoop's keys {@code -D} or a {@code @Configure} method has changed. Such a key
 * wins over the annotations, and those win over the site's files.
 */
final class Overrides {
  /** Hadoop records a source with each value, and a later call to set replaces it. */
  private static final String UNCHANGED = "the job's annotations or the site";

  private final Configuration conf;
  private final Set<String> hadValue = new HashSet<>();

  Overrides(Configuration conf) {
    this.conf = conf;
  }

  /** Watches a key, and sets any declared value for {@code @Configure} methods to read. */
  void watch(String key, @Nullable Object declared) {
    Object named = declared instanceof Class ? ((Class<?>) declared).getName() : declared;
    String value = named == null ? conf.getRaw(key) : named.toString();
    if (value != null) {
      conf.set(key, value, UNCHANGED);
      hadValue.add(key);
    }
  }

  boolean has(String key) {
    return conf.getRaw(key) == null
        ? hadValue.contains(key)
        : !Arrays.equals(conf.getPropertySources(key), new String[] {UNCHANGED});
  }

  /** The declared value, unless there is none or the key has changed. */
  <T> T valueOf(String key, @Nullable T declared, Supplier<T> configured) {
    return declared == null || has(key) ? configured.get() : declared;
  }

  @Nullable Class<?> classOrNull(String key, @Nullable Class<?> declared) {
    return declared == null || has(key) ? conf.getClass(key, null) : declared;
  }
}
