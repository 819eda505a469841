package dev.annoop.tools.hive;

import static java.util.stream.Collectors.joining;

/** Names and text in statements that both Hive and Spark run. */
final class HiveSql {
  private HiveSql() {}

  /**
   * Whether Hive's catalogue and its SerDes accept it as a column's name, and see no syntax in it.
   */
  static boolean isName(String text) {
    return text.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_ '\"`()%/+#-]*");
  }

  static String name(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** Hive also expands {@code ${...}} and cuts at semicolons, even in a literal. */
  static String literal(String text) {
    return text.chars()
        .mapToObj(
            c ->
                c < ' ' || c >= 0x7F || "'\\$;".indexOf(c) >= 0
                    ? String.format("\\u%04x", c)
                    : String.valueOf((char) c))
        .collect(joining("", "'", "'"));
  }
}
