package dev.annoop.internal;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the processor and the runtime must agree on about a job's output. */
public final class OutputRules {
  /** The names that Annoop, Hadoop and Parquet use in an output, without the underscore. */
  private static final Pattern TAKEN =
      Pattern.compile("(?i)skipped|temporary|success|(common.)?metadata|annoop(-.*)?|step-\\d.*");

  private OutputRules() {}

  public static boolean isFreeSideName(String name) {
    return name.matches("[\\p{L}\\p{N}$][\\p{L}\\p{N}$_-]*") && !TAKEN.matcher(name).matches();
  }

  /** What is wrong with a delimiter or a line end, to follow its name in a sentence. */
  public static Optional<String> delimiterFault(String text, boolean quote) {
    if (text.isEmpty()) {
      return Optional.of("is empty. Give at least one character");
    }
    return text.startsWith("\"") && quote
        ? Optional.of(
            "starts with a quote, as a quoted field does. Change it, or set quote = false")
        : Optional.empty();
  }

  /**
   * Why a row cannot be partitioned by one of the named terms, to follow "which".
   *
   * @param columns the column's name for each of the row's fields
   * @param keys the name of the class of each field that is one value, and no byte[]
   */
  public static Optional<String> partitionFault(
      String text, List<String> named, Map<String, String> columns, Map<String, String> keys) {
    PartitionTerm term = PartitionTerm.of(text);
    String field = term.field;
    String column = columns.get(field);
    String type = keys.get(field);
    if (column == null && field.contains("(")) {
      return Optional.of(
          "is no transform. Write year, month, day or hour as in day(time), or bucket or truncate"
              + " as in bucket(16, user)");
    }
    if (column == null) {
      return Optional.of(
          "is not among its fields. Use one of " + String.join(", ", columns.keySet()));
    }
    if (type == null) {
      return Optional.of("is a list, map, row or byte[]. Use a field that can be a folder's name");
    }
    if (Collections.frequency(named, text) > 1) {
      return Optional.of("is named twice. Remove one");
    }
    if (!term.isIdentity()) {
      return term.fault(type);
    }
    if (column.startsWith("_") || column.startsWith(".")) {
      return Optional.of("would start the name of a hidden folder. Rename the column");
    }

    return named.containsAll(columns.keySet()) && field.equals(named.get(named.size() - 1))
        ? Optional.of("would leave the files no column. Remove it")
        : Optional.empty();
  }
}
