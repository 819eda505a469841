package dev.annoop.runtime.internal.format.csv;

import static java.util.Objects.requireNonNull;

import dev.annoop.Dialect;
import dev.annoop.runtime.internal.format.text.TextFile;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a delimited file's rows to its end, to learn whether another file's rows may come after
 * them. Only the rows with an unusual quote, and the last one, need to be cut.
 */
public final class CsvEnding {
  public enum Result {
    /** Every row ends. */
    CLEAN,

    /** A quote is not closed, or the last line end is escaped. */
    OPEN,

    /** The last row looks like totals, which a reader notices only there. */
    TOTALS,

    /** A row is longer than a reader takes by default. */
    UNKNOWN
  }

  private final CsvTokenizer tokenizer;
  private final boolean quotesAllText;
  private final boolean guesses;
  private final boolean escapesLineEnds;
  private boolean totals;

  /** The file offset of the first row that has not been followed to its end. */
  public long rowStart;

  public CsvEnding(RowSpec spec, char separator, @Nullable CsvNames header) {
    guesses = spec.dialect == null;
    escapesLineEnds = spec.dialect == Dialect.COPY;
    quotesAllText = header != null && header.quotesAllText;
    tokenizer = new CsvTokenizer(spec);
    tokenizer.separator = (byte) separator;
    tokenizer.spaceAfter = guesses && header != null && header.spaceAfter;
    tokenizer.spaceBefore = guesses && header != null && header.spaceBefore;
    tokenizer.mostKept = CsvNames.MOST_COLUMNS;
  }

  /**
   * Reads a file's rows.
   *
   * @param start the file's first bytes, in which the rows begin at {@code from}
   * @param rest the other bytes, or null if there are none
   */
  public Result follow(byte[] start, int from, int length, @Nullable InputStream rest)
      throws IOException {
    rowStart = from;
    byte[] window = rest == null ? start : Arrays.copyOf(start, length);
    int limit = length;
    boolean last = rest == null;
    for (int next = from; ; next = 0) {
      int reached = followRows(window, next, limit, last);
      rowStart += reached - next;
      boolean tooLong = limit - reached > TextFile.LONGEST_ROW;
      if (reached < limit && (last || tokenizer.swallowsLines() || (tooLong && tokenizer.open))) {
        return Result.OPEN;
      }
      if (tooLong) {
        return Result.UNKNOWN;
      }
      if (last) {
        return totals ? Result.TOTALS : Result.CLEAN;
      }
      int kept = limit - reached;
      byte[] target = 2 * kept > window.length ? new byte[2 * window.length] : window;
      System.arraycopy(window, reached, target, 0, kept);
      window = target;
      limit = Streams.fill(requireNonNull(rest), window, kept);
      last = limit < window.length;
    }
  }

  /** Returns the start of the first row that does not end well within the limit, or the limit. */
  private int followRows(byte[] bytes, int from, int limit, boolean last) {
    // Totals have a label and a number, so a file of one column has none.
    boolean mayHaveTotals =
        guesses && IntStream.range(from, limit).anyMatch(at -> bytes[at] == tokenizer.separator);
    int lastFilled =
        (mayHaveTotals
                ? endOfRows(bytes, from, limit)
                : CsvHeader.withoutLineEnd(bytes, from, limit))
            - 1;
    for (int at = from; at < limit; ) {
      at = tokenizer.skipRegularRows(bytes, at, lastFilled);
      int after = tokenizer.tokenize(bytes, at, limit, last);
      if (after == CsvTokenizer.INCOMPLETE
          || tokenizer.swallowsLines()
          || (last && after == limit && escapesNextLineEnd(bytes, at, limit))) {
        return at;
      }
      if (guesses && at <= lastFilled && lastFilled < after) {
        totals = CsvTotals.labelIn(tokenizer, bytes, quotesAllText) >= 0;
      }
      at = after;
    }
    return limit;
  }

  /** Where the last line ends that could not stand below totals, without its line end. */
  private int endOfRows(byte[] bytes, int from, int limit) {
    int end = limit;
    while ((end = CsvHeader.withoutLineEnd(bytes, from, end)) > from) {
      int start = end;
      while (start > from && bytes[start - 1] != '\n' && bytes[start - 1] != '\r') {
        start--;
      }
      if (!CsvTotals.mayFollow(bytes, start, end, tokenizer.separator, quotesAllText)) {
        break;
      }
      end = start;
    }
    return end;
  }

  /**
   * Whether the last row would go on past the line end that compaction gives it, or that it has.
   */
  private boolean escapesNextLineEnd(byte[] bytes, int from, int limit) {
    if (!escapesLineEnds) {
      return false;
    }
    byte[] row = Arrays.copyOfRange(bytes, from, limit + (bytes[limit - 1] == '\n' ? 0 : 1));
    row[row.length - 1] = '\n';
    return tokenizer.tokenize(row, 0, row.length, false) == CsvTokenizer.INCOMPLETE;
  }
}
