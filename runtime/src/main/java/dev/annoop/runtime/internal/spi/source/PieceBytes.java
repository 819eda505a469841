package dev.annoop.runtime.internal.spi.source;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FSDataInputStream;

/** Opens the files of a task's pieces, one at a time. */
public interface PieceBytes extends Closeable {
  /** The decompressed bytes of the records that the piece owns. */
  InputStream open(Piece piece) throws IOException;

  /** Where the first of those records starts in its file. */
  long offset();

  /** A plain file from any byte to its end, for a format that finds its own boundaries. */
  InputStream openAt(Piece piece, long from) throws IOException;

  /** The stored file, for a format that seeks. */
  FSDataInputStream openFile(Piece piece) throws IOException;

  /** Whether the file is compressed or in an archive, so that only {@link #open} can read it. */
  boolean isStreamed(Piece piece);

  void closePiece() throws IOException;
}
