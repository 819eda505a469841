package dev.annoop.runtime.internal.spi.row;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the offset that a zone's name in a text stands for. Java takes such a name for some region
 * that uses it, and then goes by the date: its BST is in Bougainville, and its PST may be PDT.
 */
final class ZoneNames {
  /** Those that mean one offset. BST, CST and IST are among those that do not. */
  private static final Map<String, ZoneOffset> OFFSETS = new HashMap<>();

  static {
    String names =
        "HST-10 AKST-09 AKDT-08 PST-08 PDT-07 MST-07 MDT-06 CDT-05 EST-05 EDT-04 WET+00 WEST+01"
            + " CET+01 CEST+02 EET+02 SAST+02 EEST+03 MSK+03 AWST+08 HKT+08 SGT+08 JST+09 KST+09"
            + " ACST+0930 AEST+10 ACDT+1030 AEDT+11 NZST+12 NZDT+13";
    for (String name : names.split(" ", -1)) {
      String[] parts = name.split("(?=[+-])", 2);
      OFFSETS.put(parts[0], ZoneOffset.of(parts[1]));
    }
  }

  private static final Pattern WORD = Pattern.compile("[A-Z/_]+");

  private ZoneNames() {}

  /**
   * The zone of a text in which Java has found this one, or null if its name is ambiguous.
   *
   * @param near about the instant that the text means
   */
  static @Nullable ZoneId in(String text, ZoneId found, Instant near) {
    String upper = text.toUpperCase(Locale.ROOT);
    if (found instanceof ZoneOffset
        || (found.getId().contains("/")
            && upper.contains(found.getId().toUpperCase(Locale.ROOT)))) {
      return found;
    }
    ZoneOffset standard = found.getRules().getStandardOffset(near);
    for (Matcher words = WORD.matcher(upper); words.find(); ) {
      String word = words.group();
      if (OFFSETS.containsKey(word)) {
        return OFFSETS.get(word);
      } else if (word.equals("STANDARD")) {
        return standard;
      } else if (word.equals("DAYLIGHT") || word.equals("SUMMER")) {
        return ZoneOffset.ofTotalSeconds(standard.getTotalSeconds() + 3600);
      } else if (word.equals("TIME") || word.equals("UTC") || word.equals("GMT")) {
        return found;
      }
    }
    return found.getRules().isFixedOffset() ? found : null;
  }
}
