package dev.annoop.internal;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sizes as users write them. Hadoop's own parser is out of the processor's reach, and knows no
 * "mb".
 */
public final class SizeSyntax {
  private static final Pattern SIZE = Pattern.compile("(?i)([0-9]{1,18}) ?([kmgt]?)b?");

  private SizeSyntax() {}

  /** A positive number of bytes, from text such as {@code 4096} or {@code 64m}. */
  public static long parse(String text) {
    Matcher size = SIZE.matcher(text);
    if (size.matches()) {
      long number = Long.parseLong(size.group(1));
      int shift = 10 * " kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT));
      if (number > 0 && number <= Long.MAX_VALUE >> shift) {
        return number << shift;
      }
    }
    throw new IllegalArgumentException(
        "'" + text + "' is not a size. Write one such as 512k, 64m or 1g.");
  }
}
