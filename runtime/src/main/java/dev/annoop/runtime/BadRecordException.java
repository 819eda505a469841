package dev.annoop.runtime;

/**
 * Thrown by a mapper's {@code map} method, before it has written anything, to say that the record
 * is unfit. {@code --skip-bad-records} passes over such records; without it, the job fails.
 */
public class BadRecordException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The reason goes into the list of skipped records. */
  public BadRecordException(String reason) {
    super(reason);
  }

  /** The reason goes into the list of skipped records. */
  public BadRecordException(String reason, Throwable cause) {
    super(reason, cause);
  }
}
