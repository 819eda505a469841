package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.annoop.Dialect;
import dev.annoop.runtime.internal.format.text.TextFile;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.format.JsonText;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.Numbers;
import dev.annoop.runtime.internal.spi.row.PlainText;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.rows.FieldReader;
import dev.annoop.runtime.rows.RowCodec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads CSV and TSV. One instance, and one buffer, serves all of a task's pieces. */
public final class CsvReader implements RowReader {
  private static final long SAMPLE_SCAN_LIMIT = 16 * 1024;
  private static final byte[] HIVES_NULL = {'\\', 'N'};

  private final RowSpec spec;
  private final RowBuilder rows;
  private final TextFile file;
  private final CsvTokenizer tokenizer;

  /** Null where a dialect is stated. */
  private final @Nullable CsvGuesses guesses;

  /** Null where neither a dialect nor a marker is stated. */
  private final byte @Nullable [] nullMarker;

  private byte[] buffer = new byte[64 * 1024];
  private InputStream in = new ByteArrayInputStream(buffer);
  private int next;
  private int limit;
  private boolean ended;

  /** The file offset of the buffer's first byte. */
  private long base;

  private @Nullable Piece piece;
  private CsvHeader header;
  private long firstRow;
  private long end;
  private long rowStart;

  /** The line numbers of this row and of the next, or 0 if they are unknown. */
  private long line;

  private long nextLine;

  private long ignoredLines;
  private FieldReader[] readers = {};

  public CsvReader(RowSpec spec, RowBuilder rows, TextFile file) {
    this.spec = spec;
    this.rows = rows;
    rows.fillsRest = spec.header;
    this.file = file;

    this.header = CsvHeader.byPosition(spec, rows);
    this.tokenizer = new CsvTokenizer(spec);
    this.guesses = spec.dialect == null ? new CsvGuesses(tokenizer, rows.row, spec) : null;
    this.nullMarker =
        spec.dialect == null && spec.nulls == null ? null : spec.nullMarker().getBytes(UTF_8);
  }

  public CsvReader open(Piece chunk) throws IOException {
    if (!chunk.continues()) {
      reset(file.fromStart(chunk));
      header = spec.header ? findHeader() : CsvHeader.byPosition(spec, rows);
      header.prepare(tokenizer);
      readers = rows.readers();
      for (int cell = 0; cell < header.fields.length; cell++) {
        int field = header.fields[cell];
        if (field >= 0) {
          readers[field] = new Cell(cell, rows.converters[field]);
        }
      }
      int rest = rows.row.restField();
      if (rest >= 0 && spec.header) {
        readers[rest] = new OtherCells(rest);
      }
      if (guesses != null) {
        guesses.checkTitle(header, buffer);
      }
      firstRow = base + header.length;
      next = header.length;
    }
    piece = chunk;
    nextLine = chunk.start == 0 ? header.lines + 1 : 0;
    ignoredLines = chunk.start == 0 ? header.linesAbove : 0;
    end = Long.MAX_VALUE;
    if (!chunk.isWholeFile()) {
      long cut = chunk.start + chunk.length;
      if (cut != chunk.fileLength) {
        end = chunk.sample != null ? cut + 1 : boundary(chunk, cut);
      }
      reset(file.from(chunk, chunk.start == 0 ? firstRow : boundary(chunk, chunk.start)));
    }
    return this;
  }

  private long boundary(Piece chunk, long cut) throws IOException {
    if (cut < firstRow) {
      return firstRow;
    }
    long scanLimit = chunk.sample != null ? SAMPLE_SCAN_LIMIT : Long.MAX_VALUE;
    return Math.min(
        chunk.fileLength,
        CsvBoundary.after(file.from(chunk, cut), cut, spec, header, file.longestRow, scanLimit));
  }

  private CsvHeader findHeader() throws IOException {
    while (true) {
      // Twice as much each time, since each search starts over.
      for (int wanted = 2 * limit + 1; limit < wanted && !ended && limit <= file.longestRow; ) {
        fill();
      }
      CsvHeader found = CsvHeader.find(buffer, limit, ended || limit > file.longestRow, spec, rows);
      if (found != null) {
        return found;
      }
    }
  }

  private void reset(InputStream stream) {
    in = stream;
    base = file.offset;
    next = limit = 0;
    ended = false;
  }

