package dev.annoop.runtime.internal.spi;

import java.util.Arrays;

/** Numbers the distinct keys of each partition, by their bytes. */
public final class KeyTable {
  /** Before each key: its number, its partition and its length. */
  private static final int HEADER = 3 * Integer.BYTES;

  public final Bytes keys = new Bytes();
  public int count;

  /** Each has a hash above the offset of a key, which is never 0. */
  private long[] slots = new long[64];

  private int[] starts = new int[32];

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads.
  private int touched;

  public static int hash(int partition, Bytes bytes, int from, int length) {
    long mixed = ((long) partition << 32) + length;
    for (int i = from; i < from + length; i += Long.BYTES) {
      mixed ^= bytes.wordAt(i, from + length);
      mixed = (mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L;
    }
    return (int) (((mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L) >>> 32);
  }

  /** Prefetches these keys' slots, so that their cache misses overlap. */
  public void prefetch(int[] hashes, int count) {
    int mask = slots.length - 1;
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += keys.array[Math.max(0, (int) slots[hashes[i] & mask] - 1)];
    }
    touched = sum;
  }

  public int numberOf(int hash, int partition, Bytes key, int from, int length) {
    int mask = slots.length - 1;
    int place = hash & mask;
    for (long slot; (slot = slots[place]) != 0; place = (place + 1) & mask) {
      if ((int) (slot >>> 32) == hash && holds((int) slot, partition, key, from, length)) {
        return keys.intAt((int) slot - HEADER);
      }
    }
    keys.writeInt(count);
    keys.writeInt(partition);
    keys.writeInt(length);
    slots[place] = ((long) hash << 32) | keys.length;
    starts[count++] = keys.length;
    keys.write(key.array, from, length);
    if (count == starts.length) {
      grow();
    }
    return count - 1;
  }

  private boolean holds(int start, int partition, Bytes key, int from, int length) {
    if (keys.intAt(start - Integer.BYTES) != length
        || keys.intAt(start - 2 * Integer.BYTES) != partition) {
      return false;
    }
    long differing = 0;
    for (int i = 0; i < length; i += Long.BYTES) {
      differing |= keys.wordAt(start + i, start + length) ^ key.wordAt(from + i, from + length);
    }
    return differing == 0;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    starts = Arrays.copyOf(starts, 2 * starts.length);
    int mask = slots.length - 1;
    for (long slot : old) {
      if (slot != 0) {
        int place = (int) (slot >>> 32) & mask;
        while (slots[place] != 0) {
          place = (place + 1) & mask;
        }
        slots[place] = slot;
      }
    }
  }

  public int start(int number) {
    return starts[number];
  }

  public int length(int number) {
    return keys.intAt(starts[number] - Integer.BYTES);
  }

  public int partition(int number) {
    return keys.intAt(starts[number] - 2 * Integer.BYTES);
  }

  public long size() {
    return keys.array.length
        + (long) Long.BYTES * slots.length
        + (long) Integer.BYTES * starts.length;
  }
}
