package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.format.text.RowBuffer;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Numbers;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/**
 * Writes delimited rows. Each field goes into the buffer, and is then quoted in place, unless a
 * stated dialect has spelled it.
 */
public final class DelimitedRows implements Closeable {
  private static final Pattern NUMBER = Pattern.compile("[+-]\\d+[.,]?\\d*([eE][+-]?\\d+)?");

  private final RowBuffer rows;
  private final byte[] delimiter;
  private final byte[] lineEnd;
  private final @Nullable Quoting quoting;
  private final @Nullable DialectCells dialect;
  private final boolean guardsFormulas;
  private final int headerWidth;
  private final byte[] headerLine;
  private int rowStart;
  private int fieldStart;
  private boolean mustQuote;
  private boolean allNull;

  /** Whether the field is a number that needs no search for marks. */
  private boolean harmless;

  /** Whether no mark has a character that a number can have. */
  private final boolean numbersAreHarmless;

  /** Whether the row is a lone null that quotes would change. */
  private boolean mayBeBlank;

  private @Nullable DataType boundRow;
  private FieldWriter[] cells = {};

  /** Of the current row. */
  int fields;

  long quoted;

  DelimitedRows(
      OutputStream out, OutputSpec spec, List<String> header, @Nullable DialectCells dialect)
      throws IOException {
    this.dialect = dialect;
    rows = new RowBuffer(out);
    delimiter = spec.delimiter.getBytes(UTF_8);
    lineEnd = spec.lineEnd.getBytes(UTF_8);
    quoting = spec.quote && dialect == null ? new Quoting(delimiter, lineEnd) : null;
    guardsFormulas = spec.spreadsheet && dialect == null;
    numbersAreHarmless = !(spec.delimiter + spec.lineEnd).matches("(?s).*[-.0-9].*");
    headerWidth = header.size();
    headerLine = String.join(spec.delimiter, header).getBytes(UTF_8);
    if (spec.spreadsheet) {
      rows.appendText("\uFEFF");
    }
    for (String name : header) {
      add(dialect == null ? name : dialect.cell(fields, name));
    }
    if (!header.isEmpty()) {
      endRow();
    }
  }

  /** Starts a file of {@code @OutputRows}. */
  public static RowWriter writer(OutputStream out, RowSpec spec, DataType row) throws IOException {
    OutputSpec.Builder text = new OutputSpec.Builder();
    text.delimiter = spec.cellDelimiter();
    text.spreadsheet = spec.spreadsheet;
    DelimitedRows rows =
        new DelimitedRows(
            out,
            text.build(),
            spec.header
                ? row.fields.stream().map(field -> field.name).collect(toList())
                : Collections.emptyList(),
            spec.dialect == null && spec.nulls == null ? null : new DialectCells(spec, row));
    return new RowWriter() {
      @Override
      public void write(Object value) throws IOException {
        rows.startRow();
        rows.addRow(row, value);
        rows.endRow();
      }

      @Override
      public void close() throws IOException {
        rows.close();
      }
    };
  }

  void startRow() {
    rowStart = rows.length;
    fields = 0;
    mustQuote = false;
    mayBeBlank = false;
  }

  void dropRow() {
    rows.length = rowStart;
  }

  void add(@Nullable Object value) throws IOException {
    // Classes first: failing an interface test is slow, and these are most of all fields.
    if (value instanceof Text
        || value instanceof LongWritable
        || value instanceof IntWritable
        || value instanceof String
        || value instanceof Long) {
      startField();
      rows.appendText(value);
      return;
    }
    DataType row = value == null ? null : DataType.rowOrNull(value.getClass());
    if (value != null && row != null) {
      addRow(row, value);
    } else if (value instanceof ArrayWritable) {
      Writable[] elements = ((ArrayWritable) value).get();
      add(elements == null ? null : Arrays.asList(elements));
    } else if (value instanceof Iterable && !(value instanceof java.nio.file.Path)) {
      for (Object element : (Iterable<?>) value) {
        add(element);
      }
    } else {
      startField();
      if (value instanceof BytesWritable) {
        rows.append(((BytesWritable) value).getBytes(), ((BytesWritable) value).getLength());
      } else if (value instanceof byte[]) {
        rows.append((byte[]) value);
      } else if (value != null && !(value instanceof NullWritable)) {
        rows.appendText(value);
      }
    }
  }