  private void fill() throws IOException {
    if (limit == buffer.length) {
      byte[] target =
          next > limit / 2
              ? buffer
              : new byte[(int) Math.min(2L * limit, Math.max(limit, file.longestRow + 4L))];
      System.arraycopy(buffer, next, target, 0, limit - next);
      buffer = target;
      base += next;
      limit -= next;
      next = 0;
    }
    // Doubles the row's buffered bytes, so that a long row is not scanned often.
    int wanted = (int) Math.min(buffer.length, 2L * limit - next + 1);
    while (limit < wanted && !ended) {
      int count = in.read(buffer, limit, buffer.length - limit);
      ended = count < 0;
      limit += Math.max(0, count);
    }
  }

  @Override
  public @Nullable Object next() throws IOException {
    while (tokenizeRow()) {
      if (tokenizer.malformed) {
        String reason =
            "a closing quote has text after it. Inside quotes, a quote must "
                + (spec.dialect == Dialect.SPARK ? "follow a backslash" : "be doubled")
                + adviceOnQuotes(next);
        // It may have swallowed good rows, so it is no single bad record.
        throw tokenizer.swallowsLines()
            ? new IOException(exactPosition() + ": a quote is not closed, or " + reason)
            : new MalformedRecord(reason);
      }
      try {
        if (guesses == null) {
          return buildRow();
        }
        if (isRow(guesses)) {
          Object row = buildRow();
          checkNotTotals();
          return row;
        }
      } catch (FatalException ambiguity) {
        throw new FatalException(exactPosition() + ": " + ambiguity.getMessage());
      }
      ignoredLines++;
    }
    return null;
  }

  private boolean isRow(CsvGuesses guessing) throws IOException {
    int from = (int) (rowStart - base);
    if (guessing.isEmptyRow(header, buffer, from, next)
        || guessing.repeatsHeader(header, buffer, from, next)) {
      return false;
    }
    // A sample's window may start inside quotes.
    if (requireNonNull(piece).sample == null) {
      guessing.checkQuotedLines(header, buffer, from, next);
    }
    return true;
  }

  /** Refuses a line of totals that has rows above it, and none below before a further header. */
  private void checkNotTotals() throws IOException {
    if (rowStart == firstRow
        || requireNonNull(piece).sample != null
        || CsvTotals.labelIn(tokenizer, buffer, header.quotesAllText) < 0) {
      return;
    }
    // Looking ahead may drop the row from the buffer.
    byte[] row = Arrays.copyOfRange(buffer, (int) (rowStart - base), next);
    if (hasRowsBelow()) {
      return;
    }
    String text = new String(row, 0, CsvHeader.withoutLineEnd(row, 0, row.length), UTF_8);
    throw FatalException.of(
        "the last line, %s, looks like the totals of the rows above it. Remove it, and any like it"
            + " further up. %s if it is a row, such as Dialect.RFC4180.",
        Escapes.show(text), CsvGuesses.NAME_A_DIALECT);
  }

  private boolean hasRowsBelow() throws IOException {
    for (int ahead = 0; ; ) {
      int from = next + ahead;
      int to = CsvHeader.nextLine(buffer, from, limit);
      if (to == limit && !ended && limit - next <= file.longestRow) {
        fill();
      } else if (from == limit || header.isRepeatedIn(buffer, from, to)) {
        return false;
      } else if (CsvTotals.mayFollow(buffer, from, to, header.separator, header.quotesAllText)) {
        ahead = to - next;
      } else {
        return true;
      }
    }
  }

  private String adviceOnQuotes(int to) {
    return guesses == null ? "" : guesses.adviceOnQuotes(buffer, (int) (rowStart - base), to);
  }

  @Override
  public long ignoredLines() {
    return ignoredLines;
  }

  private boolean tokenizeRow() throws IOException {
    rowStart = base + next;
    // Overshooting the end means malformed input, so read on to report it.
    if (rowStart == end || (rowStart > end && requireNonNull(piece).sample != null)) {
      return false;
    }
    line = nextLine;
    while (next < limit || !ended) {
      int after = tokenizer.tokenize(buffer, next, limit, ended);
      if ((after == CsvTokenizer.INCOMPLETE ? limit : after) - next > file.longestRow) {
        // The first is damage, which may be skipped with its file. The second is a limit.
        throw tokenizer.open
            ? new IOException(
                exactPosition()
                    + ": a quote is not closed within "
                    + file.limit()
                    + adviceOnQuotes(limit))
            : new FatalException(exactPosition() + ": the row is longer than " + file.limit());
      }
      if (after != CsvTokenizer.INCOMPLETE) {
        next = after;
        nextLine += line == 0 ? 0 : 1 + tokenizer.breaks;
        return true;
      }
      if (ended) {
        throw new IOException(exactPosition() + ": a quote is not closed" + adviceOnQuotes(limit));
      }
      fill();
    }
    return false;
  }

