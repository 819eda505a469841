package dev.annoop.runtime.internal.shuffle.sort;

import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Sizes;
import java.util.function.DoubleSupplier;
import org.apache.hadoop.io.RawComparator;

/** Holds records until they are sorted and spilled. It grows as they come, up to its budget. */
public final class SortBuffer {
  /** The partition and the two lengths. */
  public static final int HEADER = 3 * Integer.BYTES;

  /** What sorting takes for each record: a prefix and an offset, twice. */
  private static final int SORTING = 2 * (Long.BYTES + Integer.BYTES);

  public final Bytes records = new Bytes();
  public int count;
  public long budget;
  public int largestRecord;

  /** How much of its input the task has read, from 0 to 1. */
  private final DoubleSupplier progress;

  /** The progress when this buffer was made. */
  private final double startedAt;

  public SortBuffer(long budget, DoubleSupplier progress) {
    this.budget = budget;
    this.progress = progress;
    this.startedAt = progress.getAsDouble();
  }

  /** An empty buffer for the rest of the task, where this one's records are kept. */
  public SortBuffer successor() {
    return new SortBuffer(budget, progress);
  }

  /** An empty buffer has room for any record. */
  public boolean hasRoom(int recordLength) {
    return count == 0
        || (long) records.length + HEADER + recordLength + (count + 1L) * SORTING <= budget;
  }

  public void add(int partition, Bytes key, Bytes value) {
    add(partition, key.array, 0, key.length, value.array, 0, value.length);
  }

  public void add(
      int partition,
      byte[] key,
      int keyStart,
      int keyLength,
      byte[] value,
      int valueStart,
      int valueLength) {
    long needed = (long) records.length + HEADER + keyLength + valueLength;
    if (needed > records.array.length) {
      // The array grows in few steps, since each copies it, and only up to its share of the budget.
      long share = budget * needed / (needed + (count + 1L) * SORTING);
      // Without any progress to go by, it doubles.
      double read =
          progress.getAsDouble() > startedAt
              ? Math.max(0.001, progress.getAsDouble() - startedAt)
              : 0.5;
      double forecast = count == 0 ? 1 : Math.max(1.5, 1.1 * (1 - startedAt) / read);
      double factor = needed < Sizes.MB ? 4 : forecast;
      long wanted = Math.min(share + share / 64, (long) (needed * factor));
      records.resize(Math.toIntExact(Math.max(needed, Math.min(wanted, budget))));
    }
    largestRecord = Math.max(largestRecord, keyLength + valueLength);
    records.writeInt(partition);
    records.writeInt(keyLength);
    records.writeInt(valueLength);
    records.write(key, keyStart, keyLength);
    records.write(value, valueStart, valueLength);
    count++;
  }

  // A record is known by the offset of its key.

  public int partition(int record) {
    return records.intAt(record - HEADER);
  }

  public int keyLength(int record) {
    return records.intAt(record - 2 * Integer.BYTES);
  }

  public int valueLength(int record) {
    return records.intAt(record - Integer.BYTES);
  }

  public int next(int record) {
    return record + keyLength(record) + valueLength(record) + HEADER;
  }

  int compare(RawComparator<?> order, int a, int b) {
    return order.compare(records.array, a, keyLength(a), records.array, b, keyLength(b));
  }

  public void clear() {
    records.length = 0;
    count = 0;
  }
}
