package dev.annoop.internal;

import java.util.regex.Pattern;

/** What the processor and the runtime must agree on about the names in an output folder. */
public final class OutputRules {
  /** Less their underscore, the names that Annoop, Hadoop and Parquet use. */
  private static final Pattern TAKEN =
      Pattern.compile("(?i)skipped|temporary|success|(common.)?metadata|annoop(-.*)?|step-\\d.*");

  private OutputRules() {}

  public static boolean isFreeSideName(String name) {
    return name.matches("[\\p{L}\\p{N}$][\\p{L}\\p{N}$_-]*") && !TAKEN.matcher(name).matches();
  }

  /** Whether readers would pass over a partition's folder that starts with this column's name. */
  public static boolean hidesFolder(String column) {
    return column.startsWith("_") || column.startsWith(".");
  }
}
