package dev.annoop.runtime.common;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Backslash escapes, for text that a terminal cannot show or a shell makes hard to type. */
public final class Escapes {
  private static final String LETTERS = "tnr0\\";
  private static final String CHARACTERS = "\t\n\r\0\\";
  private static final int LONGEST_SHOWN = 80;

  private Escapes() {}

  /** A key in quotes, on one short line. */
  public static String show(Object value) {
    String text = value.toString();
    StringBuilder shown = new StringBuilder("'");
    text.codePoints()
        .limit(LONGEST_SHOWN)
        .forEach(
            c -> {
              if (!Character.isISOControl(c)) {
                shown.appendCodePoint(c);
              } else if (CHARACTERS.indexOf(c) >= 0) {
                shown.append('\\').append(LETTERS.charAt(CHARACTERS.indexOf(c)));
              } else {
                shown.append(String.format("\\u%04x", c));
              }
            });
    return shown + (text.codePointCount(0, text.length()) > LONGEST_SHOWN ? "...'" : "'");
  }

  /** Reads the escapes for tab, LF, CR, NUL, backslash and four hex digits. Other text stays. */
  public static String read(String typed) {
    Matcher escape = Pattern.compile("\\\\(u[0-9a-fA-F]{4}|[tnr\\\\]|0(?![0-9]))").matcher(typed);
    StringBuilder text = new StringBuilder();
    int end = 0;
    while (escape.find()) {
      String code = escape.group(1);
      text.append(typed, end, escape.start());
      text.append(
          code.length() > 1
              ? (char) Integer.parseInt(code.substring(1), 16)
              : CHARACTERS.charAt(LETTERS.indexOf(code)));
      end = escape.end();
    }
    return text.append(typed, end, typed.length()).toString();
  }
}
