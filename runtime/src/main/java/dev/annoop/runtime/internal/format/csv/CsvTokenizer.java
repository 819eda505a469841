package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.Dialect;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.hadoop.io.WritableComparator;

/** Finds the cells of one row in a buffer. A quote inside an unquoted cell is text. */
final class CsvTokenizer {
  /** The row runs past the bytes that are there. */
  static final int INCOMPLETE = -1;

  private static final String COPY_LETTERS = "bfnrtv0";
  private static final String COPY_BYTES = "\b\f\n\r\t\013\0";

  private final boolean quotes;
  private final boolean escapesInQuotes;
  private final boolean escapesAnywhere;

  byte separator;

  /** Whether spaces after a separator, and before one, belong to it. */
  boolean spaceAfter;

  boolean spaceBefore;

  // The row that was cut last.
  int cells;
  int[] starts = new int[16];
  int[] ends = new int[16];
  boolean[] quoted = new boolean[16];
  boolean ascii;

  /** Line ends inside its cells. */
  int breaks;

  /** Whether a closing quote has text after it. */
  boolean malformed;

  /** Whether the bytes ran out inside quotes. */
  boolean open;

  /** Cells past this many are counted and not kept. */
  int mostKept = Integer.MAX_VALUE;

  CsvTokenizer(RowSpec spec) {
    quotes = spec.quotes();
    escapesInQuotes = spec.dialect == Dialect.SPARK;
    escapesAnywhere = spec.dialect == Dialect.COPY;
  }

  /** Returns where the next row starts. With {@code last}, no bytes follow the limit. */
  int tokenize(byte[] bytes, int from, int limit, boolean last) {
    cells = 0;
    breaks = 0;
    malformed = false;
    open = false;
    if (escapesAnywhere) {
      return tokenizeEscaped(bytes, from, limit, last);
    }
    int high = 0;
    byte stop = separator;
    for (int i = from; ; i++) {
      while (spaceAfter && i > from && i < limit && bytes[i] == ' ') {
        i++;
      }
      int start = i;
      int closing = -1;
      if (i < limit && bytes[i] == '"' && quotes) {
        for (i++; closing < 0; i++) {
          if (i == limit) {
            open = true;
            return INCOMPLETE;
          }
          byte b = bytes[i];
          high |= b;
          if (isEscape(bytes, i, limit)) {
            i++;
          } else if (b == '"') {
            closing = i;
          } else if (b == '\r' || (b == '\n' && bytes[i - 1] != '\r')) {
            breaks++;
          }
        }
      }
      for (byte b; i < limit && (b = bytes[i]) != stop && b != '\n' && b != '\r'; i++) {
        high |= b;
      }
      int end = i;
      while (spaceBefore && end > start && i < limit && bytes[i] == stop && bytes[end - 1] == ' ') {
        end--;
      }
      malformed |= closing >= 0 && end > closing + 1;
      add(closing < 0 ? start : start + 1, closing < 0 ? end : closing, closing >= 0);
      if (i == limit || bytes[i] != stop) {
        ascii = high >= 0;
        return rowEnd(bytes, i, limit, last);
      }
    }
  }

  /**
   * Passes over rows without cutting them, as long as every quote stands at a cell's edge or is
   * doubled. Returns the start of the row that has another quote, or that holds the byte at {@code
   * to}.
   */
  int skipRegularRows(byte[] bytes, int from, int to) {
    if (escapesAnywhere || to <= from) {
      return from;
    }
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    boolean inside = false;
    int at = quotes ? nextQuote(words, from, to) : to;
    while (at < to && !escapesInQuotes && isEdge(bytes, inside ? at + 1 : at - 1, from)) {
      inside = !inside;
      at = nextQuote(words, at + 1, to);
    }
    for (; at > from && (inside || (bytes[at - 1] != '\n' && bytes[at - 1] != '\r')); at--) {
      inside ^= quotes && bytes[at - 1] == '"';
    }
    return at;
  }

  private boolean isEdge(byte[] bytes, int at, int rowStart) {
    byte b = at < rowStart ? separator : bytes[at];
    return b == separator || b == '\n' || b == '\r' || b == '"';
  }

