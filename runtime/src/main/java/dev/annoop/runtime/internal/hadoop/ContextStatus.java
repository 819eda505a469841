package dev.annoop.runtime.internal.hadoop;

import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Lets a context of Annoop's own report through the one that Hadoop made. */
public class ContextStatus extends StatusReporter {
  private final TaskAttemptContext task;

  public ContextStatus(TaskAttemptContext task) {
    this.task = task;
  }

  @Override
  public Counter getCounter(Enum<?> name) {
    return task.getCounter(name);
  }

  @Override
  public Counter getCounter(String group, String name) {
    return task.getCounter(group, name);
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
