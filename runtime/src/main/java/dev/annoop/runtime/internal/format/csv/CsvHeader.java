package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.read.ColumnResolver;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** A file's separator and column order, and where its rows begin. */
public final class CsvHeader {
  private static final int MOST_LINES = 100;
  private static final int LINES_BELOW_A_TITLE = 20;
  private static final String SEPARATORS = ",;\t|";

  final byte separator;

  /** For each column, the field that takes it, or -1. */
  final int[] fields;

  /** How many cells a row may have. */
  final int leastCells;

  final int mostCells;

  /** Whether the header shows that each separator has a space after it, and before it. */
  boolean spaceAfter;

  boolean spaceBefore;

  /** The header as it stands in the file, without its line end, and where it starts. */
  byte[] line = {};

  int start;

  /** Whether it shows that the file's writer quotes all text. */
  boolean quotesAllText;

  /** The names in it, and those that fields match, which no column lacks. */
  List<String> written = Collections.emptyList();

  List<String> names = Collections.emptyList();

  /** The names in it, as they are matched. */
  List<String> keys = Collections.emptyList();

  /** The bytes and the lines before the first row. */
  int length;

  int lines;
  int linesAbove;

  private CsvHeader(char separator, int[] fields, int leastCells, int mostCells) {
    this.separator = (byte) separator;
    this.fields = fields;

    this.leastCells = leastCells;
    this.mostCells = mostCells;
  }

  /** Without a header, nothing could show that a file has a column for what its folders give. */
  static CsvHeader byPosition(RowSpec spec, RowBuilder rows) {
    int[] fields =
        IntStream.range(0, rows.converters.length)
            .filter(field -> !rows.isInFolders(field))
            .toArray();
    int needed = fields.length;
    while (needed > 1 && rows.mayLack(fields[needed - 1])) {
      needed--;
    }
    // More cells may be those that the folders were taken to give. A schema with no class stands
    // for all that the file holds.
    boolean bounded =
        fields.length < rows.converters.length || rows.row.javaClass == Object[].class;
    return new CsvHeader(
        spec.cellDelimiter().charAt(0),
        fields,
        needed,
        bounded ? fields.length : Integer.MAX_VALUE);
  }

  /** Those that a file may have, the likeliest first. */
  static String separators(RowSpec spec) {
    return spec.delimiter.isEmpty() && spec.dialect == null
        ? spec.cellDelimiter() + SEPARATORS.replace(spec.cellDelimiter(), "")
        : spec.cellDelimiter();
  }

  /** Looks in a file's first bytes. Returns null if it needs more of them. */
  static @Nullable CsvHeader find(
      byte[] bytes, int limit, boolean last, RowSpec spec, RowBuilder row) throws IOException {
    String separators = separators(spec);
    int mostLines = spec.dialect == null ? MOST_LINES : 1;
    CsvTokenizer tokenizer = new CsvTokenizer(spec);
    tokenizer.mostKept = CsvNames.MOST_COLUMNS;
    Candidate nearest = null;
    int start = 0;
    for (int line = 0, tried = 0; tried < mostLines && (start < limit || !last); line++) {
      Candidate best = null;
      for (int i = 0; i < separators.length(); i++) {
        tokenizer.separator = (byte) separators.charAt(i);
        int end = tokenizer.tokenize(bytes, start, limit, last);
        if (end == CsvTokenizer.INCOMPLETE && !last) {
          return null;
        }
        if (end != CsvTokenizer.INCOMPLETE) {
          Candidate candidate = new Candidate(tokenizer, bytes, row, start, end);
          best = candidate.beats(best) ? candidate : best;
        }
      }
      if (best != null
          && best.match.missing.isEmpty()
          && (best.matchesAny(tried == 0)
              || (row.row.fields.size() == 1
                  && row.row.restField() == 0
                  && best.cells.named > 0))) {
        if (nearest != null && nearest.hasMoreThan(best)) {
          throw FatalException.of(
              "its header is on several lines, as pandas writes it for several levels of columns."
                  + " Make them one.");
        }
        boolean mayBeTitle = spec.dialect == null && best.matched() == 1;
        return mayBeTitle && !checkNoneBelow(best, bytes, limit, last, tokenizer, separators, row)
            ? null
            : best.header(bytes, line, spec.dialect == null);
      }
      if (best == null || best.cells.named > 0 || spec.dialect != null) {
        tried++;
        nearest = best != null && best.beats(nearest) ? best : nearest;
      }
      // By line and not by row, since a title may have a lone quote.
      start = nextLine(bytes, start, limit);
    }
    if (nearest == null && new String(bytes, 0, limit, ISO_8859_1).indexOf('"') < 0) {
      CsvHeader blank = byPosition(spec, row);
      blank.length = limit;
      return blank;
    }
    throw new IOException(
        (spec.dialect == null
                ? "none of its first " + MOST_LINES + " lines is a header"
                : "its first line, cut at " + Escapes.show(separators) + ", is no header")
            + " with the row's columns."
            + (nearest == null ? "" : nearest.explainMissing())
            + " If it has no header, set header = false.");
  }

