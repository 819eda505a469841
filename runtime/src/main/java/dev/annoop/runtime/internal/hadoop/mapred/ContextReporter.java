package dev.annoop.runtime.internal.hadoop.mapred;

import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** A {@code mapred} reporter over a task's context. */
final class ContextReporter implements Reporter {
  private final TaskAttemptContext context;

  ContextReporter(TaskAttemptContext context) {
    this.context = context;
  }

  @Override
  public InputSplit getInputSplit() {
    if (!(context instanceof MapContext)) {
      throw new UnsupportedOperationException("Input only available on map");
    }
    return MapredSplit.toMapred(((MapContext<?, ?, ?, ?>) context).getInputSplit());
  }

  // Hadoop's tasks keep mapred counters for both APIs.
  @Override
  public Counters.Counter getCounter(Enum<?> name) {
    return (Counters.Counter) context.getCounter(name);
  }

  @Override
  public Counters.Counter getCounter(String group, String name) {
    return (Counters.Counter) context.getCounter(group, name);
  }

  @Override
  public void incrCounter(Enum<?> name, long amount) {
    getCounter(name).increment(amount);
    progress();
  }

  @Override
  public void incrCounter(String group, String name, long amount) {
    getCounter(group, name).increment(amount);
    progress();
  }

  @Override
  public void setStatus(String status) {
    context.setStatus(status);
  }

  @Override
  public float getProgress() {
    return context.getProgress();
  }

  @Override
  public void progress() {
    context.progress();
  }
}
