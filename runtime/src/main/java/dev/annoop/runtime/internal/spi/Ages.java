package dev.annoop.runtime.internal.spi;

import java.time.Duration;

/** Reads a length of time as users type it. */
public final class Ages {
  private Ages() {}

  /** Throws {@link IllegalArgumentException} for anything but a time such as 5m. */
  public static Duration parse(String text) {
    if (!text.matches("0|\\d{1,9}[smhd]")) {
      throw new IllegalArgumentException("'" + text + "' is no time such as 30s, 5m, 2h or 1d");
    }
    return text.equals("0")
        ? Duration.ZERO
        : Duration.parse((text.endsWith("d") ? "P" : "PT") + text);
  }
}
