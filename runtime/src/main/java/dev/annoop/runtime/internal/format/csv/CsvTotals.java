package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.text.RowBuffer;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.util.regex.Pattern;

/**
 * Knows the line of totals that ends many exports, such as {@code Total,,12}. Read as a row, it
 * would double every sum.
 */
final class CsvTotals {
  private static final int LONGEST_LABEL = 32;
  private static final Pattern LABEL =
      Pattern.compile(
          "(?iu)\\s*((grand |sub-?)?totals?|sum|summe|gesamt(summe|ergebnis)?|(eind)?totaal"
              + "|totale( complessivo)?|total (general|geral|g\u00e9n\u00e9ral))\\s*:?\\s*");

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
    int length = row.ends[cell] - row.starts[cell];
    return length <= LONGEST_LABEL
        && LABEL.matcher(new String(bytes, row.starts[cell], length, UTF_8)).matches();
  }

  /** Whether a byte may stand in the empty rows below the totals. */
  static boolean isPadding(byte b, byte separator, boolean quotesAllText) {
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
