package dev.annoop.runtime.internal.shuffle.collect;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** One group's values, of which the first was read along with the key. */
public abstract class GroupValues implements Iterator<Object> {
  /** Whether the context's current value has been read, and not yet given out. */
  public boolean holdsValue;

  public abstract boolean hasUnread();

  /** Makes the next value the context's current one. */
  public abstract void read() throws IOException;

  public abstract @Nullable Object current();

  @Override
  public final boolean hasNext() {
    return holdsValue || hasUnread();
  }

  @Override
  public final @Nullable Object next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    try {
      if (!holdsValue) {
        read();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    holdsValue = false;
    return current();
  }
}
