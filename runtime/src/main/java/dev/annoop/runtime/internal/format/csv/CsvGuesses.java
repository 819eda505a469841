package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.Numbers;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.io.WritableComparator;

/**
 * What a person would make of delimited text whose dialect is not stated. Lines that can only be
 * decoration are passed over, and what could be read in two ways is an error.
 */
final class CsvGuesses {
  static final String NAME_A_DIALECT = "State the file's dialect";
  private static final int LABEL_AND_VALUE = 2;
  private static final int MOST_TITLES = 2;
  private static final int MOST_IN_PREAMBLE = 9;

  private final CsvTokenizer tokenizer;
  private final DataType row;
  private final RowSpec spec;

  /** Each method is asked about the row that this tokenizer has cut last. */
  CsvGuesses(CsvTokenizer tokenizer, DataType row, RowSpec spec) {
    this.tokenizer = tokenizer;
    this.spec = spec;
    this.row = row;
  }

  /** Whether a null may be written as {@code ""}, since that reads as an empty cell does. */
  private static boolean mayQuoteNull(DataType type, boolean nullsStated) {
    return type.kind != Kind.BYTES && !(nullsStated && type.kind == Kind.STRING);
  }

  /**
   * The field whose quotes tell a row of nulls from an empty row, or -1 if quotes would change any
   * of them.
   */
  static int fieldToQuote(DataType row, boolean nullsStated) {
    int field = row.fields.size() - 1;
    while (field >= 0 && !mayQuoteNull(row.fields.get(field).type, nullsStated)) {
      field--;
    }
    return field;
  }

  /** Quotes make a row of empty cells count, if the fields of the file's columns allow one. */
  boolean isEmptyRow(CsvHeader header, byte[] bytes, int from, int to) {
    for (int i = from; i < to; i++) {
      byte b = bytes[i];
      if (b != tokenizer.separator && b != ' ' && b != '\t' && b != '\r' && b != '\n' && b != '"') {
        return false;
      }
    }
    boolean quoted = false;
    for (int cell = 0; cell < header.fields.length; cell++) {
      boolean present = cell < tokenizer.cells;
      quoted |= present && tokenizer.quoted[cell];
      if (header.fields[cell] >= 0) {
        DataType type = row.fields.get(header.fields[cell]).type;
        // A char is the one primitive that a space, a quote or the separator can fill.
        boolean filled =
            type.kind == Kind.CHAR && present && tokenizer.ends[cell] > tokenizer.starts[cell];
        if (!type.nullable && !filled) {
          return true;
        }
      }
    }
    return !quoted && !isUnquotedNulls(header, bytes);
  }

  /** Whether the row is all nulls, in columns where no quotes could have said so. */
  private boolean isUnquotedNulls(CsvHeader header, byte[] bytes) {
    byte[] marker = spec.nullMarker().getBytes(UTF_8);
    boolean anyField = false;
    if (tokenizer.cells != header.fields.length) {
      return false;
    }
    for (int cell = 0; cell < tokenizer.cells; cell++) {
      int field = header.fields[cell];
      if (!tokenizer.isBare(bytes, cell, marker)
          || (field >= 0 && mayQuoteNull(row.fields.get(field).type, spec.nulls != null))) {
        return false;
      }
      anyField |= field >= 0;
    }
    return anyField;
  }

  /** Whether the row is the header again, as when files are joined with {@code cat}. */
  boolean repeatsHeader(CsvHeader header, byte[] bytes, int from, int to) throws IOException {
    int start = CsvHeader.withoutMark(bytes, from, to);
    int length = CsvHeader.withoutLineEnd(bytes, start, to) - start;
    if (isSameHeader(header, bytes, start, length)) {
      return true;
    }
    // Most rows differ from the header at once.
    if (length > 0 && header.line.length > 0 && bytes[start] == header.line[0]) {
      checkNoOtherHeader(header, bytes, start);
    }
    return false;
  }

