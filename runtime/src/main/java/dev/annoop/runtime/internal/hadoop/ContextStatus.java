package dev.annoop.runtime.internal.hadoop;

import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Lets a context of Annoop's own report through the one that Hadoop made. */
final class ContextStatus extends StatusReporter {
  private final TaskAttemptContext task;
  private final @Nullable Counters own;

  /** With counters of its own, it leaves the task's alone. */
  ContextStatus(TaskAttemptContext task, @Nullable Counters own) {
    this.task = task;
    this.own = own;
  }

  @Override
  public Counter getCounter(Enum<?> name) {
    return own == null ? task.getCounter(name) : own.findCounter(name);
  }

  @Override
  public Counter getCounter(String group, String name) {
    return own == null ? task.getCounter(group, name) : own.findCounter(group, name);
  }

  @Override
  public void progress() {
    task.progress();
  }

  @Override
  public float getProgress() {
    return task.getProgress();
  }

  @Override
  public void setStatus(String status) {
    task.setStatus(status);
  }
}
