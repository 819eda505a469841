package dev.annoop.runtime.internal.steps;

import dev.annoop.runtime.Records;
import dev.annoop.runtime.internal.report.RunResult;
import dev.annoop.runtime.internal.spi.Refusal;
import org.apache.hadoop.fs.Path;

/** The records that a step has written. */
public final class StepOutput<K, V> implements Records<K, V> {
  public final RunResult step;
  private final StepFolders folders;
  private volatile boolean discarded;

  public StepOutput(RunResult step, StepFolders folders) {
    this.step = step;
    this.folders = folders;
  }

  public Path folder() throws Refusal {
    if (discarded || folders.isClosed) {
      throw new Refusal("The records of " + step.job.name + " have been discarded.");
    }
    return step.output();
  }

  @Override
  public String toString() {
    return step.output().toString();
  }

  @Override
  public long count() {
    return step.mainRecords();
  }

  @Override
  public long counter(Enum<?> name) {
    return step.counter(name);
  }

  @Override
  public long counter(String group, String name) {
    return step.counter(group, name);
  }

  @Override
  public void discard() {
    discarded = true;
    folders.discard(step.output());
  }
}
