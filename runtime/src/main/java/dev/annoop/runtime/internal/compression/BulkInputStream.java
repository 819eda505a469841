package dev.annoop.runtime.internal.compression;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is made for reading arrays. */
public abstract class BulkInputStream extends InputStream {
  private final byte[] one = new byte[1];

  @Override
  public abstract int read(byte[] buffer, int offset, int length) throws IOException;

  @Override
  public int read() throws IOException {
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  /** Unlike {@code InputStream}'s own loop, this one does not swallow an error. */
  public static int byteByByte(InputStream in, byte[] buffer, int offset, int length)
      throws IOException {
    for (int count = 0; count < length; count++) {
      int next = in.read();
      if (next < 0) {
        return count == 0 ? -1 : count;
      }
      buffer[offset + count] = (byte) next;
    }
    return length;
  }
}
