package dev.annoop.runtime.internal.shuffle;

import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** A sorted run that is still in its map task's buffer. */
final class MemoryRun implements SortedRun {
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
    private final int[] keyLengths = new int[FETCHED];
    private int next = from;

    @Override
    boolean next() {
      if (next == to) {
        return false;
      }
      int place = (next - from) % FETCHED;
      // A short loop of its own lets the CPU fetch many of the scattered records at once.
      for (int i = 0; place == 0 && i < Math.min(FETCHED, to - next); i++) {
        keyLengths[i] = records.keyLength(sorted[next + i]);
      }
      key = sorted[next++];
      keyLength = keyLengths[place];
      valueLength = records.valueLength(key);
      return true;
    }
  }
}
