package dev.annoop.runtime.internal.spi;

import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Ends the job, and is never skipped as bad input. The user sees only its message. */
public class FatalException extends IOException {
  private static final long serialVersionUID = 1L;

  public FatalException(String message) {
    super(message);
  }

  public FatalException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Makes the message with {@link String#format}. */
  @SuppressWarnings("AnnotateFormatMethod")
  public static FatalException of(String format, @Nullable Object... details) {
    return new FatalException(String.format(Locale.ROOT, format, details));
  }
}
