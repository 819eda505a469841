package dev.annoop.processor.types;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.regex.Pattern;

/** Turns Java names into command-line names. */
public final class Names {
  private static final Pattern WORD_BREAK =
      Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})|_+");

  private Names() {}

  /** {@code maxURLLength} becomes {@code max-url-length}. */
  public static String kebab(String name) {
    return WORD_BREAK
        .splitAsStream(name)
        .filter(word -> !word.isEmpty())
        .collect(joining("-"))
        .toLowerCase(Locale.ROOT);
  }

  public static String capitalized(String name) {
    int second = name.offsetByCodePoints(0, 1);
    return name.substring(0, second).toUpperCase(Locale.ROOT) + name.substring(second);
  }

  public static String withoutSuffix(String name, String suffix) {
    return name.endsWith(suffix) && !name.equals(suffix)
        ? name.substring(0, name.length() - suffix.length())
        : name;
  }
}
