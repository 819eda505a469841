package dev.annoop.runtime.internal.bytes;

import dev.annoop.runtime.internal.text.Sizes;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A range of a file's stored bytes. Fails if the file is not as long as when it was listed. */
public final class FileRange extends BulkInputStream {
  final long from;
  private final long to;
  private final long fileLength;
  private final boolean growing;
  private final FSDataInputStream file;
  private @Nullable InputStream preloaded;
  private long position;

  /** Ranges of one open file may be read one after another; closing any closes the file. */
  FileRange(FSDataInputStream file, long from, long to, Piece piece) {
    this.growing = piece.growing;
    this.file = file;
    this.from = from;
    this.to = to;
    this.fileLength = piece.fileLength;
    this.position = from;
  }

  long length() {
    return to - from;
  }

  /** Reads the range into memory and closes the file. */
  FileRange preload() throws IOException {
    try {
      byte[] bytes = new byte[Math.toIntExact(length())];
      IOUtils.readFully(this, bytes, 0, bytes.length);
      checkEnd();
      preloaded = new ByteArrayInputStream(bytes);
      position = from;
      return this;
    } finally {
      file.close();
    }
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (position == to) {
      if (preloaded == null) {
        checkEnd();
      }
      return -1;
    }
    if (preloaded == null && position == from && file.getPos() != from) {
      seek();
    }
    int count =
        (preloaded == null ? file : preloaded)
            .read(buffer, offset, (int) Math.min(length, to - position));
    if (count < 0) {
      throw changed(fileLength, false);
    }
    position += count;
    return count;
  }

  private void seek() throws IOException {
    try {
      file.seek(from);
    } catch (EOFException e) {
      throw changed(fileLength, false);
    }
  }

  private void checkEnd() throws IOException {
    if (to == fileLength && !growing && file.getPos() == to && file.read() >= 0) {
      throw changed(fileLength, true);
    }
  }

  float progress() {
    return to == from ? 1 : (position - from) / (float) (to - from);
  }

  @Override
  public void close() throws IOException {
    if (preloaded == null) {
      file.close();
    }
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
