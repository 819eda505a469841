package dev.annoop.tools;

import dev.annoop.internal.RowRules;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Matches one file's columns with those of the files before it, as a job's fields would. */
final class ColumnNames {
  private ColumnNames() {}

  /**
   * For each name, the known one that it is a spelling of, or else itself. The exact spelling wins,
   * so {@code _id} beside {@code id} is another column.
   */
  static Map<String, String> match(Set<String> names, Set<String> known) {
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
}
