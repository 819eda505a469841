package dev.annoop.examples;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The examples' idea of a word: a run of letters and digits, in lower case. */
final class Words {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");

  private Words() {}

  static List<String> in(Object text) {
    List<String> words = new ArrayList<>();
    for (Matcher word = WORD.matcher(text.toString()); word.find(); ) {
      words.add(word.group().toLowerCase(Locale.ROOT));
    }
    return words;
  }
}
