package dev.annoop.runtime.internal.format;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.model.RowSpec;
import dev.annoop.runtime.internal.source.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the separator and the columns of a delimited file from its first rows, where no row type
 * says what to look for.
 */
final class CsvColumns {
  private static final int MOST_BYTES = 256 * 1024;
  private static final int MOST_ROWS = 200;

  private final char separator;
  private final List<List<String>> rows = new ArrayList<>();

  /** The commonest number of cells in a row, and how many rows have it. */
  private int width;

  private int agreeing;

  private CsvColumns(char separator, byte[] bytes, int length, RowSpec spec) throws IOException {
    this.separator = separator;
    CsvTokenizer tokenizer = new CsvTokenizer(spec);
    tokenizer.separator = (byte) separator;
    Map<Integer, Integer> widths = new HashMap<>();
    for (int start = 0, end; start < length && rows.size() < MOST_ROWS; start = end) {
      end = tokenizer.tokenize(bytes, start, length, length < MOST_BYTES);
      List<String> cells = new ArrayList<>();
      if (end == CsvTokenizer.INCOMPLETE) {
        end = CsvHeader.nextLine(bytes, start, length);
        continue;
      }
      for (int cell = 0; cell < tokenizer.cells; cell++) {
        cells.add(CsvHeader.nameOf(tokenizer.text(bytes, cell), tokenizer.quoted[cell]));
      }
      if (filled(cells) > 0) {
        rows.add(cells);
        int count = widths.merge(cells.size(), 1, Integer::sum);
        if (count >= agreeing) {
          agreeing = count;
          width = cells.size();
        }
      }
    }
  }

  private static long filled(List<String> cells) {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  /** Sets the delimiter that it finds. Without a header, the columns are numbered. */
  static List<String> in(InputStream file, RowSpec spec) throws IOException {
    byte[] bytes = new byte[MOST_BYTES];
    int length = Streams.fill(file, bytes, 0);
    CsvColumns best = null;
    for (char separator : CsvHeader.separators(spec).toCharArray()) {
      CsvColumns cut = new CsvColumns(separator, bytes, length, spec);
      best = best == null || cut.score() > best.score() ? cut : best;
    }
    spec.delimiter = String.valueOf(requireNonNull(best).separator);
    if (!spec.header) {
      return IntStream.rangeClosed(1, best.rows.stream().mapToInt(List::size).max().orElse(0))
          .mapToObj(number -> "column" + number)
          .collect(toList());
    }
    int width = best.width;
    // A title may be padded with separators, but fills fewer than half of the cells.
    return best.rows.stream()
        .filter(
            cells -> spec.dialect != null || (cells.size() == width && 2 * filled(cells) > width))
        .findFirst()
        .orElse(best.rows.isEmpty() ? Collections.emptyList() : best.rows.get(0));
  }

  private long score() {
    return width < 2 ? 0 : (long) agreeing * MOST_BYTES + width;
  }
}
