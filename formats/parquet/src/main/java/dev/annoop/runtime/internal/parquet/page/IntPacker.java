package dev.annoop.runtime.internal.parquet.page;

import dev.annoop.runtime.internal.spi.Bytes;

/** Writes what {@link PackedInts} reads. */
final class IntPacker {
  private static final int LEAST_RUN = 16;

  /** As many as the library packs under one header. */
  private static final int MOST_PACKED = 63 * Byte.SIZE;

  private IntPacker() {}

  static void write(int[] values, int count, int width, Bytes out) {
    for (int at = 0, end; at < count; at = end) {
      end = endOfRun(values, at, count);
      if (end - at >= LEAST_RUN || end == count) {
        writeRun(values[at], end - at, width, out);
      } else {
        for (end = at + Byte.SIZE;
            end < count
                && end - at < MOST_PACKED
                && endOfRun(values, end, Math.min(count, end + LEAST_RUN)) < end + LEAST_RUN; ) {
          end += Byte.SIZE;
        }
        writeHeader((((end - at) / Byte.SIZE) << 1) | 1, out);
        pack(values, at, Math.min(end, count), width, out);
      }
    }
  }

  static void writeRun(int value, int count, int width, Bytes out) {
    writeHeader(count << 1, out);
    out.writeHighBytes(Long.reverseBytes(value), (width + 7) / Byte.SIZE);
  }

  private static int endOfRun(int[] values, int from, int limit) {
    int end = from + 1;
    while (end < limit && values[end] == values[from]) {
      end++;
    }
    return end;
  }

  private static void writeHeader(int header, Bytes out) {
    int rest = header;
    for (; rest >= 0x80; rest >>>= 7) {
      out.write(rest | 0x80);
    }
    out.write(rest);
  }

  /** Fills the last group of eight with zeros. */
  static void pack(int[] values, int from, int to, int width, Bytes out) {
    long bits = 0;
    int bitCount = 0;
    for (int i = from; i < to || (i - from) % Byte.SIZE != 0; i++) {
      bits |= (long) (i < to ? values[i] : 0) << bitCount;
      bitCount += width;
      if (bitCount >= Integer.SIZE) {
        out.writeInt(Integer.reverseBytes((int) bits));
        bits >>>= Integer.SIZE;
        bitCount -= Integer.SIZE;
      }
    }
    out.writeHighBytes(Long.reverseBytes(bits), bitCount / Byte.SIZE);
  }
}