  /** Quotes tell empty text from null, and a row of nulls from an empty row. */
  private void addRow(DataType row, Object value) throws IOException {
    if (row != boundRow) {
      boundRow = row;
      cells =
          row.bind(field -> dialect == null ? new Cell(field.type) : cellIn(dialect, field.type));
    }
    allNull = fields == 0;
    row.write(value, cells);
    if (!allNull) {
      mustQuote |= quoting != null && repeatsHeader(row);
    } else if (dialect == null || (dialect.isGuessed && dialect.nullMarker.trim().isEmpty())) {
      rewriteNulls(row);
    }
  }

  /** A reader that guesses passes over a row of blank cells, unless it has a quote. */
  private void rewriteNulls(DataType row) {
    int marked = CsvGuesses.fieldToQuote(row, dialect != null);
    dropRow();
    startRow();
    for (int field = 0; field < row.fields.size(); field++) {
      startField();
      mustQuote = field == marked;
      if (dialect != null) {
        rows.appendText(mustQuote ? "\"\"" : dialect.nullMarker);
      }
    }
    mayBeBlank = marked < 0;
  }

  private FieldWriter cellIn(DialectCells stated, DataType type) {
    return new FieldWriter() {
      @Override
      public void write(@Nullable Object value) {
        startField();
        rows.appendText(stated.value(fields - 1, type, value));
        allNull &= value == null;
      }
    };
  }

  private final class Cell extends FieldWriter {
    private final DataType type;

    Cell(DataType type) {
      this.type = type;
    }

    @Override
    public void writeLong(long value) {
      startField();
      rows.appendNumber(value);
      endNumber();
    }

    @Override
    public void write(@Nullable Object value) {
      startField();
      if (value != null) {
        if (type.column.decimalComma()) {
          rows.appendText(type.cell(value));
        } else {
          rows.appendField(type, value);
        }
        endValue();
      }
    }

    @Override
    public void writeUtf8(byte[] bytes, int from, int length) {
      startField();
      rows.write(bytes, from, length);
      endValue();
    }

    @Override
    public void writeDecimal(long digits, int scale) throws IOException {
      if (type.column.decimalComma() || scale > Numbers.LONG_DIGITS) {
        super.writeDecimal(digits, scale);
      } else {
        startField();
        rows.appendDecimal(digits, scale);
        endNumber();
      }
    }

    private void endNumber() {
      allNull = false;
      harmless = numbersAreHarmless;
    }

    /** Readers would drop a leading space or byte order mark, and take \N for null. */
    private void endValue() {
      allNull = false;
      int length = rows.length - fieldStart;
      int first = length == 0 ? 0 : rows.array[fieldStart] & 0xFF;
      mustQuote =
          first <= ' '
              || first == 0xEF
              || (first == '\\' && length == 2 && rows.array[fieldStart + 1] == 'N');
    }
  }

  /** A reader passes over a second header, but not one with a quote in it. */
  private boolean repeatsHeader(DataType row) {
    int length = rows.length - rowStart;
    return length == headerLine.length
        && headerWidth == row.fields.size()
        && WritableComparator.compareBytes(rows.array, rowStart, length, headerLine, 0, length)
            == 0;
  }

  private void startField() {
    if (fields > 0) {
      endField(delimiter);
    }
    fields++;
    fieldStart = rows.length;
    harmless = false;
  }

  void endRow() throws IOException {
    if (fields == 0) {
      rows.append(lineEnd);
    } else {
      // Readers skip a blank line, so a lone empty field must show.
      mustQuote |= fields == 1 && rows.length == fieldStart && !mayBeBlank;
      endField(lineEnd);
    }
    rows.endRowAndKeepIt(rowStart);
  }

  private void endField(byte[] following) {
    if (guardsFormulas
        && looksLikeFormula(
            new String(rows.array, fieldStart, rows.length - fieldStart, ISO_8859_1))) {
      rows.insert(fieldStart, (byte) '\'');
    }
    if (quoting != null && (mustQuote || (!harmless && holdsMark(quoting, following)))) {
      Quoting.quote(rows, fieldStart);
      quoted++;
    }
    mustQuote = false;
    rows.append(following);
  }

  private boolean holdsMark(Quoting marks, byte[] following) {
    byte[] before = fields == 1 ? lineEnd : delimiter;
    return marks.isNeeded(rows.array, fieldStart, rows.length, following)
        || marks.extendsMark(before, rows.array, fieldStart, rows.length, following);
  }

  static boolean looksLikeFormula(String text) {
    return !text.isEmpty()
        && "=+-@\t\r".indexOf(text.charAt(0)) >= 0
        && !NUMBER.matcher(text).matches();
  }

  @Override
  public void close() throws IOException {
    if (dialect == null ? quoting != null && delimiter.length == 1 : dialect.isGuessed) {
      CsvTotals.markAsRow(rows, delimiter[0]);
    }
    rows.close();
  }
}