  /**
   * Refuses a line that starts as the header does, and is mostly of its names. A quote marks a real
   * row.
   */
  private void checkNoOtherHeader(CsvHeader header, byte[] bytes, int start) throws IOException {
    int first = tokenizer.ends[0] - start;
    if (tokenizer.cells < 2
        || first < 0
        || first >= header.line.length
        || header.line[first] != header.separator
        || WritableComparator.compareBytes(bytes, start, first, header.line, 0, first) != 0) {
      return;
    }
    int cells = Math.min(tokenizer.cells, tokenizer.mostKept);
    Set<String> names = new HashSet<>();
    for (int cell = 1; cell < cells; cell++) {
      if (tokenizer.quoted[cell]) {
        return;
      }
      names.add(RowRules.matchKey(tokenizer.text(bytes, cell)));
    }
    names.retainAll(header.keys);
    names.remove("");
    names.remove(RowRules.matchKey(header.written.get(0)));
    if (!names.isEmpty() && 2 * (names.size() + 1) > cells) {
      throw FatalException.of(
          "it looks like the header again, with other columns. Keep such files apart. %s if it is a"
              + " row.",
          NAME_A_DIALECT);
    }
  }

  private boolean isSameHeader(CsvHeader header, byte[] bytes, int start, int length)
      throws IOException {
    // One of the two may have all of its cells in quotes. Annoop's writers quote only one of a row
    // that looks like the header.
    int quotes = length - header.line.length;
    if (length == 0
        || (quotes != 0 && (Math.abs(quotes) != 2 * tokenizer.cells || tokenizer.cells == 1))) {
      return false;
    }
    if (sumIgnoringCase(bytes, start, length) - sumIgnoringCase(header.line, 0, header.line.length)
            != quotes * '"'
        || tokenizer.cells != header.keys.size()) {
      return false;
    }
    if (header.isRepeatedIn(bytes, start, start + length)) {
      if (tokenizer.cells == 1 && fits(header, bytes)) {
        throw FatalException.of(
            "it could be a row, or the header again. %s if it is a row, or remove it.",
            NAME_A_DIALECT);
      }
      return true;
    }
    List<String> keys = new ArrayList<>();
    for (int cell = 0; cell < tokenizer.cells; cell++) {
      keys.add(RowRules.matchKey(tokenizer.text(bytes, cell)));
    }
    Collections.sort(keys);
    if (tokenizer.cells > 1 && keys.equals(header.keys)) {
      throw FatalException.of(
          "it is the header again, in another order, letter case or quoting. Keep such files apart."
              + " %s if it is a row.",
          NAME_A_DIALECT);
    }
    return false;
  }

  /** Refuses a file in which what stands above the header could be rows, and not a title. */
  void checkTitle(CsvHeader header, byte[] bytes) throws IOException {
    for (int start = 0, line = 1; start < header.start; line++) {
      int end = CsvHeader.nextLine(bytes, start, header.start);
      if (tokenizer.tokenize(bytes, start, end, true) != CsvTokenizer.INCOMPLETE
          && header.allows(tokenizer.cells)
          && fits(header, bytes)) {
        throw FatalException.of(
            "line %s fits the row, but stands above the header on line %s. If the file has no"
                + " header, set header = false; otherwise remove the lines above it.",
            line, header.linesAbove + 1);
      }
      start = end;
    }
    for (char separator : CsvHeader.separators(spec).toCharArray()) {
      tokenizer.separator = (byte) separator;
      checkNoTableAbove(header, bytes);
    }
    header.prepare(tokenizer);
  }

