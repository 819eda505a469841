package dev.annoop.runtime.internal.input.bytes;

import dev.annoop.runtime.internal.input.codec.BulkInputStream;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.IOException;
import java.io.InputStream;

/** The text of a merged file, without the parts that an earlier run has read. */
final class GapStream extends BulkInputStream {
  private final InputStream in;
  private final Piece piece;
  private long position;

  GapStream(InputStream in, Piece piece) {
    this.in = in;
    this.piece = piece;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    while (true) {
      int bounds = piece.boundsUpTo(position);
      int count =
          in.read(
              buffer,
              offset,
              bounds == piece.gaps.length
                  ? length
                  : (int) Math.min(length, piece.gaps[bounds] - position));
      position += Math.max(0, count);
      if (count <= 0 || bounds % 2 == 0) {
        return count;
      }
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
