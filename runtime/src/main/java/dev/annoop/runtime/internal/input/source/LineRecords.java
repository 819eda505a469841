package dev.annoop.runtime.internal.input.source;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.text.LineScanner;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.input.text.Utf8Transcoder;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Reads lines with the keys and values that Hadoop's text formats give, decoded strictly. */
final class LineRecords implements PieceReader {
  private static final int OPENING = 64;

  private final LineDecoder input;
  private final PieceBytes bytes;
  private final LineScanner scanner;
  private final TextEncoding encoding;
  private final boolean utf8;
  private final LongWritable offset = new LongWritable();
  private final Text line = new Text();
  private final Text key = new Text();
  private final Text value = new Text();
  private final @Nullable TypedEscape typedDelimiter;
  private final @Nullable TypedEscape typedSeparator;
  private boolean growing;
  private boolean fromStart;
  private long lines;

  LineRecords(LineDecoder input, PieceBytes bytes, Heap heap) throws Refusal {
    this.encoding = TextEncoding.of(input.charset);
    this.input = input;
    this.bytes = bytes;
    this.scanner = new LineScanner(input.delimiter, input.maxLength, heap);
    this.typedDelimiter = TypedEscape.in(HadoopKeys.RECORD_DELIMITER, input.delimiter);
    this.typedSeparator = TypedEscape.in(HadoopKeys.KEY_VALUE_SEPARATOR, input.separator);
    this.utf8 = encoding.isUtf8();
  }

  @Override
  public void open(Piece piece, InputSplit split, @Nullable TaskAttemptContext task)
      throws IOException {
    fromStart = piece.start == 0;
    lines = 0;
    growing = FileFacts.of(piece).isGrowing();
    if (typedSeparator != null) {
      typedSeparator.reset();
    }
    InputStream in = bytes.open(piece);
    scanner.reset(
        input.transcodes ? new Utf8Transcoder(in, encoding) : in, fromStart ? 0 : bytes.offset());
    if (fromStart) {
      int length = scanner.peek(OPENING);
      // With NUL between records, zeros say nothing about the charset.
      if (!input.transcodes && !(input.delimiter.length > 0 && input.delimiter[0] == 0)) {
        encoding.checkOpening(scanner.buffer, length);
      }
      scanner.skip(
          input.transcodes
              ? TextEncoding.utf8BomLength(scanner.buffer, length)
              : encoding.bomLength(scanner.buffer, length));
    }
  }

  @Override
  public boolean next() throws IOException {
    if (!scanner.next() || (growing && !scanner.complete)) {
      if (typedSeparator != null) {
        typedSeparator.check();
      }
      return false;
    }
    if (typedDelimiter != null && fromStart && lines == 0) {
      typedDelimiter.reset();
      typedDelimiter.observe(scanner.buffer, scanner.start, scanner.length, scanner.complete);
      typedDelimiter.check();
    }
    if (typedSeparator != null) {
      typedSeparator.observe(scanner.buffer, scanner.start, scanner.length, false);
    }
    // As in Hadoop, the first line is at 0 even after a byte order mark.
    offset.set(lines++ == 0 && fromStart ? 0 : scanner.offset());
    boolean ready = input.transcodes || (utf8 && scanner.ascii);
    if (!ready) {
      try {
        encoding.decode(scanner.buffer, scanner.start, scanner.length, scanner.offset(), line);
      } catch (IOException e) {
        throw new MalformedRecord(String.valueOf(e.getMessage()));
      }
    }
    if (input.separator.length == 0) {
      if (ready) {
        line.set(scanner.buffer, scanner.start, scanner.length);
      }
    } else if (ready) {
      splitKeyFromValue(scanner.buffer, scanner.start, scanner.start + scanner.length);
    } else {
      splitKeyFromValue(line.getBytes(), 0, line.getLength());
    }
    return true;
  }

  private void splitKeyFromValue(byte[] text, int from, int to) {
    byte[] separator = input.separator;
    int size = separator.length;
    for (int i = from; i + size <= to; i++) {
      if (text[i] == separator[0]
          && (size == 1
              || WritableComparator.compareBytes(text, i, size, separator, 0, size) == 0)) {
        key.set(text, from, i - from);
        value.set(text, i + size, to - i - size);
        return;
      }
    }
    key.set(text, from, to - from);
    value.clear();
  }

  @Override
  public Object key() {
    return input.separator.length > 0 ? key : offset;
  }

  @Override
  public Object value() {
    return input.separator.length > 0 ? value : line;
  }

  @Override
  public String position() {
    if (!fromStart) {
      return "byte offset " + scanner.offset();
    }
    return (input.delimiter.length == 0 ? "line " : "record ") + lines;
  }
}
