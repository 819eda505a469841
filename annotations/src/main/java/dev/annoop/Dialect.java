package dev.annoop;

/**
 * How a program quotes cells and writes null in delimited text. With a dialect stated, nothing is
 * guessed: there is no title, no space is trimmed, and every line is a row.
 */
public enum Dialect {
  /**
   * Doubled quotes, and an unquoted empty cell for null. From DuckDB, pandas and PostgreSQL's CSV.
   */
  RFC4180,
  /** Quotes with backslash escapes, and an unquoted empty cell for null. From Spark's defaults. */
  SPARK,
  /**
   * Backslash escapes, no quotes, and {@code \N} for null. From PostgreSQL's text form and MySQL.
   */
  COPY,
  /**
   * No quotes or escapes, and {@code \N} for null. Unless stated, Ctrl-A separates cells, and there
   * is no header.
   */
  HIVE,
  /** No quotes or escapes, and an empty cell for null. As most published TSV is. */
  UNQUOTED
}
