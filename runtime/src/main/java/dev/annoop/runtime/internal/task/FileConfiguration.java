package dev.annoop.runtime.internal.task;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;

/**
 * The configuration of one combined file. What its mapper or reader sets is undone for the next,
 * since a copy for each would cost more than reading a small file.
 */
final class FileConfiguration extends JobConf {
  private final Map<String, Optional<String>> replaced = new ConcurrentHashMap<>();
  private final Configuration original;
  private final String resources;
  private final ClassLoader loader;
  private boolean cleared;

  /** The per-file keys are set only when read, since setting costs as much as a small file. */
  private final Map<String, Object> postponed = new HashMap<>();

  FileConfiguration(Configuration task) {
    super(task);
    original = task;
    loader = task.getClassLoader();
    setClassLoader(loader);
    resources = toString();
  }

  /** This configuration as it began, or a new one if its changes cannot be undone. */
  FileConfiguration restored() {
    if (cleared || getClassLoader() != loader || !toString().equals(resources)) {
      return new FileConfiguration(original);
    }
    replaced.forEach(
        (name, value) -> {
          if (value.isPresent()) {
            super.set(name, value.get(), null);
          } else {
            super.unset(name);
          }
        });
    replaced.clear();
    return this;
  }

  @Override
  public synchronized void set(String name, String value, String source) {
    if (isSetForEachFile(name)) {
      postponed.put(name, value);
    } else {
      remember(name);
      super.set(name, value, source);
    }
  }

  synchronized void setAttempt(TaskAttemptID attempt) {
    postponed.put(MRJobConfig.TASK_ID, attempt.getTaskID());
    postponed.put(MRJobConfig.TASK_ATTEMPT_ID, attempt);
    postponed.put(MRJobConfig.TASK_PARTITION, attempt.getTaskID().getId());
  }

  /** Every way of reading or copying a configuration comes through here. */
  @Override
  protected synchronized Properties getProps() {
    // Null while Hadoop's constructor runs.
    if (postponed != null && !postponed.isEmpty()) {
      Map<String, Object> due = new HashMap<>(postponed);
      postponed.clear();
      due.forEach((name, value) -> super.set(name, value.toString(), null));
    }
    return super.getProps();
  }

  @Override
  public synchronized void unset(String name) {
    remember(name);
    super.unset(name);
  }

  @Override
  public void clear() {
    cleared = true;
    super.clear();
  }

  private void remember(String name) {
    if (!isSetForEachFile(name)) {
      // The task's value, even if another name of the same key was set first.
      replaced.computeIfAbsent(name, unused -> Optional.ofNullable(original.getRaw(name)));
    }
  }

  private static boolean isSetForEachFile(String name) {
    switch (name) {
      case MRJobConfig.MAP_INPUT_FILE:
      case MRJobConfig.MAP_INPUT_START:
      case MRJobConfig.MAP_INPUT_PATH:
      case MRJobConfig.TASK_ID:
      case MRJobConfig.TASK_ATTEMPT_ID:
      case MRJobConfig.TASK_PARTITION:
        return true;
      default:
        return false;
    }
  }
}
