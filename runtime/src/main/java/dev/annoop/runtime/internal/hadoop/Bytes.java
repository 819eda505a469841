package dev.annoop.runtime.internal.hadoop;

import java.io.OutputStream;
import java.util.Arrays;
import org.apache.hadoop.io.WritableComparator;

/** A growing array of bytes. Hadoop's own takes a lock for each byte. */
public class Bytes extends OutputStream {
  public byte[] array = new byte[256];
  public int length;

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
    byte[] target = array;
    int at = length;
    target[at] = (byte) (value >>> 24);
    target[at + 1] = (byte) (value >>> 16);
    target[at + 2] = (byte) (value >>> 8);
    target[at + 3] = (byte) value;
    length = at + Integer.BYTES;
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

  public final int intAt(int at) {
    return WritableComparator.readInt(array, at);
  }

  public final void reserve(int count) {
    if (count > array.length - length) {
      array = Arrays.copyOf(array, Math.max(Math.addExact(length, count), 2 * array.length));
    }
  }
}
