package dev.annoop.runtime.internal.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Backslash escapes, for text that a terminal cannot show or a shell makes hard to type. */
public final class Escapes {
  private static final String LETTERS = "tnr0\\";
  private static final String CHARACTERS = "\t\n\r\0\\";
  private static final int LONGEST_SHOWN = 80;
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\\\x(?<hex>\\p{XDigit}{1,2})|\\\\(?<octal>[0-3][0-7]{2}|[0-7]{1,2}(?![0-7]))"
              + "|(?<units>(?:\\\\u\\p{XDigit}{4})+)|\\\\.?|[^\\\\]+");

  private Escapes() {}

  /** A key in quotes, on one short line. */
  public static String show(Object value) {
    String text = shortText(value);
    return text.codePointCount(0, text.length()) > LONGEST_SHOWN
        ? "'" + harmless(text.substring(0, text.offsetByCodePoints(0, LONGEST_SHOWN))) + "...'"
        : "'" + harmless(text) + "'";
  }

  /**
   * Escapes what a terminal would act on, and what would change the direction of the text around
   * it.
   */
  public static String harmless(String text) {
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isISOControl(c)
          && !(c >= 0x2028 && c <= 0x202E)
          && !(c >= 0x2066 && c <= 0x2069)) {
        shown.append(c);
      } else if (CHARACTERS.indexOf(c) >= 0) {
        shown.append('\\').append(LETTERS.charAt(CHARACTERS.indexOf(c)));
      } else {
        shown.append(String.format("\\u%04x", (int) c));
      }
    }
    return shown.toString();
  }

  /**
   * At most a few hundred characters of a key or a value, as they are. An array's elements have
   * commas between.
   */
  public static String shortText(@Nullable Object value) {
    String text;
    if (value instanceof Object[]) {
      text = Arrays.stream((Object[]) value).map(Escapes::shortText).collect(joining(", "));
    } else {
      text = value instanceof byte[] ? Arrays.toString((byte[]) value) : String.valueOf(value);
    }
    return text.substring(0, Math.min(text.length(), 4 * LONGEST_SHOWN));
  }

  /** Reads the escapes of a shell's {@code printf}. Hex and octal bytes must form UTF-8. */
  public static String read(String typed) throws Refusal {
    Matcher token = TOKEN.matcher(typed);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    while (token.find()) {
      String hex = token.group("hex");
      String octal = token.group("octal");
      if (hex != null || octal != null) {
        bytes.write(hex != null ? Integer.parseInt(hex, 16) : Integer.parseInt(octal, 8));
      } else {
        byte[] text = characters(token, typed).getBytes(UTF_8);
        bytes.write(text, 0, text.length);
      }
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray())).toString();
    } catch (CharacterCodingException e) {
      throw new Refusal(
          "The bytes of '"
              + typed
              + "' are not UTF-8, as the output is. Write a character such as \\u00fe.",
          e);
    }
  }

  /** A JSON string. */
  public static String json(String text) {
    StringBuilder json = new StringBuilder("\"");
    text.chars()
        .forEach(
            c ->
                json.append(
                    c < ' '
                        ? String.format("\\u%04x", c)
                        : (c == '"' || c == '\\' ? "\\" : "") + (char) c));
    return json.append('"').toString();
  }

  private static String characters(Matcher token, String typed) throws Refusal {
    String text = token.group();
    if (token.group("units") != null) {
      StringBuilder units = new StringBuilder();
      for (int i = 0; i < text.length(); i += 6) {
        units.append((char) Integer.parseInt(text.substring(i + 2, i + 6), 16));
      }
      return units.toString();
    }
    if (!text.startsWith("\\")) {
      return text;
    }
    int letter = text.length() == 2 ? LETTERS.indexOf(text.charAt(1)) : -1;
    if (letter < 0) {
      throw Refusal.of(
          "'%s' has the unknown escape %s. Use \\t, \\n"
              + ", \\r"
              + ", \\x1c, \\034 or \\u001c, or \\\\ for a backslash.",
          typed, text);
    }
    return CHARACTERS.substring(letter, letter + 1);
  }

  /** Refuses half of a character, which Java would write as a question mark. */
  public static String encodable(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !(i + 1 < text.length()
              && Character.isSurrogatePair(text.charAt(i), text.charAt(++i)))) {
        throw new IllegalArgumentException(
            show(text)
                + " holds half of a surrogate pair, which UTF-8 cannot. Was it cut with"
                + " substring()?");
      }
    }
    return text;
  }
}
