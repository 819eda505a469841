package dev.annoop.internal;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import java.text.Normalizer;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the processor and the runtime must agree on about rows. */
public final class RowRules {
  /** The greatest precision of a decimal that every reader of Avro and Parquet can hold. */
  public static final int MOST_DIGITS = 38;

  private static final Pattern IGNORED = Pattern.compile("[\\s\\u00a0\\u200b\\ufeff_-]");
  private static final Pattern DIRECTION = Pattern.compile("(?i)\\s+(asc|desc)$");

  private RowRules() {}

  /** The name of the class that is generated for a row with this binary name. */
  public static String generatedName(String row) {
    return row.replace('$', '_') + "AnnoopCodec";
  }

  /** A key that is equal for all spellings of one column's name. */
  public static String matchKey(String name) {
    return IGNORED
        .matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
        .replaceAll("")
        .toLowerCase(Locale.ROOT);
  }

  /** The field in an entry of {@code @SortValues} or of {@code @TotalOrder}. */
  public static String sortField(String entry) {
    return DIRECTION.matcher(entry.trim()).replaceFirst("");
  }

  public static boolean sortsDescending(String entry) {
    return entry.trim().matches("(?is).*\\sdesc");
  }

  /**
   * Why {@code @SortValues} cannot sort a type of value, as sentences.
   *
   * @param fields those of the value, if it is a row
   */
  public static Optional<String> sortFault(
      String value, boolean hasOrder, List<String> fields, List<String> entries) {
    Optional<String> unknown =
        entries.stream()
            .map(RowRules::sortField)
            .filter(name -> !fields.contains(name))
            .findFirst();
    if (unknown.isPresent()) {
      return Optional.of(
          "The value type "
              + value
              + " has no field '"
              + unknown.get()
              + "'. "
              + (fields.isEmpty()
                  ? "Leave the names out, or emit a @Row."
                  : "Use one of " + String.join(", ", fields) + ", perhaps followed by desc."));
    }
    return hasOrder
        ? Optional.empty()
        : Optional.of(
            "The value type "
                + value
                + " has no order. Emit a @Row, a plain type or a WritableComparable.");
  }

  /** Why these attributes of {@code @TotalOrder} do not go together, as sentences. */
  public static Optional<String> orderFault(List<String> by, int limit, boolean descending) {
    if (by.isEmpty() && limit >= 0) {
      return Optional.of("A limit needs an order of the rows. Add by = \"field\" to @TotalOrder.");
    }
    return !by.isEmpty() && descending
        ? Optional.of(
            "With by, each field has its own direction. Remove descending, and write \"field"
                + " desc\".")
        : Optional.empty();
  }

  /**
   * Why a format cannot write a column, as a phrase that follows the field's name.
   *
   * @param type the field's class, or that of its innermost elements
   */
  public static Optional<String> writeFault(
      RowFormat format, String column, String type, boolean hasPrecision) {
    if (format == RowFormat.AVRO && type.equals("java.time.LocalTime") && hasPrecision) {
      return Optional.of(
          "is a time of day, which Avro holds in microseconds at most. Remove its precision");
    }
    return format == RowFormat.AVRO && !column.matches("[A-Za-z_][A-Za-z0-9_]*")
        ? Optional.of("has a name that Avro does not allow. Use ASCII letters, digits and _")
        : Optional.empty();
  }

  public static boolean needsScale(RowFormat format, String type) {
    return isBinary(format) && type.equals("java.math.BigDecimal");
  }

  public static String noScale(RowFormat format, String field, String row) {
    return format
        + " needs a fixed scale for the decimal "
        + field
        + " of "
        + row
        + ". Add @Column(scale = 2), or as many digits as it has.";
  }

  public static String notFlat(String format, String field, String row) {
    return format
        + " cannot hold the nested field "
        + field
        + " of "
        + row
        + ". Flatten it, or use JSON, AVRO, PARQUET or ORC.";
  }

  public static boolean isDelimited(RowFormat format) {
    return format == RowFormat.CSV || format == RowFormat.TSV;
  }

  public static boolean hasHeaderByDefault(Optional<Dialect> dialect) {
    return !dialect.equals(Optional.of(Dialect.HIVE));
  }

  /** The stated delimiter, or else the dialect's or the format's own. */
  public static String cellDelimiter(String stated, RowFormat format, Optional<Dialect> dialect) {
    if (!stated.isEmpty()) {
      return stated;
    }
    if (dialect.equals(Optional.of(Dialect.HIVE))) {
      return "\001";
    }
    return format == RowFormat.TSV ? "\t" : ",";
  }

  /** What is wrong with the layout of delimited rows, as a sentence without its full stop. */
  public static Optional<String> layoutFault(
      String delimiter, Optional<Dialect> dialect, Optional<String> nulls) {
    if (delimiter.length() != 1 || delimiter.charAt(0) >= 128 || "\"\r\n".contains(delimiter)) {
      return Optional.of(
          "delimiter of rows must be one ASCII character, and no quote or line end. Change it");
    }
    if (dialect.filter(stated -> stated == Dialect.COPY || stated == Dialect.SPARK).isPresent()
        && delimiter.matches("[\\\\\\p{Alnum}]")) {
      return Optional.of(
          "delimiter cannot be a backslash, a letter or a digit in "
              + dialect.get()
              + ", whose escapes use those. Change it");
    }
    return nulls
        .filter(marker -> marker.contains(delimiter) || marker.matches("(?s).*[\"\r\n].*|.*\\\\"))
        .map(
            marker ->
                "text for nulls cannot hold the delimiter, a quote or a line end, or end in a"
                    + " backslash. Change it");
  }

  public static boolean isBinary(RowFormat format) {
    return format != RowFormat.JSON && !isDelimited(format);
  }

  /** The artifact that a binary format needs. */
  public static String module(RowFormat format) {
    return "dev.annoop:annoop-" + format.name().toLowerCase(Locale.ROOT);
  }

  /** The class in that artifact that reads and writes the format. */
  public static String moduleClass(RowFormat format) {
    String name = format.name().toLowerCase(Locale.ROOT);
    return "dev.annoop.runtime.internal."
        + name
        + "."
        + format.name().charAt(0)
        + name.substring(1)
        + "Rows";
  }

  /** For a pattern that counts from 1970, its unit as decimal places of a second. Otherwise -1. */
  public static int epochDigits(String pattern) {
    int unit = Arrays.asList("epoch-seconds", "epoch-millis", "epoch-micros").indexOf(pattern);
    return unit < 0 ? -1 : 3 * unit;
  }

  /** The formatter is strict, so that 31 February is no date, yet {@code yyyy} needs no era. */
  public static DateTimeFormatter formatter(String pattern) {
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
    if (pattern.replaceAll("'[^']*'", "").contains("y")) {
      builder.parseDefaulting(ChronoField.ERA, 1);
    }
    return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }
}
