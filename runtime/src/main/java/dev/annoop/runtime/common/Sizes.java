package dev.annoop.runtime.common;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and prints sizes and counts. */
public final class Sizes {
  public static final long KB = 1 << 10;
  public static final long MB = 1 << 20;

  private static final Pattern SIZE =
      Pattern.compile("([0-9]{1,18}) ?([kmgt]?)b?", Pattern.CASE_INSENSITIVE);
  private static final String UNITS = "kmgt";

  private Sizes() {}

  /** Parses a positive number of bytes, such as {@code 4096} or {@code 64m}. */
  public static long parse(String text) throws Refusal {
    Matcher size = SIZE.matcher(text);
    if (size.matches()) {
      long number = Long.parseLong(size.group(1));
      String unit = size.group(2).toLowerCase(Locale.ROOT);
      int shift = unit.isEmpty() ? 0 : 10 * (UNITS.indexOf(unit) + 1);
      if (number > 0 && number <= Long.MAX_VALUE >> shift) {
        return number << shift;
      }
    }
    throw new Refusal("'" + text + "' is not a size. Write one such as 512k, 64m or 1g.");
  }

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
}