  /**
   * A title such as "Name,Jane" passes for a header if the row needs no other column. Returns false
   * if it needs more bytes to tell.
   */
  private static boolean checkNoneBelow(
      Candidate header,
      byte[] bytes,
      int limit,
      boolean last,
      CsvTokenizer tokenizer,
      String separators,
      RowBuilder row)
      throws FatalException {
    boolean mayHaveMore = row.row.fields.size() > 1;
    String tried = mayHaveMore ? separators : String.valueOf(header.separator);
    boolean isBelowGap = false;
    for (int line = 0, start = header.end, end; line < LINES_BELOW_A_TITLE; line++, start = end) {
      end = nextLine(bytes, start, limit);
      if (end == limit && !last) {
        return false;
      }
      for (int i = 0; start < end && i < tried.length(); i++) {
        tokenizer.separator = (byte) tried.charAt(i);
        try {
          if (tokenizer.tokenize(bytes, start, end, true) == CsvTokenizer.INCOMPLETE) {
            continue;
          }
          // A row may hold its column's name, but then it stands in line with the others.
          boolean isApart =
              tried.charAt(i) == header.separator
                  && (isBelowGap || tokenizer.cells != header.names.size());
          if ((mayHaveMore || isApart)
              && new Candidate(tokenizer, bytes, row, start, end).rivals(header, isApart)) {
            throw FatalException.of(
                "a line that has one of the row's columns stands above another that has some, so"
                    + " either could be its header. Remove what is above the header, or state the"
                    + " dialect.");
          }
        } catch (MalformedRecord e) {
          // It is reported as a bad record in its turn.
        }
      }
      isBelowGap =
          IntStream.range(start, end)
              .allMatch(i -> bytes[i] == header.separator || Character.isWhitespace(bytes[i]));
    }
    return true;
  }

  public static int nextLine(byte[] bytes, int from, int limit) {
    int i = from;
    while (i < limit && bytes[i] != '\n' && bytes[i] != '\r') {
      i++;
    }
    return Math.min(
        limit, i + 1 < limit && bytes[i] == '\r' && bytes[i + 1] == '\n' ? i + 2 : i + 1);
  }

  static int withoutLineEnd(byte[] bytes, int from, int to) {
    int end = to;
    while (end > from && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r')) {
      end--;
    }
    return end;
  }

  /** Where a line starts, past the byte order mark that a joined file may have left there. */
  static int withoutMark(byte[] bytes, int from, int to) {
    return to - from > 3
            && bytes[from] == (byte) 0xEF
            && bytes[from + 1] == (byte) 0xBB
            && bytes[from + 2] == (byte) 0xBF
        ? from + 3
        : from;
  }

