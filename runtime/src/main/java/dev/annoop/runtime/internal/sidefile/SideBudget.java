package dev.annoop.runtime.internal.sidefile;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;

/** Limits all side files together to half of the heap, on the client and in tasks. */
final class SideBudget {
  /** A string's object and array, and its share of the collection that holds it. */
  static final int PER_STRING = 72;

  private final Heap heap;
  private final long limit;
  private long spent;

  SideBudget(Heap heap, long inUse) {
    this.heap = heap;
    this.limit = heap.bytes / 2 - inUse;
  }

  void spend(long bytes) throws IOException {
    spent += bytes;
    checkRoom(0);
  }

  /** Checks that this much more would fit for a moment. */
  void checkRoom(long bytes) throws IOException {
    if (spent + bytes > limit) {
      throw new IOException(
          "loaded, it takes more than "
              + heap.explain(Sizes.format(limit))
              + ", or take it as a Path and read it bit by bit.");
    }
  }

  long spent() {
    return spent;
  }
}
