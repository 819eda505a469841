package dev.annoop.runtime.internal.spi;

import java.util.Arrays;

/**
 * Numbers the distinct keys of each partition, by their bytes. A key may have room for the caller's
 * own bytes just before it, so that one miss of the CPU's cache fetches both.
 */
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

  private final int room;

  public KeyTable() {
    this(0);
  }

  /** Each key has room for so many bytes, a multiple of eight, which are zero at first. */
  public KeyTable(int room) {
    this.room = room;
  }

  public static int hash(int partition, Bytes bytes, int from, int length) {
    long mixed = ((long) partition << 32) + length;
    int last = from + length - Long.BYTES;
    for (int i = from; i < last; i += Long.BYTES) {
      mixed ^= bytes.longAt(i);
      mixed = (mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L;
    }
    mixed ^= lastWord(bytes, from, length);
    mixed = (mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L;
    return (int) (((mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L) >>> 32);
  }

  /** A key's last eight bytes, which may overlap the words before them, or all of a shorter key. */
  private static long lastWord(Bytes bytes, int from, int length) {
    if (length >= Long.BYTES) {
      return bytes.longAt(from + length - Long.BYTES);
    }
    return length == 0 ? 0 : bytes.wordAt(from, from + length);
  }

  /** Whether two ranges of this length hold the same bytes. */
  public static boolean areEqual(Bytes a, int aFrom, Bytes b, int bFrom, int length) {
    long differing = lastWord(a, aFrom, length) ^ lastWord(b, bFrom, length);
    for (int i = 0; i < length - Long.BYTES; i += Long.BYTES) {
      differing |= a.longAt(aFrom + i) ^ b.longAt(bFrom + i);
    }
    return differing == 0;
  }

  /** Prefetches these keys' slots, so that their cache misses overlap. */
  public void prefetch(int[] hashes, int count) {
    int mask = slots.length - 1;
    int sum = 0;
    for (int i = 0; i < count; i++) {
      int start = (int) slots[hashes[i] & mask];
      sum +=
          keys.array[Math.max(0, start - HEADER - room)]
              + keys.array[Math.min(start + 16, keys.array.length - 1)];
    }
    touched = sum;
  }

  public int numberOf(int hash, int partition, Bytes key, int from, int length) {
    return numberAt(startOf(hash, partition, key, from, length));
  }

  /** Adds the key if it is new, and returns where it starts among the {@link #keys}. */
  public int startOf(int hash, int partition, Bytes key, int from, int length) {
    int mask = slots.length - 1;
    int place = hash & mask;
    for (long slot; (slot = slots[place]) != 0; place = (place + 1) & mask) {
      if ((int) (slot >>> 32) == hash && holds((int) slot, partition, key, from, length)) {
        return (int) slot;
      }
    }
    for (int i = 0; i < room; i += Long.BYTES) {
      keys.writeHighBytes(0, Long.BYTES);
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
    return starts[count - 1];
  }

  private boolean holds(int start, int partition, Bytes key, int from, int length) {
    return keys.longAt(start - Long.BYTES) == (((long) partition << 32) | length)
        && areEqual(keys, start, key, from, length);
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

  /** Forgets the keys, but keeps the memory. */
  public void clear() {
    Arrays.fill(slots, 0);
    keys.length = count = 0;
  }

  public int start(int number) {
    return starts[number];
  }

  public int length(int number) {
    return lengthAt(starts[number]);
  }

  /** The length of the key that starts here. */
  public int lengthAt(int start) {
    return keys.intAt(start - Integer.BYTES);
  }

  public int numberAt(int start) {
    return keys.intAt(start - HEADER);
  }

  /** Where the room lies of the key that starts here. */
  public int roomAt(int start) {
    return start - HEADER - room;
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
