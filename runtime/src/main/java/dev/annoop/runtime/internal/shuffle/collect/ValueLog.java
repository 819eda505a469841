package dev.annoop.runtime.internal.shuffle.collect;

import dev.annoop.runtime.internal.spi.Bytes;
import java.util.Arrays;

/**
 * Values in the order in which they came, each with the number of its key. A short value that
 * repeats, such as the 1 of a count, is held once and so stays in the CPU's cache.
 */
final class ValueLog {
  /** The values' bytes, each after its length. */
  final Bytes values = new Bytes();

  int[] keys = new int[32];
  int[] starts = new int[32];
  int count;

  // The last value.

  private int lastLength = -1;
  private long lastWord;

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads.
  private int touched;

  void add(int key, Bytes value, int from, int length) {
    if (count == keys.length) {
      keys = Arrays.copyOf(keys, 2 * count);
      starts = Arrays.copyOf(starts, 2 * count);
    }
    long word = length == 0 ? 0 : value.wordAt(from, from + length);
    if (length != lastLength || word != lastWord || length > Long.BYTES) {
      values.writeInt(length);

      lastLength = length;
      lastWord = word;
      starts[count] = values.length;
      values.write(value.array, from, length);
    } else {
      starts[count] = starts[count - 1];
    }
    keys[count++] = key;
  }

  int lengthAt(int start) {
    return values.intAt(start - Integer.BYTES);
  }

  /** Prefetches the values that start here, so that their cache misses overlap. */
  void prefetch(int[] starts, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += values.array[starts[i] - 1];
    }
    touched = sum;
  }

  void clear() {
    values.length = 0;
    count = 0;
    lastLength = -1;
  }

  /** The bytes in use, including the index that grouping the values will need. */
  long used() {
    return values.length + 3L * Integer.BYTES * count;
  }
}
