package dev.annoop.runtime.internal.exec;

import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.spec.Spec;
import java.util.Collection;

/** A run's result, with what only Annoop's own callers need of it. */
public interface Ended extends JobResult {
  /** The job that wrote the output. */
  Spec spec();

  /** The part of the summary that no observer has been given. */
  String unprinted();

  /** Those of the side outputs that it could write, in any of its steps. */
  Collection<String> sideFolders();
}
