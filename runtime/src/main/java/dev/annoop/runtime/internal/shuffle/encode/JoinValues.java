package dev.annoop.runtime.internal.shuffle.encode;

import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One key's values in a join: the held side's, which sort first, then the streamed side's. */
public final class JoinValues implements Iterable<@Nullable Object> {
  /** A value of the first side, as the shuffle gives it. */
  static final class Held {
    final @Nullable Object value;

    /** About what the value takes in the heap. */
    final long heapBytes;

    Held(@Nullable Object value, long heapBytes) {
      this.value = value;
      this.heapBytes = heapBytes;
    }
  }

  public final List<@Nullable Object> first = new ArrayList<>();

  private final Iterator<?> values;

  /** The second side's first value, which had to be read to find the end of the first side. */
  private @Nullable Object waiting;

  private boolean isWaiting;
  private boolean started;

  public JoinValues(@Nullable Object key, Iterator<?> values, Heap heap) throws IOException {
    this.values = values;
    long room = heap.bytes / 3;
    while (!isWaiting && values.hasNext()) {
      waiting = values.next();
      isWaiting = !(waiting instanceof Held);
      if (waiting instanceof Held) {
        first.add(((Held) waiting).value);
        room -= ((Held) waiting).heapBytes;
      }
      if (room < 0) {
        throw FatalException.of(
            "The first side of the join is too large to hold for the key %s. Swap the sides, so"
                + " that this one streams. Its first %s take about %s.",
            key == null ? null : Escapes.show(key),
            Sizes.count(first.size(), "value"),
            heap.explain(Sizes.format(heap.bytes / 3)));
      }
    }
  }

  @Override
  public Iterator<@Nullable Object> iterator() {
    if (started) {
      throw new IllegalStateException(
          "The second side of a join can be read only once. Make it the outer loop.");
    }
    started = true;
    return new Iterator<@Nullable Object>() {
      @Override
      public boolean hasNext() {
        return isWaiting || values.hasNext();
      }

      @Override
      public @Nullable Object next() {
        Object value = isWaiting ? waiting : values.next();
        isWaiting = false;
        return value;
      }
    };
  }
}
