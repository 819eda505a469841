package dev.annoop.runtime;

import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A run that did not succeed. The message is the one that the command line prints, and the cause is
 * the task's own exception where there is one.
 */
public final class JobException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean refusal;
  private final @Nullable Path inputFile;

  private JobException(String message, Throwable cause, boolean refusal, @Nullable Path inputFile) {
    super(message, cause);
    this.refusal = refusal;
    this.inputFile = inputFile;
  }

  /** A mistake that was found before submission. */
  public static JobException refusal(String message, Throwable cause) {
    return new JobException(message, cause, true, null);
  }

  /** A job that was started and did not succeed. */
  public static JobException failure(String message, Throwable cause, @Nullable Path inputFile) {
    return new JobException(message, cause, false, inputFile);
  }

  /** Whether the job was refused before submission, so that nothing was written. */
  public boolean isRefusal() {
    return refusal;
  }

  /** The file that the failing map task was reading. */
  public Optional<Path> inputFile() {
    return Optional.ofNullable(inputFile);
  }
}
