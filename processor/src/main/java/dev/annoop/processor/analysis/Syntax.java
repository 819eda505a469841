package dev.annoop.processor.analysis;

import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Checks the small languages of annotation values. The runtime has the parsers that use them. */
final class Syntax {
  private static final Pattern SIZE = Pattern.compile("(?i)([0-9]{1,18}) ?([kmgt]?)b?");

  private Syntax() {}

  static boolean isSize(String text, long most) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      return false;
    }
    int shift =
        size.group(2).isEmpty()
            ? 0
            : 10 * (1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)));
    long number = Long.parseLong(size.group(1));
    return number > 0 && number <= most >> shift;
  }

  static boolean isCharset(String name) {
    try {
      return name.equalsIgnoreCase("raw") || Charset.isSupported(name);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  static Optional<String> regexFault(String regex) {
    try {
      Pattern.compile(regex);
      return Optional.empty();
    } catch (PatternSyntaxException e) {
      return Optional.of(e.getDescription());
    }
  }

  static Optional<String> globFault(String glob) {
    if (glob.isEmpty()) {
      return Optional.of("it is empty");
    }
    int braces = 0;
    // Escapes, then sets, then any other character.
    Matcher token =
        Pattern.compile("(?s)\\\\.|\\[(?:\\\\.|[^\\\\])(?:\\\\.|[^\\]\\\\])*]|.").matcher(glob);
    while (token.find()) {
      switch (token.group()) {
        case "\\" -> {
          return Optional.of("it ends in a backslash");
        }
        case "[" -> {
          return Optional.of("a [ is not closed");
        }
        case "{" -> braces++;
        case "}" -> braces = Math.max(0, braces - 1);
        default -> {
          Optional<String> fault =
              token.group().startsWith("[")
                  ? regexFault(token.group().replaceFirst("^\\[!", "[^"))
                  : Optional.empty();
          if (fault.isPresent()) {
            return fault;
          }
        }
      }
    }
    return braces > 0 ? Optional.of("a { is not closed") : Optional.empty();
  }
}
