package dev.annoop.internal;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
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
   * Why a row cannot be partitioned by one of the named fields, to follow "which".
   *
   * @param columns the column's name for each of the row's fields
   * @param isKey whether a field is one value, and no byte[]
   */
  public static Optional<String> partitionFault(
      String field, List<String> named, Map<String, String> columns, Predicate<String> isKey) {
    String column = columns.get(field);
    if (column == null) {
      return Optional.of(
          "is not among its fields. Use one of " + String.join(", ", columns.keySet()));
    }
    if (!isKey.test(field)) {
      return Optional.of("is a list, map, row or byte[]. Use a field that can be a folder's name");
    }
    if (column.startsWith("_") || column.startsWith(".")) {
      return Optional.of("would start the name of a hidden folder. Rename the column");
    }
    if (Collections.frequency(named, field) > 1) {
      return Optional.of("is named twice. Remove one");
    }
    return named.containsAll(columns.keySet()) && field.equals(named.get(named.size() - 1))
        ? Optional.of("would leave the files no column. Remove it")
        : Optional.empty();
  }
}
