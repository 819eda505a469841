package dev.annoop.runtime.internal.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.annoop.runtime.internal.format.text.TextFile;
import dev.annoop.runtime.internal.input.text.LineScanner;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.RowReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.apache.commons.io.output.NullOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON. A file with an object on each line can be cut, and a bad line is a bad record. Any
 * other file is one stream of objects and arrays of them, which its first chunk reads to the end.
 */
public final class JsonReader implements RowReader {
  private static final int HEAD = 64 * 1024;

  private final TextFile file;
  private final JsonValues values;
  private final LineScanner lines;
  private final byte[] head = new byte[HEAD];

  private @Nullable Piece piece;
  private @Nullable JsonParser parser;
  private boolean byLine;

  /** Whether the parser is at the end of a line's row, and so can go on with the next line. */
  private boolean atLineEnd;

  private final LineFeeder feeder = new LineFeeder();
  private long line;

  public JsonReader(RowBuilder row, TextFile file, Heap heap) {
    this.file = file;
    this.values = new JsonValues(row, file);
    this.lines = new LineScanner(new byte[0], file.longestRow, heap);
  }

  public JsonReader open(Piece chunk) throws IOException {
    piece = chunk;
    parser = null;
    atLineEnd = false;
    line = 0;
    if (!chunk.continues()) {
      InputStream rest = file.fromStart(chunk);
      int length = Streams.fill(rest, head, 0);
      InputStream all =
          new SequenceInputStream(
              new ByteArrayInputStream(head, 0, length),
              length < HEAD ? new ByteArrayInputStream(head, 0, 0) : rest);
      byLine = hasObjectsOnLines(head, 0, length);
      values.startFile();
      if (byLine && !chunk.isWholeFile()) {
        learnKeys(length);
        values.sharesFile = chunk.sample == null;
      }
      if (byLine) {
        lines.reset(all, file.offset);
      } else if (chunk.start == 0) {
        parser = values.parser(all);
      }
    }
    if (byLine && chunk.start > 0) {
      lines.reset(file.lines(chunk), file.offset);
    }
    return this;
  }

  /** Reads the file's first lines, so that all of its chunks map keys to fields alike. */
  private void learnKeys(int length) throws IOException {
    lines.reset(new ByteArrayInputStream(head, 0, length), 0);
    while (lines.next()) {
      try (JsonParser json = values.parser(lines.buffer, lines.start, lines.length)) {
        json.nextToken();
        values.row(json);
      } catch (JsonProcessingException | MalformedRecord e) {
        // The chunk that owns the line reports it.
      }
    }
  }

  /**
   * Judges a file by its first bytes. Goes by the majority: some lines may be bad, or small
   * pretty-printed objects.
   */
  public static boolean hasObjectsOnLines(byte[] head, int from, int to) {
    boolean whole = to - from < HEAD;
    int length = whole ? to : from + HEAD;
    int balance = 0;
    int start = from;
    for (int i = from, seen = 0; seen < 100 && (i < length || (i == length && whole)); i++) {
      if (i == length || head[i] == '\n' || head[i] == '\r') {
        String text = new String(head, start, i - start, ISO_8859_1).trim();
        start = i + 1;
        if (!text.isEmpty()) {
          if (seen++ == 0 && text.startsWith("[")) {
            return false;
          }
          if (text.startsWith("{") && text.endsWith("}")) {
            balance++;
          } else if (text.matches("(?s)[{\\]}],?|\".*")) {
            balance -= 2;
          }
        }
      }
    }
    return balance > 0;
  }

  @Override
  public @Nullable Object next() throws IOException {
    while ((parser != null && !atLineEnd) || (byLine && nextLine())) {
      JsonParser json = requireNonNull(parser);
      try {
        JsonToken token = json.nextToken();
        if (token == null) {
          close();
        } else if (byLine
            || (token != JsonToken.END_ARRAY
                && !(token == JsonToken.START_ARRAY
                    && json.getParsingContext().getParent().inRoot()))) {
          line = byLine ? line : json.currentTokenLocation().getLineNr();
          RowBuilder row = values.row(json);
          atLineEnd = byLine && feeder.isSpent(json);
          return row.build();
        }
      } catch (JsonProcessingException e) {
        close();
        String reason =
            "it is not valid JSON: "
                + e.getOriginalMessage()
                    .replaceFirst("(?s) \\((start marker|for \\w+ starting) at .*|, from `.*`", "");
        long at = e.getLocation() == null ? line : e.getLocation().getLineNr();
        throw byLine ? new MalformedRecord(reason) : new IOException("line " + at + ": " + reason);
      }
    }
    return null;
  }

  private boolean nextLine() throws IOException {
    Piece chunk = requireNonNull(piece);
    // The first chunk's stream has no end of its own.
    if (!lines.next()
        || (!chunk.isWholeFile()
            && chunk.start == 0
            && line > 0
            && lines.offset() > chunk.length)) {
      return false;
    }
    line++;
    if (!lines.ascii) {
      try {
        file.encoding.checkUtf8(lines.buffer, lines.start, lines.length, lines.offset());
      } catch (IOException e) {
        throw new MalformedRecord(String.valueOf(e.getMessage()));
      }
    }
    feeder.given = 0;
    parser = parser == null ? values.parser(feeder) : parser;
    atLineEnd = false;
    return true;
  }

  /** Gives the current line, and then ends. A parser for each line would cost more than its row. */
  private final class LineFeeder extends InputStream {
    int given;

    @Override
    public int read() {
      return given < lines.length ? lines.buffer[lines.start + given++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int from, int wanted) {
      int count = Math.min(wanted, lines.length - given);
      System.arraycopy(lines.buffer, lines.start + given, target, from, count);
      given += count;
      return count == 0 && wanted > 0 ? -1 : count;
    }

    /** Whether the parser has read all of the line. If not, this gives it the rest again. */
    boolean isSpent(JsonParser json) throws IOException {

      int unread = json.releaseBuffered(NullOutputStream.INSTANCE);
      given -= unread;
      return given == lines.length;
    }
  }

  @Override
  public String position() {
    return requireNonNull(piece).start == 0 ? "line " + line : "byte offset " + lines.offset();
  }

  @Override
  public String exactPosition() throws IOException {
    Piece chunk = requireNonNull(piece);
    return chunk.start == 0 || chunk.sample != null
        ? position()
        : "line " + file.lineAt(chunk, lines.offset());
  }

  @Override
  public void close() throws IOException {
    if (parser != null) {
      parser.close();
      parser = null;
    }
  }
}
