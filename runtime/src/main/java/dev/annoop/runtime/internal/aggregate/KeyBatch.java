package dev.annoop.runtime.internal.aggregate;

import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.spi.KeyTable;

/** Encoded keys that are looked up together, so that their misses of the CPU's cache overlap. */
final class KeyBatch {
  /** Few enough that their entries, and the addresses of their pages, stay in the CPU's caches. */
  private static final int MOST_KEYS = 32;

  /** A table of fewer keys is in the cache anyway. */
  private static final int CACHED_KEYS = 2048;

  /** The keys, one after another. */
  final Encoded.Key bytes = new Encoded.Key();

  int count;

  private final int[] starts = new int[MOST_KEYS + 1];
  private final int[] hashes = new int[MOST_KEYS];

  /** Where the key that is being written starts. */
  int start() {
    return starts[count];
  }

  void endKey() {
    starts[++count] = bytes.out.length;
  }

  boolean isFull() {
    return count == MOST_KEYS;
  }

  /** Adds the new keys to the table, gives where each key starts there, and forgets them all. */
  void findIn(KeyTable table, int[] found, int at) {
    for (int i = 0; i < count; i++) {
      hashes[i] = KeyTable.hash(0, bytes.out, starts[i], starts[i + 1] - starts[i]);
    }
    if (count > 1 && table.count > CACHED_KEYS) {
      table.prefetch(hashes, count);
    }
    for (int i = 0; i < count; i++) {
      found[at + i] = table.startOf(hashes[i], 0, bytes.out, starts[i], starts[i + 1] - starts[i]);
    }
    bytes.out.reset();
    count = 0;
  }
}
