package dev.annoop.runtime.fields;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.common.Classes;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The side files of this process, each parsed once however many tasks ask for it. */
final class LoadedFiles {
  private static final Map<File, Loaded> LOADED = new ConcurrentHashMap<>();

  private LoadedFiles() {}

  static <T> T get(File file, SideFile<T> type, Configuration conf) throws IOException {
    Loaded loaded = LOADED.computeIfAbsent(file, unused -> new Loaded());
    synchronized (loaded) {
      if (loaded.value == null) {
        SideBudget budget = new SideBudget(conf, heapInUse());
        loaded.value = type.load(file, conf, budget);
        loaded.heap = budget.spent();
        loaded.fingerprint = fingerprint(loaded.value);
      }
      return Classes.erased(loaded.value);
    }
  }

  /** An estimate. */
  static long heapInUse() {
    return LOADED.values().stream().mapToLong(loaded -> loaded.heap).sum();
  }

  static boolean hasChanged(File file) {
    Loaded loaded = requireNonNull(LOADED.get(file));
    synchronized (loaded) {
      return fingerprint(loaded.value) != loaded.fingerprint;
    }
  }

  /** Only these two types cannot be made read-only. */
  private static long fingerprint(@Nullable Object value) {
    if (value instanceof byte[]) {
      CRC32 sum = new CRC32();
      sum.update((byte[]) value);
      return sum.getValue();
    }
    return value instanceof Properties ? value.hashCode() : 0;
  }

  static void forget(File file) {
    LOADED.remove(file);
  }

  private static final class Loaded {
    @Nullable Object value;
    volatile long heap;
    long fingerprint;
  }
}
