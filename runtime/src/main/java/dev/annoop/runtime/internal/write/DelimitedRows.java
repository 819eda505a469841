package dev.annoop.runtime.internal.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.row.FieldText;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.OutputSpec;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/**
 * Lays fields out as rows. A field goes straight into the buffer, and is quoted there if need be.
 */
final class DelimitedRows implements Closeable {
  private static final Pattern NUMBER = Pattern.compile("[+-]\\d+[.,]?\\d*([eE][+-]?\\d+)?");

  private final RowBuffer rows;
  private final byte[] delimiter;
  private final byte[] lineEnd;
  private final @Nullable Quoting quoting;
  private final boolean spreadsheet;
  private final List<String> header;
  private final int headerLength;
  private int rowStart;
  private int fieldStart;
  private boolean mustQuote;

  /** Of the current row. */
  int fields;

  long quoted;

  DelimitedRows(OutputStream out, OutputSpec spec, List<String> header) throws IOException {
    rows = new RowBuffer(out);
    delimiter = spec.delimiter.getBytes(UTF_8);
    lineEnd = spec.lineEnd.getBytes(UTF_8);
    quoting = spec.quote ? new Quoting(delimiter, lineEnd) : null;
    spreadsheet = spec.spreadsheet;
    this.header = header;
    headerLength = String.join(spec.delimiter, header).getBytes(UTF_8).length;
    if (spreadsheet) {
      rows.append("\uFEFF".getBytes(UTF_8));
    }
    if (!header.isEmpty()) {
      add(header);
      endRow();
    }
  }

  void startRow() {
    rowStart = rows.length;
    fields = 0;
    mustQuote = false;
  }

  void dropRow() {
    rows.length = rowStart;
  }

  void add(@Nullable Object value) {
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
    Shape row = value == null ? null : TextForms.row(value.getClass());
    if (value != null && row != null) {
      addRow(row, value);
    } else if (value instanceof ArrayWritable) {
      Writable[] elements = ((ArrayWritable) value).get();
      add(elements == null ? null : Arrays.asList(elements));
    } else if (value instanceof Iterable && !(value instanceof java.nio.file.Path)) {
      ((Iterable<?>) value).forEach(this::add);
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
  void addRow(Shape row, Object value) {
    boolean blank = fields == 0;
    for (int i = 0; i < row.columns.size(); i++) {
      startField();
      Object field = row.get(value, i);
      blank &= field == null;
      if (field != null) {
        Shape shape = row.columns.get(i).shape;
        if (shape.decimalComma) {
          rows.appendText(FieldText.of(shape, field).replace('.', ','));
        } else {
          rows.appendField(shape, field);
        }
        mustQuote =
            rows.length == fieldStart
                || (rows.array[fieldStart] & 0xFF) <= ' '
                || rows.array[fieldStart] == (byte) 0xEF
                || "\\N".equals(field);
      }
    }
    mustQuote |= blank || repeatsHeader(row, value);
  }

  /** A reader passes over a second header, but not one with a quote in it. */
  private boolean repeatsHeader(Shape row, Object value) {
    return rows.length - rowStart == headerLength
        && header.size() == row.columns.size()
        && IntStream.range(0, header.size()).allMatch(i -> header.get(i).equals(row.get(value, i)));
  }

  private void startField() {
    if (fields > 0) {
      endField(delimiter);
    }
    fields++;
    fieldStart = rows.length;
  }

  void endRow() throws IOException {
    if (fields == 0) {
      rows.append(lineEnd);
    } else {
      // Readers skip a blank line, so a lone empty field must show.
      mustQuote |= fields == 1 && rows.length == fieldStart;
      endField(lineEnd);
    }
    rows.endRow();
  }

  private void endField(byte[] following) {
    if (spreadsheet && looksLikeFormula()) {
      rows.insert(fieldStart, (byte) '\'');
    }
    if (quoting != null
        && (mustQuote
            || quoting.isNeeded(rows.array, fieldStart, rows.length, following)
            || quoting.extendsMark(
                fields == 1 ? lineEnd : delimiter,
                rows.array,
                fieldStart,
                rows.length,
                following))) {
      Quoting.quote(rows, fieldStart);
      quoted++;
    }
    mustQuote = false;
    rows.append(following);
  }

  private boolean looksLikeFormula() {
    return looksLikeFormula(
        new String(rows.array, fieldStart, rows.length - fieldStart, ISO_8859_1));
  }

  static boolean looksLikeFormula(String text) {
    return !text.isEmpty()
        && "=+-@\t\r".indexOf(text.charAt(0)) >= 0
        && !NUMBER.matcher(text).matches();
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
