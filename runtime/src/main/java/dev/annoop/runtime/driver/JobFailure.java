package dev.annoop.runtime.driver;

import java.io.IOException;

/** A job that was submitted and did not succeed. The message is the report for the user. */
final class JobFailure extends IOException {
  private static final long serialVersionUID = 1L;

  JobFailure(String report) {
    super(report);
  }
}