  private String expectedCells() {
    boolean tooMany = tokenizer.cells > header.mostCells;
    if (spec.header) {
      return "the header has "
          + header.leastCells
          + (tooMany ? ". A cell that holds the separator must be in quotes" : "");
    }
    if (tooMany && rows.row.javaClass == Object[].class) {
      return "the first rows have at most " + header.mostCells;
    }
    return "the row type needs "
        + header.leastCells
        + (tooMany ? ", since the file's column=value folders give its other fields" : "");
  }

  private Object buildRow() throws IOException {
    if (!header.allows(tokenizer.cells)) {
      throw new MalformedRecord(
          "the row has " + Sizes.count(tokenizer.cells, "cell") + ", but " + expectedCells());
    }
    return rows.build(readers);
  }

  /** One column, which is converted only when the row's codec asks for it. */
  private final class Cell extends FieldReader {
    private final int cell;
    private final Converter converter;

    Cell(int cell, Converter converter) {
      this.cell = cell;
      this.converter = converter;
    }

    private boolean hasValue() {
      return cell < tokenizer.cells
          && (nullMarker == null || !tokenizer.isBare(buffer, cell, nullMarker));
    }

    @Override
    public @Nullable Object read() throws IOException {
      if (!hasValue()) {
        return cell < tokenizer.cells ? converter.fit(null) : converter.read();
      }
      Object plain =
          converter.type.kind == Kind.STRING
              ? null
              : PlainText.parse(
                  converter.type, buffer, tokenizer.starts[cell], tokenizer.ends[cell]);
      return plain != null ? plain : converter.fit(text(cell, converter.type));
    }

    @Override
    public long readLong() throws IOException {
      long number =
          hasValue()
              ? PlainText.whole(buffer, tokenizer.starts[cell], tokenizer.ends[cell])
              : PlainText.NONE;
      return number != PlainText.NONE && converter.holds(number) ? number : super.readLong();
    }
  }

  /**
   * The cells that no field takes, as an object. The field's own column gives its members, so that
   * what was written reads back.
   */
  private final class OtherCells extends FieldReader {
    private final int field;
    private final Converter text =
        new Converter(DataType.ofFields(RowCodec.field("rest", String.class)).fields.get(0));

    OtherCells(int field) {
      this.field = field;
    }

    @Override
    public Object read() throws IOException {
      JsonText rest = new JsonText();
      for (int cell = 0; cell < Math.min(tokenizer.cells, header.fields.length); cell++) {
        boolean own = header.fields[cell] == field;
        if (own || header.fields[cell] < 0) {
          add(cell, (String) new Cell(cell, text).read(), own, rest);
        }
      }
      return rest.end();
    }

    private void add(int cell, @Nullable String value, boolean own, JsonText rest)
        throws IOException {
      if (own && value != null && value.startsWith("{")) {
        rest.addAll(value);
      } else if ((!own && !header.written.get(cell).isEmpty())
          || (value != null && !value.isEmpty())) {
        rest.add(header.names.get(cell), value);
      }
    }
  }

  private @Nullable Object text(int cell, DataType type) throws IOException {
    if (nullMarker == null && tokenizer.isBare(buffer, cell, HIVES_NULL)) {
      throw new FatalException(
          "the cell \\N could be text or null. State the file's dialect, such as Dialect.HIVE or"
              + " Dialect.COPY, or nulls = \"\\\\N\". In Dialect.RFC4180 it is text.");
    }
    Kind kind = type.kind;
    int from = tokenizer.starts[cell];
    int to = tokenizer.ends[cell];

    String text = tokenizer.text(buffer, cell);
    if (!tokenizer.ascii && text.indexOf('\uFFFD') >= 0) {
      try {
        file.encoding.checkUtf8(buffer, from, to - from, base + from);
      } catch (IOException e) {
        return new Converter.Fault(String.valueOf(e.getMessage()));
      }
    }
    boolean empty = (kind == Kind.CHAR || guesses == null) ? text.isEmpty() : text.trim().isEmpty();
    if (type.column.decimalComma() && !empty) {
      return Numbers.fromDecimalComma(text.trim());
    }
    return !empty
            || kind == Kind.STRING
            || (kind == Kind.BYTES && (tokenizer.quoted[cell] || !spec.nullMarker().isEmpty()))
        ? text
        : null;
  }

  @Override
  public String position() {
    return line > 0 ? "line " + line : "byte offset " + rowStart;
  }

  @Override
  public String exactPosition() throws IOException {
    return line > 0 || requireNonNull(piece).sample != null
        ? position()
        : "line " + file.lineAt(requireNonNull(piece), rowStart);
  }
}
