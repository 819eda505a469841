package dev.annoop.runtime.internal.format.csv;

import dev.annoop.Dialect;
import dev.annoop.runtime.internal.format.text.RowBuffer;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Writes rows as delimited text in a stated dialect, or with a stated text for null. */
public final class DialectWriter implements RowWriter {
  private final RowBuffer out;
  private final DataType row;
  private final RowSpec spec;
  private final Dialect dialect;
  private final char separator;
  private final String nullMarker;
  private final FieldWriter[] cells;

  /**
   * Whether the row's cells so far are the header's. With no dialect, a reader passes over such a
   * row unless it has a quote.
   */
  private boolean repeatsHeader;

  private boolean allNull;

  public DialectWriter(OutputStream stream, RowSpec spec, DataType row) {
    this.out = new RowBuffer(stream);
    this.row = row;
    this.spec = spec;
    this.dialect = spec.dialect == null ? Dialect.RFC4180 : spec.dialect;
    this.separator = spec.cellDelimiter().charAt(0);
    this.nullMarker = spec.nullMarker();
    this.cells =
        row.bind(
            field ->
                new FieldWriter() {
                  private final int column = row.fields.indexOf(field);

                  @Override
                  public void write(@Nullable Object value) {
                    cell(column, value == null ? null : text(field.type, value));
                  }
                });
    if (spec.spreadsheet) {
      out.appendText("\uFEFF");
    }
    for (int i = 0; spec.header && i < row.fields.size(); i++) {
      cell(i, row.fields.get(i).name);
    }
  }

  @Override
  public void write(Object value) throws IOException {
    repeatsHeader = spec.header && spec.dialect == null;
    allNull = true;
    int start = out.length;
    row.write(value, cells);
    if (allNull && spec.dialect == null && nullMarker.trim().isEmpty()) {
      markNulls(start);
    }
    out.endRowAndKeepIt(start);
  }

  /** With no dialect, a reader passes over a row of blank cells unless it has a quote. */
  private void markNulls(int start) {
    int marked = CsvGuesses.fieldToQuote(row, true);
    out.length = start;
    for (int column = 0; column < row.fields.size(); column++) {
      append(column, column == marked ? "\"\"" : nullMarker);
    }
  }

  private String text(DataType type, Object value) {
    // Hive before version 4 reads a time with a T in it as null.
    return dialect == Dialect.HIVE && type.isIsoDateTime()
        ? type.text(value).replace('T', ' ')
        : type.cell(value);
  }

  private void cell(int column, @Nullable String text) {
    if (text == null
        && dialect == Dialect.SPARK
        && nullMarker.isEmpty()
        && row.fields.size() == 1) {
      throw unfit(column, "null", "Spark passes over an empty line. Name a text for nulls");
    }
    repeatsHeader = repeatsHeader && row.fields.get(column).name.equals(text);
    allNull &= text == null;
    append(
        column,
        text == null
            ? nullMarker
            : encode(
                column,
                spec.spreadsheet && DelimitedRows.looksLikeFormula(text) ? "'" + text : text));
  }

  private void append(int column, String cell) {
    out.appendText(cell);
    out.write(column + 1 < row.fields.size() ? separator : '\n');
  }

  private String encode(int column, String text) {
    boolean breaksRow =
        text.indexOf(separator) >= 0 || text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
    // A reader would drop it at the start of a file.
    boolean startsWithMark = column == 0 && text.startsWith("\uFEFF");
    if (spec.quotes()) {
      if (dialect == Dialect.SPARK && text.equals(nullMarker) && !text.isEmpty()) {
        throw unfit(
            column,
            Escapes.show(text),
            "Spark reads it as null even in quotes. Name another text for nulls");
      }
      // PostgreSQL takes a line of \. for the end of the data.
      boolean plain =
          !breaksRow
              && !startsWithMark
              && !(repeatsHeader && column == row.fields.size() - 1)
              && !text.isEmpty()
              && text.charAt(0) > ' '
              && text.indexOf('"') < 0
              && !text.equals(nullMarker)
              && !text.equals("\\N")
              && !text.equals("\\.");
      return plain
          ? text
          : '"'
              + (dialect == Dialect.SPARK
                  ? text.replace("\\", "\\\\").replace("\"", "\\\"")
                  : text.replace("\"", "\"\""))
              + '"';
    }
    String cell = dialect == Dialect.COPY ? (startsWithMark ? "\\" : "") + escape(text) : text;
    if (dialect != Dialect.COPY && (breaksRow || (startsWithMark && !spec.header))) {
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
        "Dialect."
            + dialect
            + " cannot hold "
            + value
            + " in the column "
            + row.fields.get(column).name
            + ". "
            + reason
            + ".");
  }

  @Override
  public void close() throws IOException {
    if (spec.dialect == null) {
      CsvTotals.markAsRow(out, (byte) separator);
    }
    out.close();
  }
}