  /** Looks at eight bytes at a time. Returns {@code to} if there is no quote before it. */
  private static int nextQuote(ByteBuffer bytes, int from, int to) {
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long word = bytes.getLong(at) ^ 0x2222222222222222L;
      long zeros = (word - 0x0101010101010101L) & ~word & 0x8080808080808080L;
      if (zeros != 0) {
        return at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
      }
    }
    while (at < to && bytes.get(at) != '"') {
      at++;
    }
    return at;
  }

  /** Whether this byte, inside quotes, only says that the next one is text. */
  private boolean isEscape(byte[] bytes, int at, int limit) {
    return bytes[at] == (escapesInQuotes ? '\\' : '"')
        && at + 1 < limit
        && (bytes[at + 1] == '"' || bytes[at + 1] == bytes[at]);
  }

  /** MySQL escapes LF but not CR, so a lone CR does not end a row. */
  private int tokenizeEscaped(byte[] bytes, int from, int limit, boolean last) {
    int high = 0;
    int start = from;
    int i = from;
    for (;
        i < limit
            && bytes[i] != '\n'
            && !(bytes[i] == '\r' && i + 1 < limit && bytes[i + 1] == '\n');
        i++) {
      if (bytes[i] == '\\' && i + 1 < limit) {
        breaks += bytes[++i] == '\n' ? 1 : 0;
      } else if (bytes[i] == separator) {
        add(start, i, false);
        start = i + 1;
      }
      high |= bytes[i];
    }
    add(start, i, false);
    ascii = high >= 0;
    return rowEnd(bytes, i, limit, last);
  }

  private static int rowEnd(byte[] bytes, int at, int limit, boolean last) {
    if (at == limit || (bytes[at] == '\r' && at + 1 == limit)) {
      return last ? limit : INCOMPLETE;
    }
    return bytes[at] == '\r' && bytes[at + 1] == '\n' ? at + 2 : at + 1;
  }

  private void add(int start, int end, boolean inQuotes) {
    if (cells < mostKept) {
      if (cells == starts.length) {
        starts = Arrays.copyOf(starts, 2 * cells);
        ends = Arrays.copyOf(ends, 2 * cells);
        quoted = Arrays.copyOf(quoted, 2 * cells);
      }
      starts[cells] = start;
      ends[cells] = end;
      quoted[cells] = inQuotes;
    }
    cells++;
  }

  /** Whether a stray quote may have taken good rows into this one. */
  boolean swallowsLines() {
    return malformed && breaks > 0;
  }

  /** Whether a cell has nothing but white space. */
  boolean isBlank(byte[] bytes, int cell) {
    int i = starts[cell];
    while (i < ends[cell] && (bytes[i] & 0xFF) <= ' ') {
      i++;
    }
    return i == ends[cell];
  }

  /** Whether a cell has digits and no letters, as amounts and dates in any notation do. */
  boolean isNumber(byte[] bytes, int cell) {
    boolean digits = false;
    for (int i = starts[cell]; i < ends[cell]; i++) {
      int letter = bytes[i] | ' ';
      if (letter >= 'a' && letter <= 'z' && !(digits && letter == 'e')) {
        return false;
      }
      digits |= bytes[i] >= '0' && bytes[i] <= '9';
    }
    return digits;
  }

  /** Whether a cell is these bytes, with no quotes around them. */
  boolean isBare(byte[] bytes, int cell, byte[] wanted) {
    return ends[cell] - starts[cell] == wanted.length
        && !quoted[cell]
        && WritableComparator.compareBytes(
                bytes, starts[cell], wanted.length, wanted, 0, wanted.length)
            == 0;
  }

  /** A cell's text, with a stand-in for bytes that are not UTF-8. */
  String text(byte[] bytes, int cell) throws MalformedRecord {
    String text =
        new String(bytes, starts[cell], ends[cell] - starts[cell], ascii ? ISO_8859_1 : UTF_8);
    if (escapesAnywhere || (escapesInQuotes && quoted[cell])) {
      return text.indexOf('\\') >= 0 ? unescape(text) : text;
    }
    return quoted[cell] && text.indexOf('"') >= 0 ? text.replace("\"\"", "\"") : text;
  }

  private String unescape(String text) throws MalformedRecord {
    StringBuilder plain = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      char c = text.charAt(i++);
      char next = i < text.length() ? text.charAt(i) : 'x';
      if (c != '\\' || (escapesInQuotes && next != '"' && next != '\\')) {
        plain.append(c);
        continue;
      }
      // PostgreSQL would read these as the number of a byte, and MySQL as text. Neither writes
      // them.
      if (next == 'x' || (next >= '1' && next <= '7')) {
        throw new MalformedRecord(
            Escapes.show(text) + " has an escape that no writer of COPY uses");
      }
      int letter = COPY_LETTERS.indexOf(next);
      plain.append(letter < 0 ? next : COPY_BYTES.charAt(letter));
      i++;
    }
    return plain.toString();
  }
}
