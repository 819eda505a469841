package dev.annoop.runtime.internal.input.list;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import java.util.concurrent.atomic.AtomicLong;

/** Stops a listing before it fills the client's heap. */
final class FileBudget {
  /**
   * A file takes about half of this, in the listing and the plan together. Under {@code --only-new}
   * on the local runner it takes three quarters.
   */
  private static final long HEAP_PER_FILE = Sizes.KB;

  private final Heap heap = Heap.ofThisProcess();
  private final AtomicLong spent = new AtomicLong();

  void spend(int files) throws Refusal {
    long most = heap.bytes / HEAP_PER_FILE;
    if (spent.addAndGet(files) > most) {
      throw Refusal.of(
          "The input has more than %s, or run on fewer folders at a time.",
          heap.explain(Sizes.count(most, "file")));
    }
  }
}
