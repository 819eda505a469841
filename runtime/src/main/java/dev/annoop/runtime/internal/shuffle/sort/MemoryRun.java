package dev.annoop.runtime.internal.shuffle.sort;

import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** A sorted run that is still in its map task's buffer. */
public final class MemoryRun implements SortedRun {
  private static final int FETCHED = 64;

  private final SortBuffer records;
  private final int[] sorted;
  private final int from;
  private final int to;

  MemoryRun(SortBuffer records, int[] sorted, int from, int to) {
    this.records = records;
    this.sorted = sorted;
    this.from = from;
    this.to = to;
  }

  public boolean isEmpty() {
    return from == to;
  }

  @Override
  public long size() {
    return (long) records.records.length * (to - from) / Math.max(1, sorted.length);
  }

  @Override
  public RunReader open(JobConf job, FileSystem disk, @Nullable CompressionCodec codec) {
    return open();
  }

  RunReader open() {
    RunReader reader = new Reader();
    reader.buffer = records.records.array;
    reader.rawLength = size();
    return reader;
  }

  private final class Reader extends RunReader {
    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads.
    private int touched;

    private int next = from;

    @Override
    boolean next() {
      if (next == to) {
        return false;
      }
      if ((next - from) % FETCHED == 0) {
        prefetch(Math.min(to, next + FETCHED));
      }
      key = sorted[next++];
      keyLength = records.keyLength(key);
      valueLength = records.valueLength(key);
      return true;
    }

    /** A short loop of its own lets the CPU fetch many of the scattered records at once. */
    private void prefetch(int end) {
      int sum = 0;
      for (int i = next; i < end; i++) {
        int last = records.next(sorted[i]) - SortBuffer.HEADER - 1;
        sum += buffer[last] + buffer[(sorted[i] + last) >>> 1];
      }
      touched = sum;
    }
  }
}
