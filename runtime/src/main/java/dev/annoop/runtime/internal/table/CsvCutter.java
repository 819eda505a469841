package dev.annoop.runtime.internal.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * Finds the cells of one row in a buffer, as RFC 4180 has them. A quote inside a cell that does not
 * open with one is text.
 */
final class CsvCutter {
  /** The row runs past the bytes that are there. */
  static final int INCOMPLETE = -1;

  byte separator;

  // The row that was cut last.
  int cells;
  int[] starts = new int[16];
  int[] ends = new int[16];
  boolean[] quoted = new boolean[16];
  boolean ascii;

  /** Line ends inside its quotes. */
  int breaks;

  /** Whether a closing quote has text after it. */
  boolean malformed;

  /** Whether the bytes ran out inside quotes. */
  boolean open;

  /** Cells past this many are counted and not kept. */
  int mostKept = Integer.MAX_VALUE;

  /** Returns where the next row starts. With {@code last}, no bytes follow the limit. */
  int cut(byte[] bytes, int from, int limit, boolean last) {
    cells = 0;
    breaks = 0;
    malformed = false;
    open = false;
    int high = 0;
    byte stop = separator;
    for (int i = from; ; i++) {
      int start = i;
      int closing = -1;
      if (i < limit && bytes[i] == '"') {
        for (i++; closing < 0; i++) {
          if (i == limit) {
            open = true;
            return INCOMPLETE;
          }
          byte b = bytes[i];
          high |= b;
          if (b == '"') {
            if (i + 1 < limit && bytes[i + 1] == '"') {
              i++;
            } else {
              closing = i;
            }
          } else if (b == '\r' || (b == '\n' && bytes[i - 1] != '\r')) {
            breaks++;
          }
        }
      }
      for (byte b; i < limit && (b = bytes[i]) != stop && b != '\n' && b != '\r'; i++) {
        high |= b;
      }
      malformed |= closing >= 0 && i > closing + 1;
      add(closing < 0 ? start : start + 1, closing < 0 ? i : closing, closing >= 0);
      if (i == limit || bytes[i] != stop) {
        ascii = high >= 0;
        return rowEnd(bytes, i, limit, last);
      }
    }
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

  /** A cell's text, with a stand-in for bytes that are not UTF-8. */
  String text(byte[] bytes, int cell) {
    String text =
        new String(bytes, starts[cell], ends[cell] - starts[cell], ascii ? ISO_8859_1 : UTF_8);
    return quoted[cell] && text.indexOf('"') >= 0 ? text.replace("\"\"", "\"") : text;
  }
}
