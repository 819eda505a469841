package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.Dialect;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Finds a row's start from the middle of a file, where a line may begin a row or go on inside
 * quotes.
 *
 * <p>It follows both readings until they agree, or until one cannot be right because it has too
 * long a row or ends inside quotes. The chunks on both sides of a cut do the same, so they find the
 * same place. That place is wrong only if the true reading is the one that failed, and then the
 * chunk before reads on and reports the fault.
 */
final class CsvBoundary {
  private enum State {
    ROW_START,
    CELL_START,
    PLAIN,
    QUOTED,
    ESCAPED,
    AFTER_QUOTE,
    AFTER_CR
  }

  /** Inside a row that is too long. The chunk in which that starts reports it. */
  private static final long NOWHERE = Long.MAX_VALUE;

  private final byte separator;
  private final boolean spaceAfter;
  private final boolean backslashes;
  private State state;
  private long firstRow = -1;
  private long rowStart;

  private CsvBoundary(
      byte separator, boolean spaceAfter, boolean backslashes, State state, long position) {
    this.separator = separator;
    this.spaceAfter = spaceAfter;
    this.backslashes = backslashes;
    this.state = state;
    this.rowStart = position;
  }

  /**
   * The start of a row past {@code from}, which is where the stream is; or at least the file's
   * length.
   *
   * @param scanLimit after this many bytes, takes the first line for a row's start
   */
  static long after(
      InputStream in, long from, RowSpec spec, CsvHeader header, int longestRow, long scanLimit)
      throws IOException {
    if (spec.dialect == Dialect.COPY) {
      return afterBareLineFeed(in, from, longestRow);
    }
    boolean backslashes = spec.dialect == Dialect.SPARK;
    // Until the first line ends, no cell can start and so no quote counts.
    CsvBoundary outside = new CsvBoundary((byte) '\n', false, false, State.PLAIN, from);
    CsvBoundary inside = null;
    byte[] block = new byte[8192];
    long position = from;
    for (int length; (length = in.read(block)) >= 0; ) {
      int i =
          inside != null
                  && position + length - Math.min(inside.rowStart, outside.rowStart) <= longestRow
                  && position + length - from <= scanLimit
              ? skippable(block, length, outside, inside)
              : 0;
      for (position += i; i < length; i++, position++) {
        byte b = block[i];
        if (inside == null) {
          outside.take(b, position);
          if (outside.firstRow < 0) {
            if (position - from > longestRow + 2L) {
              return NOWHERE;
            }
            continue;
          }
          if (!spec.quotes()) {
            return outside.firstRow;
          }
          outside =
              new CsvBoundary(
                  header.separator, header.spaceAfter, backslashes, State.ROW_START, position);
          inside =
              new CsvBoundary(
                  header.separator, header.spaceAfter, backslashes, State.QUOTED, position);
        }
        outside.take(b, position);
        inside.take(b, position);
        if (outside.rowStart == inside.rowStart && inside.firstRow >= 0) {
          return outside.rowStart;
        }
        if (position - inside.rowStart > longestRow || position - from > scanLimit) {
          return outside.firstRow;
        }
        if (position - outside.rowStart > longestRow) {
          return inside.firstRow;
        }
      }
    }
    if (inside == null) {
      return position;
    }
    if (inside.isInQuotes()) {
      return outside.firstRow;
    }
    return outside.isInQuotes() && inside.firstRow >= 0 ? inside.firstRow : position;
  }

  /**
   * Up to a block's last line end, neither reading can change unless there is a quote before it.
   */
  private static int skippable(byte[] block, int length, CsvBoundary outside, CsvBoundary inside) {
    if (outside.isInQuotes() || inside.state != State.QUOTED) {
      return 0;
    }
    // A string's search takes many bytes at a time.
    String text = new String(block, 0, length, ISO_8859_1);
    return text.indexOf('"') >= 0 || (inside.backslashes && text.indexOf('\\') >= 0)
        ? 0
        : Math.max(0, text.lastIndexOf('\n', length - 2));
  }

  /** Whether the first bytes are escaped is unknown until one that is no backslash has gone by. */
  private static long afterBareLineFeed(InputStream stream, long from, int longestRow)
      throws IOException {
    InputStream in = new BufferedInputStream(stream);
    long position = from;
    boolean known = false;
    boolean escaped = false;
    for (int b; (b = in.read()) >= 0; ) {
      if (position++ - from > longestRow + 2L) {
        return NOWHERE;
      }
      if (known && !escaped && b == '\n') {
        break;
      }
      escaped = known && !escaped && b == '\\';
      known |= b != '\\';
    }
    return position;
  }

  private boolean isInQuotes() {
    return state == State.QUOTED || state == State.ESCAPED;
  }

  private void take(byte b, long position) {
    if (isInQuotes()) {
      if (state == State.QUOTED && b == '"') {
        state = backslashes ? State.PLAIN : State.AFTER_QUOTE;
      } else {
        state = state == State.QUOTED && b == '\\' && backslashes ? State.ESCAPED : State.QUOTED;
      }
      return;
    }
    if (spaceAfter && state == State.CELL_START && b == ' ') {
      return;
    }
    if (state == State.ROW_START || (state == State.AFTER_CR && b != '\n')) {
      rowStart = position;
      firstRow = firstRow < 0 ? position : firstRow;
    }
    if (b == '\n' || b == '\r') {
      state = b == '\n' ? State.ROW_START : State.AFTER_CR;
    } else if (b == separator) {
      state = State.CELL_START;
    } else {
      state = b == '"' && state != State.PLAIN ? State.QUOTED : State.PLAIN;
    }
  }
}