  /**
   * Rows of another shape show as lines of one width: below a line with some of the header's names,
   * or several with more cells than a label and its value. A few of those and then an empty row are
   * a preamble, as banks write it.
   */
  private void checkNoTableAbove(CsvHeader header, byte[] bytes) throws IOException {
    int width = 0;
    int fullLines = 0;
    boolean isBelowNames = false;
    for (int start = 0, line = 1, end; start < header.start; start = end, line++) {
      end = CsvHeader.nextLine(bytes, start, header.start);
      boolean isCut = tokenizer.tokenize(bytes, start, end, true) != CsvTokenizer.INCOMPLETE;
      int filled = 0;
      int names = 0;
      for (int cell = 0; isCut && cell < Math.min(tokenizer.cells, tokenizer.mostKept); cell++) {
        String text = tokenizer.text(bytes, cell).trim();
        filled += text.isEmpty() ? 0 : 1;
        names += !text.isEmpty() && header.keys.contains(RowRules.matchKey(text)) ? 1 : 0;
      }
      boolean goesOn = filled > 1 && tokenizer.cells == width;
      fullLines = filled <= LABEL_AND_VALUE ? 0 : goesOn ? fullLines + 1 : 1;
      if ((goesOn && isBelowNames)
          || fullLines > (end == header.start ? MOST_TITLES : MOST_IN_PREAMBLE)) {
        throw FatalException.of(
            "line %s looks like a row of another table, above the header on line %s. Keep the two"
                + " apart, or remove the lines above the header.",
            line, header.linesAbove + 1);
      }
      width = tokenizer.cells;
      isBelowNames = names > 1;
    }
  }

  /** A title that a spreadsheet has padded with separators has only one cell of text. */
  private boolean fits(CsvHeader header, byte[] bytes) throws IOException {
    int filled = 0;
    for (int cell = 0; cell < tokenizer.cells; cell++) {
      String text = tokenizer.text(bytes, cell).trim();
      filled += text.isEmpty() ? 0 : 1;
      try {
        if (header.fields[cell] >= 0) {
          DataType type = row.fields.get(header.fields[cell]).type;
          Object raw = type.column.decimalComma() ? Numbers.fromDecimalComma(text) : text;
          Converter.convert(type, text.isEmpty() ? null : raw);
        }
      } catch (MalformedRecord e) {
        return false;
      }
    }
    return filled >= Math.min(2, tokenizer.cells);
  }

  /**
   * Files with these separators often have no quoting, and a lone quote then swallows the rows up
   * to the next. That shows where the first and the last line of a row would be whole rows too.
   */
  void checkQuotedLines(CsvHeader header, byte[] bytes, int from, int to) throws FatalException {
    if (tokenizer.breaks == 0 || !oftenUnquoted()) {
      return;
    }
    String[] lines = new String(bytes, from, to - from, ISO_8859_1).split("\r\n|[\r\n]", -1);
    if (Stream.of(lines[0], lines[tokenizer.breaks])
        .allMatch(
            line ->
                header.allows(
                    1 + (int) line.chars().filter(c -> c == tokenizer.separator).count()))) {
      throw FatalException.of(
          "a quote here could be text, or could open a cell of several lines. %s: Dialect.UNQUOTED"
              + " or Dialect.HIVE if it is text, and Dialect.RFC4180 if not.",
          NAME_A_DIALECT);
    }
  }

  private boolean oftenUnquoted() {
    return tokenizer.separator == '\t' || tokenizer.separator == 1;
  }

  /** What to add to the message for a row whose quotes are out of place. */
  String adviceOnQuotes(byte[] bytes, int from, int to) {
    if (new String(bytes, from, to - from, ISO_8859_1).contains("\\\"")) {
      return ". If a backslash escapes a quote, state Dialect.SPARK";
    }
    return oftenUnquoted()
        ? ". If quotes are only text, state Dialect.UNQUOTED or Dialect.HIVE"
        : "";
  }

  private static int sumIgnoringCase(byte[] bytes, int from, int length) {
    int sum = 0;
    for (int i = from; i < from + length; i++) {
      sum += bytes[i] | ' ';
    }
    return sum;
  }
}
