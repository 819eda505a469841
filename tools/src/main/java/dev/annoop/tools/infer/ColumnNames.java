package dev.annoop.tools.infer;

import static java.util.stream.Collectors.joining;

import dev.annoop.internal.RowRules;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Matches the names of columns across files, and makes names that Java and Hive accept. */
public final class ColumnNames {
  private ColumnNames() {}

  /**
   * Maps each name to the known one that a job's field would match with it, or else to itself. The
   * exact spelling wins, so {@code _id} beside {@code id} is another column.
   */
  public static Map<String, String> match(Set<String> names, Set<String> known) {
    Map<String, String> matches = new LinkedHashMap<>();
    names.forEach(name -> matches.put(name, name));
    if (!known.containsAll(names)) {
      Map<String, String> unclaimed = new HashMap<>();
      known.stream()
          .filter(name -> !names.contains(name))
          .forEach(name -> unclaimed.putIfAbsent(RowRules.matchKey(name), name));
      matches.replaceAll(
          (name, same) -> {
            String other = known.contains(name) ? null : unclaimed.remove(RowRules.matchKey(name));
            return other == null ? name : other;
          });
    }
    return matches;
  }

  /** Joins the text's ASCII words. The prefix comes first unless they start with a letter. */
  public static String camel(String text, String prefix) {
    String words =
        Pattern.compile("[^A-Za-z0-9]+")
            .splitAsStream(Normalizer.normalize(text, Normalizer.Form.NFD).replaceAll("\\p{M}", ""))
            .filter(word -> !word.isEmpty())
            .map(
                word ->
                    word.substring(0, 1).toUpperCase(Locale.ROOT)
                        + (word.matches("[A-Z0-9]+")
                            ? word.substring(1).toLowerCase(Locale.ROOT)
                            : word.substring(1)))
            .collect(joining());
    return words.matches("[A-Z].*") ? words : prefix + words;
  }

  /** Adds a number to the name until its key is not taken, and then takes that key. */
  public static String unique(String name, Set<String> taken, UnaryOperator<String> key) {
    String free = name;
    for (int number = 2; !taken.add(key.apply(free)); number++) {
      free = name + number;
    }
    return free;
  }
}
