package dev.annoop.runtime.internal.input.text;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.hadoop.io.WritableComparator;

/** Finds the records in a stream of bytes. One buffer serves all of a task's files. */
public final class LineScanner {
  /** A line is copied several times: here, to a {@code Text}, in the mapper and on output. */
  private static final int HEAP_SHARES = 8;

  private final byte[] delimiter;
  private final int maxLength;
  private final String limitText;
  private InputStream in = new ByteArrayInputStream(new byte[0]);
  private int next;
  private int limit;
  private ByteBuffer words = ByteBuffer.allocate(0);
  private boolean ended;

  /** The file offset of the buffer's first byte. */
  private long base;

  // The current record.
  public byte[] buffer = new byte[64 * 1024];
  public int start;
  public int length;
  public boolean ascii;

  /** Whether a line end or delimiter followed it. */
  public boolean complete;

  /** An empty delimiter stands for LF, CR and CRLF. */
  public LineScanner(byte[] delimiter, int stated, Heap heap) {
    this.delimiter = delimiter;

    int fitting = (int) Math.min(2047 * Sizes.MB, heap.bytes / HEAP_SHARES);

    // Whoever states a limit may know better what the mapper needs.
    this.maxLength =
        stated == Integer.MAX_VALUE ? fitting : (int) Math.min(2047 * Sizes.MB, stated);
    this.limitText =
        stated == Integer.MAX_VALUE
            ? heap.explain(Sizes.format(fitting))
                + ", or name the file's own record end in "
                + HadoopKeys.RECORD_DELIMITER
                + "."
            : HadoopKeys.MAX_LINE + " (" + stated + " bytes)";
  }

  public void reset(InputStream in, long offset) {
    this.in = in;
    base = offset;
    start = next = limit = 0;
    ended = false;
  }

  /** Fills the buffer with the first bytes, and returns how many there are. */
  public int peek(int wanted) throws IOException {
    while (limit < wanted && !ended) {
      fill();
    }
    return limit;
  }

  public void skip(int count) {
    next += count;
  }

  public long offset() {
    return base + start;
  }

  public boolean next() throws IOException {
    start = next;
    length = 0;
    ascii = delimiter.length == 0;
    int endLength = ascii ? findLineEnd() : findDelimiter();
    checkLength();
    complete = endLength > 0;
    next = start + length + endLength;
    return next > start;
  }

  /** Scans to the line's end, and returns the length of its terminator, or 0 if it has none. */
  private int findLineEnd() throws IOException {
    while (true) {
      byte[] bytes = buffer;
      int end = limit;
      int i = start + length;
      if (words.array() != bytes) {
        words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
      }
      for (i = skipPlain(i, end); i < end && bytes[i] != '\n' && bytes[i] != '\r'; ) {
        ascii &= bytes[i] >= 0;
        i = skipPlain(i + 1, end);
      }
      length = i - start;
      // A CR needs the byte after it.
      if (i < end && (bytes[i] == '\n' || i + 1 < end || ended)) {
        return bytes[i] == '\r' && i + 1 < end && bytes[i + 1] == '\n' ? 2 : 1;
      }
      if (ended) {
        return 0;
      }
      fill();
    }
  }

  /** Passes over bytes that can neither end a line nor tell anything new of it, eight at a time. */
  private int skipPlain(int from, int end) {
    int i = from;
    for (; i + Long.BYTES <= end; i += Long.BYTES) {
      long word = words.getLong(i);
      long upToCr = (word - 0x0E0E0E0E0E0E0E0EL) & ~word;
      long notable = (ascii ? upToCr | word : upToCr) & 0x8080808080808080L;
      if (notable != 0) {
        return i + Long.numberOfTrailingZeros(notable) / Byte.SIZE;
      }
    }
    return i;
  }

  private int findDelimiter() throws IOException {
    int size = delimiter.length;
    while (true) {
      for (; start + length + size <= limit; length++) {
        int i = start + length;
        if (buffer[i] == delimiter[0]
            && WritableComparator.compareBytes(buffer, i, size, delimiter, 0, size) == 0) {
          return size;
        }
      }
      if (ended) {
        length = limit - start;
        return 0;
      }
      fill();
    }
  }

  private void fill() throws IOException {
    if (limit == buffer.length) {
      checkLength();
      byte[] target = buffer;
      if (start == 0) {
        target = new byte[(int) Math.min(maxLength + 2L + delimiter.length, 2L * buffer.length)];
      }
      System.arraycopy(buffer, start, target, 0, limit - start);
      buffer = target;
      base += start;
      limit -= start;
      start = 0;
    }
    int count = in.read(buffer, limit, buffer.length - limit);
    ended = count < 0;
    limit += Math.max(0, count);
  }

  private void checkLength() throws IOException {
    if (length > maxLength) {
      throw new FatalException(
          "the line at byte offset " + offset() + " is longer than " + limitText);
    }
  }
}
