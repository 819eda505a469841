package dev.annoop.internal;

import dev.annoop.RowFormat;
import java.text.Normalizer;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Pattern;

/** What the processor and the runtime must agree on about rows. */
public final class RowRules {
  /** What every reader of Avro and Parquet can hold. */
  public static final int MOST_DIGITS = 38;

  private static final Pattern IGNORED = Pattern.compile("[\\s\\u00a0\\ufeff_-]");
  private static final Pattern DIRECTION = Pattern.compile("(?i)\\s+(asc|desc)$");

  private RowRules() {}

  /** The name of the class that is generated for a row with this binary name. */
  public static String generatedName(String row) {
    return row.replace('$', '_') + "AnnoopRow";
  }

  /** Equal for all spellings of one column's name. */
  public static String matchKey(String name) {
    return IGNORED
        .matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
        .replaceAll("")
        .toLowerCase(Locale.ROOT);
  }

  /** The field in an entry of {@code @SortValues}. */
  public static String sortField(String entry) {
    return DIRECTION.matcher(entry.trim()).replaceFirst("");
  }

  public static boolean sortsDescending(String entry) {
    return entry.trim().matches("(?is).*\\sdesc");
  }

  /** Why a reducer cannot take a row as its key under a grouping comparator. */
  public static String groupedRowKey(String row) {
    return "Under a grouping comparator, Hadoop changes the key in place for each value, and the row " + row + " cannot change. Make the group the whole key, move the other fields to the value, and order them with @SortValues.";
  }

  public static boolean isDelimited(RowFormat format) {
    return format == RowFormat.CSV || format == RowFormat.TSV;
  }

  public static boolean isCellDelimiter(String text) {
    return text.length() == 1 && text.charAt(0) < 128 && "\"\r\n".indexOf(text.charAt(0)) < 0;
  }

  public static boolean isBinary(RowFormat format) {
    return format == RowFormat.AVRO || format == RowFormat.PARQUET;
  }

  /** The artifact that a binary format needs. */
  public static String module(RowFormat format) {
    return "dev.annoop:annoop-" + format.name().toLowerCase(Locale.ROOT);
  }

  /** The class in that artifact that reads and writes the format. */
  public static String moduleClass(RowFormat format) {
    return format == RowFormat.AVRO
        ? "dev.annoop.runtime.internal.avro.AvroRows"
        : "dev.annoop.runtime.internal.parquet.ParquetRows";
  }

  /** Strict, so that 31 February is no date, yet {@code yyyy} needs no era. */
  public static DateTimeFormatter formatter(String pattern) {
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
    if (pattern.replaceAll("'[^']*'", "").contains("y")) {
      builder.parseDefaulting(ChronoField.ERA, 1);
    }
    return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }
}
