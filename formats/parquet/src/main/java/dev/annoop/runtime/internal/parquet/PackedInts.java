package dev.annoop.runtime.internal.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * Definition levels or dictionary ids, in Parquet's mix of runs and bit-packed groups. The
 * library's decoder gives one at a time, and makes two arrays for each group.
 */
final class PackedInts {
  private final ByteBuffer in;
  private final int width;

  // The current run or group.
  private int left;
  private boolean packed;
  private int repeated;
  private long bits;
  private int bitCount;

  PackedInts(ByteBuffer in, int width) {
    if (width < 0 || width > Integer.SIZE) {
      throw new ParquetDecodingException("A page has numbers of " + width + " bits.");
    }
    this.in = in.slice().order(ByteOrder.LITTLE_ENDIAN);
    this.width = width;
  }

  void read(int[] target, int count) {
    for (int at = 0; at < count; ) {
      while (left == 0) {
        startRun();
      }
      int end = at + Math.min(left, count - at);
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
    return (int) take(Byte.SIZE);
  }

  private void unpack(int[] target, int from, int to) {
    for (int i = from; i < to; i++) {
      target[i] = (int) take(width);
    }
  }

  /** A group of eight numbers ends at a byte's end, so headers can come from the same bits. */
  private long take(int count) {
    if (bitCount < count) {
      fill(count);
    }
    long value = bits & ((1L << count) - 1);
    bits >>>= count;
    bitCount -= count;
    return value;
  }

  private void fill(int wanted) {
    if (in.remaining() >= Integer.BYTES) {
      bits |= Integer.toUnsignedLong(in.getInt()) << bitCount;
      bitCount += Integer.SIZE;
    }
    for (; bitCount < wanted; bitCount += Byte.SIZE) {
      bits |= (in.get() & 0xFFL) << bitCount;
    }
  }
}
