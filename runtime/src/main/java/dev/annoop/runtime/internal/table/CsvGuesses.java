package dev.annoop.runtime.internal.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.fault.UnfitRecord;
import dev.annoop.runtime.internal.row.Fit;
import dev.annoop.runtime.internal.row.Numbers;
import dev.annoop.runtime.internal.row.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.io.WritableComparator;

/**
 * What a person would make of delimited text whose dialect is not stated. Lines that can only be
 * decoration are passed over, and what could be read in two ways is an error.
 */
final class CsvGuesses {
  static final String NAME_A_DIALECT = "State the file's dialect";

  private final CsvCutter cutter;
  private final Shape row;
  private final boolean mayBeAllEmpty;

  /** Takes the cutter whose current row each method is asked about. */
  CsvGuesses(CsvCutter cutter, Shape row) {
    this.cutter = cutter;
    this.row = row;
    this.mayBeAllEmpty = row.columns.stream().allMatch(column -> column.shape.nullable);
  }

  /** Quotes make a row of empty cells count, if the row's fields allow one. */
  boolean isEmptyRow(byte[] bytes, int from, int to) {
    int kept = Math.min(cutter.cells, cutter.mostKept);
    for (int cell = 0; cell < kept && mayBeAllEmpty; cell++) {
      if (cutter.quoted[cell]) {
        return false;
      }
    }
    for (int i = from; i < to; i++) {
      byte b = bytes[i];
      if (b != cutter.separator && b != ' ' && b != '\t' && b != '\r' && b != '\n' && b != '"') {
        return false;
      }
    }
    return true;
  }

  /** Whether the row is the header again, as when files are joined with {@code cat}. */
  boolean repeatsHeader(CsvHeader header, byte[] bytes, int from, int to) throws IOException {
    int start =
        to - from > 3
                && bytes[from] == (byte) 0xEF
                && bytes[from + 1] == (byte) 0xBB
                && bytes[from + 2] == (byte) 0xBF
            ? from + 3
            : from;
    int length = CsvHeader.withoutLineEnd(bytes, start, to) - start;
    if (length != header.line.length || length == 0) {
      return false;
    }
    int sum = 0;
    for (int i = 0; i < length; i++) {
      sum += (bytes[start + i] | ' ') - (header.line[i] | ' ');
    }
    if (sum != 0 || cutter.cells != header.keys.size()) {
      return false;
    }
    if (WritableComparator.compareBytes(bytes, start, length, header.line, 0, length) == 0) {
      if (cutter.cells == 1 && fits(header, bytes)) {
        throw new Refusal(
            "it could be a row, or the header again. "
                + NAME_A_DIALECT
                + " if it is a row, or remove it.");
      }
      return true;
    }
    List<String> keys = new ArrayList<>();
    for (int cell = 0; cell < cutter.cells; cell++) {
      keys.add(RowRules.matchKey(cutter.text(bytes, cell)));
    }
    Collections.sort(keys);
    if (cutter.cells > 1 && keys.equals(header.keys)) {
      throw new Refusal(
          "it is the header again, in another order or letter case. Keep such files apart. "
              + NAME_A_DIALECT
              + " if it is a row.");
    }
    return false;
  }

  /** Refuses a file in which what stands above the header could be rows, and not a title. */
  void checkTitle(CsvHeader header, byte[] bytes) throws IOException {
    for (int start = 0, line = 1; start < header.start; line++) {
      int end = CsvHeader.nextLine(bytes, start, header.start);
      if (cutter.cut(bytes, start, end, true) != CsvCutter.INCOMPLETE
          && header.allows(cutter.cells)
          && fits(header, bytes)) {
        throw new Refusal(
            "line "
                + line
                + " fits the row, but stands above the header on line "
                + (header.linesAbove + 1)
                + ". If the file has no header, set header = false; otherwise remove the lines"
                + " above it.");
      }
      start = end;
    }
  }

  /** A title that a spreadsheet has padded with separators has only one cell of text. */
  private boolean fits(CsvHeader header, byte[] bytes) throws IOException {
    int filled = 0;
    for (int cell = 0; cell < cutter.cells; cell++) {
      String text = cutter.text(bytes, cell).trim();
      filled += text.isEmpty() ? 0 : 1;
      try {
        if (header.fields[cell] >= 0) {
          Shape shape = row.columns.get(header.fields[cell]).shape;
          Fit.value(
              shape,
              text.isEmpty() ? null : shape.decimalComma ? Numbers.fromDecimalComma(text) : text);
        }
      } catch (UnfitRecord e) {
        return false;
      }
    }
    return filled >= Math.min(2, cutter.cells);
  }

  /**
   * Files with these separators often have no quoting, and a lone quote then swallows the rows up
   * to the next. That shows where the first and the last line of a row would be whole rows too.
   */
  void checkQuotedLines(CsvHeader header, byte[] bytes, int from, int to) throws Refusal {
    if (cutter.breaks == 0 || !oftenUnquoted()) {
      return;
    }
    String[] lines = new String(bytes, from, to - from, ISO_8859_1).split("\r\n|[\r\n]", -1);
    if (Stream.of(lines[0], lines[cutter.breaks])
        .allMatch(
            line ->
                header.allows(1 + (int) line.chars().filter(c -> c == cutter.separator).count()))) {
      throw new Refusal(
          "a quote here could be text, or could open a cell of several lines. "
              + NAME_A_DIALECT
              + ": Dialect.UNQUOTED or Dialect.HIVE if it is text, and Dialect.RFC4180 if not.");
    }
  }

  private boolean oftenUnquoted() {
    return cutter.separator == '\t' || cutter.separator == 1;
  }

  /** What to add to the message for a row whose quotes are out of place. */
  String adviceOnQuotes(byte[] bytes, int from, int to) {
    return new String(bytes, from, to - from, ISO_8859_1).contains("\\\"")
        ? ". If a backslash escapes a quote, state Dialect.SPARK"
        : oftenUnquoted()
            ? ". If quotes are only text, state Dialect.UNQUOTED or Dialect.HIVE"
            : "";
  }
}
