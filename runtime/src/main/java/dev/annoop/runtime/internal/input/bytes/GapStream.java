package dev.annoop.runtime.internal.input.bytes;

import dev.annoop.runtime.internal.compression.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;

/** The text of a merged file, without the parts that an earlier run has read. */
public final class GapStream extends BulkInputStream {
  private final InputStream in;
  private final long[] gaps;
  private long position;

  GapStream(InputStream in, long[] gaps) {
    this.in = in;
    this.gaps = gaps;
  }

  /** How many of the gaps' bounds lie at or before this place. It is in a gap if that is odd. */
  public static int boundsUpTo(long[] gaps, long place) {
    int low = 0;
    for (int high = gaps.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (gaps[middle] <= place) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    while (true) {
      int bounds = boundsUpTo(gaps, position);
      int count =
          in.read(
              buffer,
              offset,
              bounds == gaps.length ? length : (int) Math.min(length, gaps[bounds] - position));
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
