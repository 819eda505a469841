package dev.annoop.runtime.internal.parquet.page;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.parquet.bytes.ByteBufferAllocator;

/**
 * Lends a task's row groups the same arrays one after another, for their stored chunks and for
 * their pages. A new array would be cleared first, and be far from the CPU's cache.
 */
public final class PageBuffers implements ByteBufferAllocator {
  /** Groups seldom have quite the same size, so an array has up to this much to spare. */
  private static final int MOST_SPARE = 1 << 16;

  /** The arrays of the last row group that this one has not taken, by their length. */
  private final NavigableMap<Integer, Deque<byte[]>> free = new TreeMap<>();

  /** The arrays that are free once this row group has ended. */
  private final Set<byte[]> ending = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Says that nothing of the last row group is in use. */
  public void startGroup() {
    free.clear();
    for (byte[] array : ending) {
      free.computeIfAbsent(array.length, length -> new ArrayDeque<>()).add(array);
    }
    ending.clear();
  }

  private byte[] take(int size) {
    Map.Entry<Integer, Deque<byte[]>> fitting = free.ceilingEntry(size);
    if (fitting == null || fitting.getKey() / 2 > size) {
      // A group of another shape must not need the memory of both.
      free.headMap(size).keySet().removeIf(length -> length > size / 2);
      return new byte[size + Math.min(size / 16, MOST_SPARE)];
    }
    byte[] array = fitting.getValue().remove();
    if (fitting.getValue().isEmpty()) {
      free.remove(fitting.getKey());
    }
    return array;
  }

  /** Returns an array for a column's next page, which may be that of its last. */
  byte[] forPage(int size, byte[] last) {
    if (size <= last.length) {
      return last;
    }
    ending.remove(last);
    byte[] array = take(size);
    ending.add(array);
    return array;
  }

  @Override
  public ByteBuffer allocate(int size) {
    return ByteBuffer.wrap(take(size), 0, size).slice();
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // The whole array was lent.
  public void release(ByteBuffer buffer) {
    ending.add(buffer.array());
  }

  @Override
  public boolean isDirect() {
    return false;
  }
}
