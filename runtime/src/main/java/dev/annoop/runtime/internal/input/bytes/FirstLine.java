package dev.annoop.runtime.internal.input.bytes;

import dev.annoop.runtime.internal.compression.BulkInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;

/** Passes a stream on up to the end of its first line, and leaves the rest unread. */
final class FirstLine extends BulkInputStream {
  private final BufferedInputStream in;
  private int last;

  FirstLine(BufferedInputStream in) {
    this.in = in;
  }

  @Override
  public int read() throws IOException {
    if (last == '\n' || last < 0) {
      return -1;
    }
    in.mark(1);
    int next = in.read();
    if (last == '\r' && next != '\n') {
      in.reset();
      next = -1;
    }
    last = next;
    return next;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    return byteByByte(this, buffer, offset, length);
  }

  void drop() throws IOException {
    while (read() >= 0) {
      // The chunk before has this line.
    }
  }
}
