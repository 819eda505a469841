package dev.annoop.runtime.internal.files;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.apache.hadoop.fs.FSInputStream;

/** A local file, without the checksum side file and statistics that make Hadoop's slow to open. */
final class LocalFileStream extends FSInputStream {
  /** Java reads through a buffer of the request's size, and a larger one would be mapped anew. */
  private static final int MOST_AT_ONCE = 64 * 1024;

  private final RandomAccessFile file;
  private long position;

  LocalFileStream(File file) throws IOException {
    this.file = new RandomAccessFile(file, "r");
  }

  @Override
  public int read() throws IOException {
    int next = file.read();
    position += next < 0 ? 0 : 1;
    return next;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int total = 0;
    while (total < length) {
      int count = file.read(buffer, offset + total, Math.min(length - total, MOST_AT_ONCE));
      if (count < 0) {
        break;
      }
      total += count;
    }
    position += total;
    return total == 0 && length > 0 ? -1 : total;
  }

  @Override
  public void seek(long target) throws IOException {
    file.seek(target);
    position = target;
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public boolean seekToNewSource(long target) {
    return false;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
