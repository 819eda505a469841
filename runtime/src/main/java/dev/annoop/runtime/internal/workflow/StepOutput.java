package dev.annoop.runtime.internal.workflow;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.Records;
import dev.annoop.runtime.internal.report.RunRecord;
import dev.annoop.runtime.internal.request.StepRecords;
import dev.annoop.runtime.internal.run.StepFolders;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.spi.Refusal;
import org.apache.hadoop.fs.Path;

/** The records that a step has written. */
public final class StepOutput<K, V> implements Records<K, V>, StepRecords {
  private final RunRecord step;
  private final StepFolders folders;
  private volatile boolean discarded;

  StepOutput(RunRecord step, StepFolders folders) {
    this.step = step;
    this.folders = folders;
  }

  @Override
  public RecordType.Pair types() {
    return requireNonNull(step.mainOutput().step);
  }

  @Override
  public Path folder() throws Refusal {
    if (discarded || folders.isClosed) {
      throw new Refusal("The records of " + step.name + " have been discarded.");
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
