package dev.annoop.runtime.internal.hadoop;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Remembers that a write failed. The user's code may catch that, but the task must not succeed. */
public final class LostWrite {
  private final String message;
  private @Nullable Throwable cause;

  public LostWrite(String message) {
    this.message = message;
  }

  public void note(Throwable failure) {
    cause = failure;
  }

  public boolean happened() {
    return cause != null;
  }

  public void check() throws IOException {
    if (cause != null) {
      throw new IOException(message, cause);
    }
  }
}
