package dev.annoop.runtime.internal.task;

import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.settings.CounterNames;
import java.util.AbstractMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * The user's counters, as the mapper of one combined file sees them: each starts at zero, and is
 * added to the task's when the file ends.
 */
final class FileCounters {
  /** Hadoop and Annoop have some counters of their own under the same limit. */
  private static final int RESERVED = 14;

  private final TaskAttemptContext task;
  private final int most = Internals.mostCounters() - RESERVED;
  private final Map<Object, Counter> byName = new ConcurrentHashMap<>();

  /** Each of the task's counters, with the file's share of it. */
  private final IdentityHashMap<Counter, Counter> shares = new IdentityHashMap<>();

  FileCounters(TaskAttemptContext task) {
    this.task = task;
  }

  Counter get(Enum<?> name) {
    Counter known = byName.get(name);
    return known != null
        ? known
        : add(name, name.getDeclaringClass().getName(), () -> task.getCounter(name));
  }

  Counter get(String group, String name) {
    Object key = new AbstractMap.SimpleImmutableEntry<>(group, name);
    Counter known = byName.get(key);
    return known != null ? known : add(key, group, () -> task.getCounter(group, name));
  }

  private synchronized Counter add(Object key, String group, Supplier<Counter> ofTask) {
    Counter counter;
    if (group.equals(CounterNames.GROUP) || group.startsWith("org.apache.hadoop.mapreduce.")) {
      counter = ofTask.get();
    } else if (shares.size() < most) {
      counter = shares.computeIfAbsent(ofTask.get(), FileCounters::fresh);
    } else {
      // Uncombined, these counters would be spread over tasks, and none would fail for them.
      task.getCounter(CounterNames.GROUP, CounterNames.COUNTERS_DROPPED).setValue(1);
      return new org.apache.hadoop.mapred.Counters.Counter();
    }
    byName.put(key, counter);
    return counter;
  }

  /** The counter is of the older API's class, which serves both APIs. */
  private static Counter fresh(Counter model) {
    return new org.apache.hadoop.mapred.Counters.Counter() {
      @Override
      public String getName() {
        return model.getName();
      }

      @Override
      public String getDisplayName() {
        return model.getDisplayName();
      }
    };
  }

  synchronized void endFile() {
    shares.forEach(
        (total, share) -> {
          total.increment(share.getValue());
          share.setValue(0);
        });
  }
}
