package dev.annoop.runtime.internal.collect;

import java.util.Arrays;

/** Numbers the distinct keys of each partition, by their bytes. */
final class KeyTable {
  /** Before each key: its number, its partition and its length. */
  private static final int HEADER = 3 * Integer.BYTES;

  final Bytes keys = new Bytes();
  int count;

  /** Each has a hash above the offset of a key, which is never 0. */
  private long[] slots = new long[64];

  private int[] starts = new int[32];

  int numberOf(int partition, byte[] key, int length) {
    long mixed = partition + 1L;
    for (int i = 0; i < length; i++) {
      mixed = (mixed + key[i]) * 0x9E3779B97F4A7C15L;
    }
    int hash = (int) (mixed >>> 32);
    int mask = slots.length - 1;
    int place = hash & mask;
    for (long slot; (slot = slots[place]) != 0; place = (place + 1) & mask) {
      if ((int) (slot >>> 32) == hash && holds((int) slot, partition, key, length)) {
        return keys.intAt((int) slot - HEADER);
      }
    }
    keys.writeInt(count);
    keys.writeInt(partition);
    keys.writeInt(length);
    slots[place] = ((long) hash << 32) | keys.length;
    starts[count++] = keys.length;
    keys.write(key, 0, length);
    if (count == starts.length) {
      grow();
    }
    return count - 1;
  }

  private boolean holds(int start, int partition, byte[] key, int length) {
    if (keys.intAt(start - Integer.BYTES) != length
        || keys.intAt(start - 2 * Integer.BYTES) != partition) {
      return false;
    }
    byte[] stored = keys.array;
    int differing = 0;
    for (int i = 0; i < length; i++) {
      differing |= stored[start + i] ^ key[i];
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

  int start(int number) {
    return starts[number];
  }

  int length(int number) {
    return keys.intAt(starts[number] - Integer.BYTES);
  }

  int partition(int number) {
    return keys.intAt(starts[number] - 2 * Integer.BYTES);
  }

  long size() {
    return keys.array.length
        + (long) Long.BYTES * slots.length
        + (long) Integer.BYTES * starts.length;
  }
}
