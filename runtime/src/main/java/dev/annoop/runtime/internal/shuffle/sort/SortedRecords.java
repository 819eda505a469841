package dev.annoop.runtime.internal.shuffle.sort;

import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.util.Progress;

/** A range of a sorted buffer, as Hadoop's combiner runner reads it. */
public final class SortedRecords implements RawKeyValueIterator {
  private final DataInputBuffer key = new DataInputBuffer();
  private final DataInputBuffer value = new DataInputBuffer();
  private final SortBuffer buffer;
  private final int[] records;
  private final int end;
  private int current;

  public SortedRecords(SortBuffer buffer, int[] records, int from, int to) {
    this.buffer = buffer;
    this.records = records;
    this.current = from - 1;
    this.end = to;
  }

  @Override
  public boolean next() {
    return ++current < end;
  }

  @Override
  public DataInputBuffer getKey() {
    key.reset(buffer.records.array, records[current], buffer.keyLength(records[current]));
    return key;
  }

  @Override
  public DataInputBuffer getValue() {
    int record = records[current];
    value.reset(
        buffer.records.array, record + buffer.keyLength(record), buffer.valueLength(record));
    return value;
  }

  @Override
  public Progress getProgress() {
    return new Progress();
  }

  @Override
  public void close() {}
}
