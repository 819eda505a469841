package dev.annoop.runtime.internal.spi;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A mistake found before submission. Nothing has been written. */
public final class Refusal extends FatalException {
  private static final long serialVersionUID = 1L;

  public Refusal(String message) {
    super(message);
  }

  public Refusal(String message, Throwable cause) {
    super(message, cause);
  }

  /** Makes the message with {@link String#format}. */
  @SuppressWarnings("AnnotateFormatMethod")
  public static Refusal of(String format, @Nullable Object... details) {
    return new Refusal(String.format(Locale.ROOT, format, details));
  }

  /** Throws if a rule has found a fault, which takes the place of the format's {@code %s}. */
  public static void ifPresent(String format, Optional<String> fault) throws Refusal {
    if (fault.isPresent()) {
      throw of(format, fault.get());
    }
  }
}
