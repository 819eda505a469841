package dev.annoop.runtime.internal.spi;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads streams into arrays, which Java 8 cannot do within a limit. */
public final class Streams {
  private Streams() {}

  /** Reads until the array is full or the stream ends, and returns the array's new length. */
  public static int fill(InputStream in, byte[] target, int from) throws IOException {
    int length = from;
    for (int count;
        length < target.length
            && (count = in.read(target, length, target.length - length)) >= 0; ) {
      length += count;
    }
    return length;
  }

  /** Reads all of the stream, or returns null if it is longer than the limit. */
  public static byte @Nullable [] readAll(InputStream in, long expected, long limit)
      throws IOException {
    byte[] content = new byte[(int) Math.min(expected, limit)];
    int length = fill(in, content, 0);
    for (int more; length == content.length && (more = in.read()) >= 0; ) {
      if (length == limit) {
        return null;
      }
      content = Arrays.copyOf(content, (int) Math.min(limit, 2L * length + 4096));
      content[length] = (byte) more;
      length = fill(in, content, length + 1);
    }
    return length == content.length ? content : Arrays.copyOf(content, length);
  }
}
