package dev.annoop.runtime.driver;

import java.io.IOException;

/** A job that was submitted and did not succeed. The message is the report for the user. */
final class JobFailure extends IOException {
  private static final long serialVersionUID = 1L;

  /** Whether the job is known to have ended. */
  final boolean ended;

  JobFailure(String report, boolean ended) {
    super(report);
    this.ended = ended;
  }
}
