package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.rows.RowCodec;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the separator and the header of a delimited file from its first rows, where no row type
 * says what to look for.
 */
public final class CsvColumns {
  public static final int MOST_BYTES = 256 * 1024;
  private static final int MOST_ROWS = 200;

  /** A row that is not empty. */
  private static final class Line {
    int start;
    int end;
    int cells;
    int filled;

    /** How the tokenizer was set for it. */
    boolean spaceAfter;

    /** The indexes of its first and its last cell that is filled. */
    int first = -1;

    int last;
  }

  public final char separator;
  private final byte[] bytes;
  private final int from;
  private final RowSpec spec;
  private final CsvTokenizer tokenizer;
  private final List<Line> rows = new ArrayList<>();

  /** The commonest number of cells in a row, and how many rows have it. */
  private int width;

  private int agreeing;

  private CsvColumns(char separator, byte[] bytes, int from, int length, RowSpec spec) {
    this.separator = separator;
    this.bytes = bytes;
    this.from = from;
    this.spec = spec;
    tokenizer = new CsvTokenizer(spec);
    tokenizer.separator = (byte) separator;
    Map<Integer, Integer> widths = new HashMap<>();
    for (int start = from, end; start < length && rows.size() < MOST_ROWS; start = end) {
      end = tokenizer.tokenize(bytes, start, length, length < MOST_BYTES);
      // A title may have a lone quote.
      if (end == CsvTokenizer.INCOMPLETE || tokenizer.swallowsLines()) {
        end = CsvHeader.nextLine(bytes, start, length);
        continue;
      }
      Line row = measure(start, end);
      if (row.filled > 0) {
        // As in a job, a header with a space after each separator lets a quote follow one.
        tokenizer.spaceAfter |= spec.dialect == null && hasSpaceAfterSeparators();
        rows.add(row);
        int count = widths.merge(row.cells, 1, Integer::sum);
        if (count >= agreeing) {
          agreeing = count;
          width = row.cells;
        }
      }
    }
  }

  private boolean hasSpaceAfterSeparators() {
    int cell = 1;
    while (cell < tokenizer.cells
        && !tokenizer.quoted[cell]
        && tokenizer.starts[cell] < tokenizer.ends[cell]
        && bytes[tokenizer.starts[cell]] == ' ') {
      cell++;
    }
    return cell > 1 && cell == tokenizer.cells;
  }

  private Line measure(int start, int end) {
    Line row = new Line();
    row.start = start;
    row.end = end;
    row.cells = tokenizer.cells;
    row.spaceAfter = tokenizer.spaceAfter;
    for (int cell = 0; cell < row.cells; cell++) {
      if (!tokenizer.isBlank(bytes, cell)) {
        row.filled++;
        row.first = row.first < 0 ? cell : row.first;
        row.last = cell;
      }
    }
    return row;
  }

  /** Looks at a file's first bytes, which are all of it if they are fewer than the most. */
  public static CsvColumns of(byte[] bytes, int from, int length, RowSpec spec) {
    String text = new String(bytes, 0, length, ISO_8859_1);
    CsvColumns best = null;
    for (char separator : CsvHeader.separators(spec).toCharArray()) {
      if (best == null || text.indexOf(separator) >= 0) {
        CsvColumns cut = new CsvColumns(separator, bytes, from, length, spec);
        best = best == null || cut.score() > best.score() ? cut : best;
      }
    }
    return requireNonNull(best);
  }

  private long score() {
    return width < 2 ? 0 : (long) agreeing * MOST_BYTES + width;
  }

  /** Finds a file's delimiter and its columns. Without a header, those are numbered. */
  public static FileSchema schemaOf(InputStream file, RowSpec spec) throws IOException {
    byte[] bytes = new byte[MOST_BYTES];
    CsvColumns found = of(bytes, 0, Streams.fill(file, bytes, 0), spec);
    return FileSchema.ofText(
        found.names().stream()
            .map(column -> RowCodec.field(column, String.class).optional(!spec.header))
            .collect(toList()),
        String.valueOf(found.separator));
  }

  private List<String> names() throws MalformedRecord {
    if (!spec.header) {
      return IntStream.range(0, rows.stream().mapToInt(row -> row.cells).max().orElse(0))
          .mapToObj(CsvNames::numbered)
          .collect(toList());
    }
    if (rows.isEmpty()) {
      return Collections.emptyList();
    }
    // Separators at the end of every line make no columns.
    int used = rows.stream().skip(headerIndex()).mapToInt(row -> row.last + 1).max().orElse(0);
    List<String> names = header().forFields();
    return names.subList(0, Math.min(used, names.size()));
  }

  public boolean hasRows() {
    return !rows.isEmpty();
  }

  private int headerIndex() {
    for (int i = 0; spec.dialect == null && i < rows.size(); i++) {
      Line row = rows.get(i);
      // A title may be padded with separators, but fills fewer than half of the cells.
      boolean mostlyFilled = 2 * row.filled > width;
      boolean onlyIndexUnnamed = row.first + row.filled == width && row.first <= row.filled;
      if (row.cells == width && (mostlyFilled || onlyIndexUnnamed)) {
        return i;
      }
    }
    return 0;
  }

  private CsvTokenizer cut(int index) {
    Line row = rows.get(index);
    tokenizer.spaceAfter = row.spaceAfter;
    tokenizer.tokenize(bytes, row.start, row.end, true);
    return tokenizer;
  }

  public CsvNames header() throws MalformedRecord {
    Line row = rows.get(headerIndex());
    tokenizer.spaceAfter = false;
    tokenizer.tokenize(bytes, row.start, row.end, true);
    return new CsvNames(tokenizer, bytes);
  }

  /** Where the rows below the header begin. */
  public int headerEnd() {
    return rows.get(headerIndex()).end;
  }

  /**
   * Whether a job, which goes by the names of its fields, could well take another line for the
   * header.
   */
  public boolean isHeaderInDoubt() {
    if (spec.dialect != null) {
      return false;
    }
    int header = headerIndex();
    // What was taken for a title may be the header of rows with more cells.
    if (rows.get(header).start > from
        && (hasNumber(header)
            || rows.stream().limit(header).anyMatch(row -> row.filled > 1 && isNarrow(row)))) {
      return true;
    }
    // A line of names above rows with numbers is a header, below a title of as many cells.
    int below = header + 1;
    return below + 1 < rows.size()
        && !hasNumber(below)
        && rows.get(below).filled == width
        && IntStream.range(below + 1, rows.size()).allMatch(this::hasNumber);
  }

  /** Whether only a few cells keep the row from being as wide as most. */
  private boolean isNarrow(Line row) {
    return row.cells < width && 2 * row.filled > width;
  }

  private boolean hasNumber(int index) {
    CsvTokenizer row = cut(index);
    int cell = 0;
    while (cell < row.cells && !row.isNumber(bytes, cell)) {
      cell++;
    }
    return cell < row.cells;
  }
}
