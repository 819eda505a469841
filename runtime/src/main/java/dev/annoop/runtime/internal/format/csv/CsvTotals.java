package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.text.RowBuffer;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/**
 * Knows the line of totals that ends many exports, such as {@code Total,,12}. Read as a row, it
 * would double every sum.
 */
final class CsvTotals {
  private static final int LONGEST_LABEL = 32;
  private static final Set<String> LABELS =
      new HashSet<>(
          Arrays.asList(
              "total",
              "totals",
              "grand total",
              "grand totals",
              "subtotal",
              "subtotals",
              "sub-total",
              "sub-totals",
              "sum",
              "summe",
              "gesamt",
              "gesamtsumme",
              "gesamtergebnis",
              "totaal",
              "eindtotaal",
              "totale",
              "totale complessivo",
              "total general",
              "total geral",
              "total g\u00e9n\u00e9ral"));

  /** The first two letters of each label. Every row is asked, and these rule out most. */
  private static final BitSet STARTS = new BitSet();

  static {
    LABELS.forEach(label -> STARTS.set(pair(label.charAt(0), label.charAt(1))));
  }

  private CsvTotals() {}

  /**
   * The cell with the label, if the row that was cut last is a label and then only numbers.
   * Otherwise -1.
   *
   * @param quotesAllText whether quotes say nothing in this file. Elsewhere they mark a real row
   */
  static int labelIn(CsvTokenizer row, byte[] bytes, boolean quotesAllText) {
    int label = -1;
    boolean numbers = false;
    for (int cell = 0; cell < Math.min(row.cells, row.mostKept); cell++) {
      if (row.isBlank(bytes, cell)) {
        continue;
      }
      if (label >= 0 && row.isNumber(bytes, cell)) {
        numbers = true;
      } else if (label < 0 && (quotesAllText || !row.quoted[cell]) && isLabel(row, bytes, cell)) {
        label = cell;
      } else {
        return -1;
      }
    }
    return numbers ? label : -1;
  }

  private static boolean isLabel(CsvTokenizer row, byte[] bytes, int cell) {
    int from = row.starts[cell];
    int to = row.ends[cell];
    while (from < to && bytes[from] == ' ') {
      from++;
    }
    if (to - from < 2
        || to - from > LONGEST_LABEL
        || !STARTS.get(pair(bytes[from], bytes[from + 1]))) {
      return false;
    }
    String text = new String(bytes, from, to - from, UTF_8).trim().toLowerCase(Locale.ROOT);
    return LABELS.contains(text.endsWith(":") ? text.substring(0, text.length() - 1).trim() : text);
  }

  private static int pair(int first, int second) {
    return (first & 0x1F) << 5 | (second & 0x1F);
  }

  /**
   * Whether a line may stand below the totals: it is empty, or a note such as "Printed on Monday".
   */
  static boolean mayFollow(byte[] bytes, int from, int to, byte separator, boolean quotesAllText) {
    int end = to;
    while (end > from && isPadding(bytes[end - 1], separator, quotesAllText)) {
      end--;
    }
    boolean quoted = false;
    boolean hasSpace = false;
    for (int i = from; i < end; i++) {
      quoted ^= bytes[i] == '"';
      hasSpace |= bytes[i] == ' ';
      if (bytes[i] == separator && !quoted) {
        return false;
      }
    }
    return end == from || hasSpace;
  }

  private static boolean isPadding(byte b, byte separator, boolean quotesAllText) {
    return b == '\n'
        || b == '\r'
        || b == separator
        || b == ' '
        || b == '\t'
        || (b == '"' && quotesAllText);
  }

  /** Quotes the label of an output's last row, if a reader would take that row for totals. */
  static void markAsRow(RowBuffer rows, byte separator) {
    CsvTokenizer row = new CsvTokenizer(new RowSpec(RowFormat.CSV, Object[].class));
    row.separator = separator;
    if (rows.keptRow < rows.length
        && row.tokenize(rows.array, rows.keptRow, rows.length, true) == rows.length) {
      int label = labelIn(row, rows.array, false);
      if (label >= 0) {
        rows.insert(row.ends[label], (byte) '"');
        rows.insert(row.starts[label], (byte) '"');
      }
    }
  }
}
