package dev.annoop.runtime.internal.input.bytes;

import dev.annoop.runtime.internal.compression.BulkInputStream;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * The bytes of the records that a chunk of plain text owns. Neighbouring chunks find their common
 * boundary in the same way, so no record is dropped or doubled. It only reads forward, since one
 * backward seek makes an object store fetch the rest in small ranges.
 */
final class OwnedRecords extends BulkInputStream {
  final FileRange stored;

  /** Where the first record starts in the file. */
  final long from;

  private final BufferedInputStream in;
  private final byte[] delimiter;
  private final Boundary last;
  private long position;
  private boolean ended;

  /** An empty delimiter stands for LF, CR and CRLF. */
  OwnedRecords(FSDataInputStream file, Piece piece, byte[] delimiter) throws IOException {
    long end = piece.start + piece.length;
    this.delimiter = delimiter;
    Boundary first = new Boundary(piece.start);
    last = new Boundary(end < piece.fileLength ? end : Long.MAX_VALUE);
    position = first.watchFrom;
    stored = new FileRange(file, position, piece.fileLength, piece);
    in = new BufferedInputStream(stored, 1024);
    // Looking no further than the chunk keeps a long record from being scanned by every chunk.
    boolean found = piece.start == 0;
    while (!found && !ended && position <= end) {
      int next = read();
      found = next >= 0 && first.isAfter(next);
    }
    ended |= position > end;
    from = position;
  }

  @Override
  public int read() throws IOException {
    int next = ended ? -1 : in.read();
    position++;
    ended = next < 0 || last.isAfter(next);
    return next;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (ended || position >= last.watchFrom) {
      return byteByByte(this, buffer, offset, length);
    }
    int count = in.read(buffer, offset, (int) Math.min(length, last.watchFrom - position));
    position += Math.max(0, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Finds the first record boundary past an offset, from the bytes after {@link #watchFrom}. */
  private final class Boundary {
    final long watchFrom;
    private final long offset;
    private final byte[] window = new byte[delimiter.length];
    private long lastEnd;

    Boundary(long offset) {
      this.offset = offset;
      this.watchFrom =
          delimiter.length == 0 ? offset : Math.max(0, offset - 2L * delimiter.length + 2);
    }

    /** Whether the boundary lies right after {@code next}, the byte that has just been read. */
    boolean isAfter(int next) throws IOException {
      int size = delimiter.length;
      if (position <= watchFrom) {
        return false;
      }
      if (size == 0) {
        return next == '\n' || (next == '\r' && peek() != '\n');
      }
      System.arraycopy(window, 1, window, 0, size - 1);
      window[size - 1] = (byte) next;
      if (position - watchFrom < size || !Arrays.equals(window, delimiter)) {
        return false;
      }
      // A delimiter such as two newlines can overlap itself, and which occurrences count then
      // depends on where reading began. One that no earlier one overlaps counts for every reader.
      boolean noOverlap = position - size >= lastEnd;
      lastEnd = position;
      return noOverlap && position > offset;
    }

    private int peek() throws IOException {
      in.mark(1);
      int next = in.read();
      in.reset();
      return next;
    }
  }
}