  boolean isRepeatedIn(byte[] bytes, int from, int to) {
    int first = withoutMark(bytes, from, to);
    return line.length > 0
        && WritableComparator.compareBytes(
                bytes, first, withoutLineEnd(bytes, first, to) - first, line, 0, line.length)
            == 0;
  }

  boolean allows(int cells) {
    return cells >= leastCells && cells <= mostCells;
  }

  /** Sets a tokenizer to cut this file's rows. */
  void prepare(CsvTokenizer tokenizer) {
    tokenizer.separator = separator;
    tokenizer.spaceAfter = spaceAfter;
    tokenizer.spaceBefore = spaceBefore;
    tokenizer.mostKept = fields.length;
  }

  /** One line, cut at one separator. */
  private static final class Candidate {
    final ColumnResolver match;
    final CsvNames cells;
    final List<String> names;
    final char separator;
    final int start;
    final int end;
    final int lines;

    Candidate(CsvTokenizer tokenizer, byte[] bytes, RowBuilder row, int start, int end)
        throws MalformedRecord {
      this.cells = new CsvNames(tokenizer, bytes);
      this.names = cells.forFields();
      this.match = new ColumnResolver(row, names);
      this.separator = (char) tokenizer.separator;
      this.start = start;
      this.end = end;
      this.lines = tokenizer.breaks + 1;
    }

    /** Below the first line, an empty cell alone makes no header, since any row may have one. */
    boolean matchesAny(boolean isFirst) {
      IntPredicate isMatched = cell -> match.fields[cell] >= 0;
      boolean onlyUnnamed =
          IntStream.range(0, names.size()).anyMatch(isMatched)
              && IntStream.range(0, names.size())
                  .filter(isMatched)
                  .allMatch(cell -> cells.written.get(cell).isEmpty());
      return match.matchesAny() && (isFirst || !onlyUnnamed);
    }

    boolean beats(@Nullable Candidate other) {
      return other == null
          || matched() > other.matched()
          || (matched() == other.matched() && match.fields.length > other.match.fields.length);
    }

    boolean rivals(Candidate header, boolean isApart) {
      return matched() > 1
          || (isApart && matched() == 1 && matchesAny(false) && !names.equals(header.names));
    }

    /** Whether it is as wide as a later line, and has a field's name where that line has none. */
    boolean hasMoreThan(Candidate later) {
      return separator == later.separator
          && names.size() == later.names.size()
          && IntStream.range(0, names.size())
              .anyMatch(
                  cell ->
                      match.fields[cell] >= 0
                          && !cells.written.get(cell).isEmpty()
                          && later.match.fields[cell] < 0
                          && IntStream.of(later.match.fields)
                              .noneMatch(field -> field == match.fields[cell]));
    }

    String explainMissing() {
      if (match.missing.isEmpty()) {
        return "";
      }
      return match.matchesAny()
          ? " One line comes close, but " + match.explainMissing()
          : " No line has any of " + String.join(", ", match.missing) + ".";
    }

    private long matched() {
      return Arrays.stream(match.fields).filter(field -> field >= 0).count() - match.missing.size();
    }

    CsvHeader header(byte[] bytes, int linesBefore, boolean lenient) throws IOException {
      CsvHeader header =
          new CsvHeader(
              separator,
              match.checked().fields,
              lenient ? cells.named : match.fields.length,
              match.fields.length);
      header.spaceAfter = lenient && cells.spaceAfter;
      header.spaceBefore = lenient && cells.spaceBefore;
      header.quotesAllText = cells.quotesAllText;
      header.line = Arrays.copyOfRange(bytes, start, withoutLineEnd(bytes, start, end));
      header.start = start;
      header.written = cells.written;
      header.names = names;
      header.keys = cells.written.stream().map(RowRules::matchKey).sorted().collect(toList());
      header.linesAbove = linesBefore;
      header.length = end;
      header.lines = linesBefore + lines;
      return header;
    }
  }
}
