package dev.annoop.runtime.internal.spec;

import java.io.Serializable;

/** The keys and values that pass from one step of a workflow to another. */
public final class StepRecords implements Serializable {
  private static final long serialVersionUID = 1L;

  public final RecordType key;
  public final RecordType value;

  public StepRecords(RecordType key, RecordType value) {
    this.key = key;
    this.value = value;
  }
}
