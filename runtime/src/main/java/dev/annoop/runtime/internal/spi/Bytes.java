package dev.annoop.runtime.internal.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A growing array of bytes. Hadoop's own takes a lock for each byte. */
public class Bytes extends OutputStream {
  /** Only {@link #resize} replaces it. */
  public byte[] array = new byte[256];

  public int length;

  /** Of the same bytes, to read and write several at once. */
  private ByteBuffer words = ByteBuffer.wrap(array);

  @Override
  public final void write(int b) {
    reserve(1);
    array[length++] = (byte) b;
  }

  @Override
  public final void write(byte[] source, int from, int count) {
    reserve(count);
    System.arraycopy(source, from, array, length, count);
    length += count;
  }

  public final void writeInt(int value) {
    reserve(Integer.BYTES);
    words.putInt(length, value);
    length += Integer.BYTES;
  }

  /** Refuses half of a surrogate pair, which UTF-8 cannot hold. */
  public final void writeUtf8(String text) {
    int size = text.length();
    reserve(size);
    byte[] target = array;
    int at = length;
    int high = 0;
    for (int i = 0; i < size; i++) {
      char c = text.charAt(i);
      high |= c;
      target[at + i] = (byte) c;
    }
    if (high < 0x80) {
      length += size;
    } else {
      byte[] encoded = Escapes.encodable(text).getBytes(UTF_8);
      write(encoded, 0, encoded.length);
    }
  }

  /** Writes so many of a number's bytes, from the highest. */
  public final void writeHighBytes(long value, int count) {
    reserve(Long.BYTES);
    words.putLong(length, value);
    length += count;
  }

  /** As a {@code Text} writes its UTF-8. */
  public final void writeText(byte[] utf8, int count) {
    writeLength(count);
    write(utf8, 0, count);
  }

  /** As {@code WritableUtils.writeVInt} writes a number that is not negative. */
  public final void writeLength(int value) {
    if (value < 128) {
      write(value);
      return;
    }
    int count = (Integer.SIZE + 7 - Integer.numberOfLeadingZeros(value)) / 8;
    write(-112 - count);
    while (count-- > 0) {
      write(value >>> (8 * count));
    }
  }

  public final void setInt(int at, int value) {
    words.putInt(at, value);
  }

  public final int intAt(int at) {
    return words.getInt(at);
  }

  public final void setLong(int at, long value) {
    words.putLong(at, value);
  }

  public final long longAt(int at) {
    return words.getLong(at);
  }

  /** Up to eight of the bytes from {@code at} to {@code end}, as the highest of a number. */
  public final long wordAt(int at, int end) {
    int from = Math.min(at, array.length - Long.BYTES);
    long word = words.getLong(from) << (8 * (at - from));
    return word & (-1L << (8 * Math.max(0, Long.BYTES - (end - at))));
  }

  public final void resize(int capacity) {
    array = Arrays.copyOf(array, capacity);
    words = ByteBuffer.wrap(array);
  }

  public final void reserve(int count) {
    if (count > array.length - length) {
      // With room to spare, or the line end after a huge field would double it.
      int needed = Math.addExact(length, count);
      resize(Math.max(needed, Math.max(needed + needed / 32, 2 * array.length)));
    }
  }
}
