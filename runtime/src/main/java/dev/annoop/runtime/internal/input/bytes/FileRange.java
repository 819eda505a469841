package dev.annoop.runtime.internal.input.bytes;

import dev.annoop.runtime.internal.compression.BulkInputStream;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;

/** A range of a file's stored bytes. Fails if the file is not as long as when it was listed. */
public final class FileRange extends BulkInputStream {
  final long from;
  private final long to;
  private final Piece piece;
  private final FSDataInputStream file;
  private long position;

  /** Ranges of one open file may be read one after another; closing any closes the file. */
  FileRange(FSDataInputStream file, long from, long to, Piece piece) {
    this.file = file;
    this.from = from;
    this.to = to;
    this.piece = piece;
    this.position = from;
  }

  long length() {
    return to - from;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (position == to) {
      if (to == piece.fileLength
          && !FileFacts.of(piece).isGrowing()
          && file.getPos() == to
          && file.read() >= 0) {
        throw changed(piece.fileLength, true);
      }
      return -1;
    }
    if (position == from && file.getPos() != from) {
      seek();
    }
    int count = file.read(buffer, offset, (int) Math.min(length, to - position));
    if (count < 0) {
      throw changed(piece.fileLength, false);
    }
    position += count;
    return count;
  }

  private void seek() throws IOException {
    try {
      file.seek(from);
    } catch (EOFException e) {
      throw changed(piece.fileLength, false);
    }
  }

  /** How much of the piece has been read. */
  float progress() {
    return Math.min(1, Math.max(0, position - piece.start) / (float) Math.max(1, piece.length));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  public static IOException changed(long listedLength, boolean longer) {
    return new IOException(
        "the file has become "
            + (longer ? "longer" : "shorter")
            + " since it was listed with "
            + Sizes.count(listedLength, "byte")
            + ". Run again when nothing writes to it, or exclude it.");
  }
}
