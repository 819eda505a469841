package dev.annoop.runtime.internal.spi;

import dev.annoop.internal.SizeSyntax;
import java.util.Locale;

/** Prints sizes and counts. */
public final class Sizes {
  public static final long KB = 1 << 10;
  public static final long MB = 1 << 20;

  private static final String UNITS = "kmgt";

  private Sizes() {}

  public static String format(long bytes) {
    if (bytes < KB) {
      return bytes + " B";
    }
    int power = Math.min(UNITS.length(), (63 - Long.numberOfLeadingZeros(bytes)) / 10);
    char unit = Character.toUpperCase(UNITS.charAt(power - 1));
    return String.format(Locale.ROOT, "%.1f %cB", bytes / (double) (1L << (10 * power)), unit);
  }

  /** Returns, for example, "1 file" or "20,000 files". */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  public static long divideUp(long dividend, long divisor) {
    return dividend == 0 ? 0 : (dividend - 1) / divisor + 1;
  }

  /** Reads a size such as 64m, and throws {@link IllegalArgumentException} for anything else. */
  public static long parse(String typed) {
    return SizeSyntax.parse(typed);
  }
}
