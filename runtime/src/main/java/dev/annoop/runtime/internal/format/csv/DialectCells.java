package dev.annoop.runtime.internal.format.csv;

import dev.annoop.Dialect;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import org.jspecify.annotations.Nullable;

/** Spells the cells of delimited text in a stated dialect, or with a stated text for null. */
final class DialectCells {
  final String nullMarker;

  /** Whether only the text for null is stated, so that a reader still guesses the rest. */
  final boolean isGuessed;

  private final DataType row;
  private final RowSpec spec;
  private final Dialect dialect;
  private final char separator;

  /**
   * Whether the row's cells so far are the header's. A reader that guesses passes over such a row
   * unless it has a quote.
   */
  private boolean repeatsHeader;

  DialectCells(RowSpec spec, DataType row) {
    this.row = row;
    this.spec = spec;
    this.isGuessed = spec.dialect == null;
    this.dialect = spec.dialect == null ? Dialect.RFC4180 : spec.dialect;
    this.separator = spec.cellDelimiter().charAt(0);
    this.nullMarker = spec.nullMarker();
  }

  /** Spells a row's value. It must be given the row's columns in turn. */
  String value(int column, DataType type, @Nullable Object value) {
    String text = value == null ? null : text(type, value);
    repeatsHeader =
        (column == 0 ? spec.header && isGuessed : repeatsHeader)
            && row.fields.get(column).name.equals(text);
    if (text != null) {
      return cell(column, text);
    }
    if (dialect == Dialect.SPARK && nullMarker.isEmpty() && row.fields.size() == 1) {
      throw unfit(column, "null", "Spark passes over an empty line. Name a text for nulls");
    }
    return nullMarker;
  }

  private String text(DataType type, Object value) {
    // Hive before version 4 reads a time with a T in it as null.
    return dialect == Dialect.HIVE && type.isIsoDateTime()
        ? type.text(value).replace('T', ' ')
        : type.cell(value);
  }

  /** Spells a column's name, or the text of a value. */
  String cell(int column, String given) {
    String text = spec.spreadsheet && DelimitedRows.looksLikeFormula(given) ? "'" + given : given;
    boolean breaksRow =
        text.indexOf(separator) >= 0 || text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
    // A reader would drop a byte order mark at the start of a file.
    boolean startsWithMark = column == 0 && text.startsWith("\uFEFF");
    if (spec.quotes()) {
      return breaksRow || startsWithMark || isMisread(column, text) ? quote(column, text) : text;
    }
    String cell = text;
    if (dialect == Dialect.COPY) {
      cell = (startsWithMark ? "\\" : "") + escape(text);
    } else if (breaksRow || (startsWithMark && !spec.header)) {
      throw unfit(
          column,
          Escapes.show(text),
          "It has no quotes or escapes. Remove the separators and line ends, or use another"
              + " dialect");
    }
    if (cell.equals(nullMarker)) {
      throw unfit(
          column, Escapes.show(text), "It would be read as null. Name another text for nulls");
    }
    return cell;
  }

  /** PostgreSQL, for one, takes a line of a backslash and a dot for the end of the data. */
  private boolean isMisread(int column, String text) {
    return (repeatsHeader && column == row.fields.size() - 1)
        || text.isEmpty()
        || text.charAt(0) <= ' '
        || text.indexOf('"') >= 0
        || text.equals(nullMarker)
        || text.equals("\\N")
        || text.equals("\\.");
  }

  private String quote(int column, String text) {
    if (dialect != Dialect.SPARK) {
      return '"' + text.replace("\"", "\"\"") + '"';
    }
    if (text.equals(nullMarker) && !text.isEmpty()) {
      throw unfit(
          column,
          Escapes.show(text),
          "Spark reads it as null even in quotes. Name another text for nulls");
    }
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private String escape(String text) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int letter = "\n\r\t".indexOf(c);
      if (letter >= 0 || c == '\\' || c == separator) {
        escaped.append('\\');
      }
      escaped.append(letter >= 0 ? "nrt".charAt(letter) : c);
    }
    return escaped.toString();
  }

  private IllegalArgumentException unfit(int column, String value, String reason) {
    return new IllegalArgumentException(
        String.format(
            "Dialect.%s cannot hold %s in the column %s. %s.",
            dialect, value, row.fields.get(column).name, reason));
  }
}
