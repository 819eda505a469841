package dev.annoop.runtime.internal.shuffle;

import dev.annoop.runtime.internal.hadoop.Bytes;
import java.util.Arrays;

/** Values in the order in which they came, each with the number of its key. */
final class ValueLog {
  final Bytes values = new Bytes();
  int[] keys = new int[32];
  int count;

  /** Where each starts, and where the last ends. */
  int[] starts = new int[33];

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads.
  private int touched;

  void add(int key, byte[] value, int from, int length) {
    if (count == keys.length) {
      keys = Arrays.copyOf(keys, 2 * count);
      starts = Arrays.copyOf(starts, 2 * count + 1);
    }
    values.write(value, from, length);
    keys[count++] = key;
    starts[count] = values.length;
  }

  int length(int value) {
    return starts[value + 1] - starts[value];
  }

  /** Prefetches these values, so that their cache misses overlap. */
  void prefetch(int[] indexes, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += values.array[Math.max(0, starts[indexes[i] + 1] - 1)];
    }
    touched = sum;
  }

  void clear() {
    values.length = 0;
    count = 0;
  }

  /** With the index that grouping them needs. */
  long used() {
    return values.length + 3L * Integer.BYTES * count;
  }
}
