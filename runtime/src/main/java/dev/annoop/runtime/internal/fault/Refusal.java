package dev.annoop.runtime.internal.fault;

import java.io.IOException;

/** A mistake found before submission. Its message is all that the user needs to see. */
public final class Refusal extends IOException {
  private static final long serialVersionUID = 1L;

  public Refusal(String message) {
    super(message);
  }

  public Refusal(String message, Throwable cause) {
    super(message, cause);
  }
}
