package dev.annoop.runtime.internal.bytes;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * Finds the bytes of the records that a chunk of plain text owns. Neighbouring chunks compute their
 * common boundary in the same way, so no record is dropped or doubled.
 */
final class RecordBoundaries {
  private static final int BUFFER = 1024;

  private final FSDataInputStream file;
  private final Piece piece;
  private final byte[] delimiter;

  private RecordBoundaries(FSDataInputStream file, Piece piece, byte[] delimiter) {
    this.file = file;
    this.piece = piece;
    this.delimiter = delimiter;
  }

  /** An empty delimiter stands for LF, CR and CRLF. */
  static FileRange owned(FSDataInputStream file, Piece piece, byte[] delimiter) throws IOException {
    RecordBoundaries boundaries = new RecordBoundaries(file, piece, delimiter);
    long end = piece.start + piece.length;
    // Looking no further than the chunk keeps a long record from being scanned by every chunk.
    long from = piece.start == 0 ? 0 : boundaries.after(piece.start, end + 1);
    long to = from > end ? from : boundaries.after(end, piece.fileLength);
    return new FileRange(file, from, to, piece);
  }

  /** The first boundary past {@code offset}, or where the search had to stop. */
  private long after(long offset, long limit) throws IOException {
    long stop = Math.min(limit, piece.fileLength);
    if (offset >= stop) {
      return stop;
    }
    return delimiter.length == 0
        ? offset + new FirstLine(bytes(offset, stop)).drop()
        : afterDelimiter(offset, stop);
  }

  /**
   * A delimiter such as two newlines can overlap itself, and which occurrences count then depends
   * on where reading began. One that no earlier occurrence overlaps counts for every reader.
   */
  private long afterDelimiter(long offset, long stop) throws IOException {
    int size = delimiter.length;
    long from = Math.max(0, offset - 2L * size + 2);
    InputStream in = bytes(from, stop);
    byte[] window = new byte[size];
    long lastEnd = 0;
    for (long end = from + 1; end <= stop; end++) {
      System.arraycopy(window, 1, window, 0, size - 1);
      window[size - 1] = (byte) in.read();
      if (end - from >= size && Arrays.equals(window, delimiter)) {
        if (end > offset && end - size >= lastEnd) {
          return end;
        }
        lastEnd = end;
      }
    }
    return stop;
  }

  private BufferedInputStream bytes(long from, long to) {
    return new BufferedInputStream(new FileRange(file, from, to, piece), BUFFER);
  }
}
