package dev.annoop.runtime.internal.request;

import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.spi.Refusal;
import org.apache.hadoop.fs.Path;

/** What an earlier step has written, as the input or the side file of a later one. */
public interface StepRecords {
  /** Refuses records that have been discarded. */
  Path folder() throws Refusal;

  RecordType.Pair types();
}
