package dev.annoop.runtime.internal.parquet.page;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * Definition levels or dictionary ids, in Parquet's mix of runs and bit-packed groups. The
 * library's classes take them one at a time, and make two arrays for each group.
 */
public final class PackedInts implements PageDecoder.Levels {

  /** With room after its end to read a whole long at any place. */
  private final ByteBuffer in;

  private final long size;
  private final int width;

  // The current run or group.
  private int left;
  private boolean packed;
  private int repeated;

  /** The next bit to be read. */
  private long position;

  public PackedInts(ByteBuffer stored, int width) {
    if (width < 0 || width > Integer.SIZE) {
      throw new ParquetDecodingException("A page has numbers of " + width + " bits.");
    }
    int start = stored.arrayOffset() + stored.position();
    int end = start + stored.remaining();
    boolean inPlace = stored.array().length - end >= Long.BYTES;
    byte[] bytes =
        inPlace ? stored.array() : Arrays.copyOfRange(stored.array(), start, end + Long.BYTES);
    this.in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    this.position = inPlace ? (long) Byte.SIZE * start : 0;
    this.size = position + (long) Byte.SIZE * stored.remaining();
    this.width = width;
  }

  @Override
  public boolean skipRun(int value, int count) {
    while (left == 0) {
      startRun();
    }
    boolean skips = !packed && repeated == value && left >= count;
    left -= skips ? count : 0;
    return skips;
  }

  @Override
  public void read(int[] target, int from, int count) {
    for (int at = from, to = from + count; at < to; ) {
      while (left == 0) {
        startRun();
      }
      int end = at + Math.min(left, to - at);
      if (packed) {
        unpack(target, at, end);
      } else {
        Arrays.fill(target, at, end, repeated);
      }
      left -= end - at;
      at = end;
    }
  }

  private void startRun() {
    int header = 0;
    for (int shift = 0, b = 0x80; b >= 0x80; shift += 7) {
      b = takeByte();
      header |= (b & 0x7F) << shift;
    }
    packed = (header & 1) == 1;
    left = packed ? Math.multiplyExact(header >>> 1, Byte.SIZE) : header >>> 1;
    repeated = 0;
    for (int shift = 0; !packed && shift < width; shift += Byte.SIZE) {
      repeated |= takeByte() << shift;
    }
  }

  private int takeByte() {
    return in.get((int) (advance(Byte.SIZE) / Byte.SIZE)) & 0xFF;
  }

  private void unpack(int[] target, int from, int to) {
    long mask = (1L << width) - 1;
    long bit = advance((long) width * (to - from));
    int i = from;
    // A long that is read at any bit has 57 whole ones, so it gives several narrow numbers.
    for (; width <= 14 && i < to - 3; i += 4, bit += 4L * width) {
      long bits = in.getLong((int) (bit >>> 3)) >>> (bit & 7);
      target[i] = (int) (bits & mask);
      target[i + 1] = (int) ((bits >>> width) & mask);
      target[i + 2] = (int) ((bits >>> (2 * width)) & mask);
      target[i + 3] = (int) ((bits >>> (3 * width)) & mask);
    }
    for (; i < to; i++, bit += width) {
      target[i] = (int) ((in.getLong((int) (bit >>> 3)) >>> (bit & 7)) & mask);
    }
  }

  /** Returns where these bits start. */
  private long advance(long bits) {
    position += bits;
    if (position > size) {
      throw PageDecoder.cutShort();
    }
    return position - bits;
  }
}
