package dev.annoop.runtime.internal.shuffle.sort;

import dev.annoop.runtime.internal.spi.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapreduce.counters.GenericCounter;
import org.apache.hadoop.util.Progressable;

/**
 * A stable sort of byte records by a key of text or bytes, which spills past a budget of memory.
 */
public final class ExternalSort implements Closeable {
  /** Receives the value of each record, in the order of the keys. */
  public interface Visitor {
    void visit(byte[] bytes, int from, int to) throws IOException;
  }

  private final RawComparator<?> order = new Text.Comparator();
  private final JobConf job;
  private final Progressable liveness;
  private final Merger merger;
  private final List<SortedRun> runs = new ArrayList<>();
  private final Bytes key = new Bytes();

  /** The key as a Text would write itself. */
  private final Bytes serialised = new Bytes();

  private SortBuffer buffer;
  private int largestRecord;

  public ExternalSort(JobConf job, long budget, Progressable liveness) throws IOException {
    this.job = job;
    this.liveness = liveness;
    merger = new Merger(job, null, order, KeyBytes.OF_TEXT, liveness, new GenericCounter());

    buffer = new SortBuffer(budget, () -> 0);
  }

  public void add(String text, Bytes value) throws IOException {
    key.length = 0;
    key.writeUtf8(text);
    add(key.array, key.length, value.array, value.length);
  }

  public void add(byte[] keyBytes, int keyLength, byte[] value, int valueLength)
      throws IOException {
    serialised.length = 0;
    serialised.writeText(keyBytes, keyLength);
    if (!buffer.hasRoom(serialised.length + valueLength)) {
      spill();
    }
    buffer.add(0, serialised.array, 0, serialised.length, value, 0, valueLength);
  }

  private MemoryRun sort() {
    return new BufferSort(buffer, 1, order, KeyBytes.OF_TEXT, liveness).runs()[0];
  }

  private void spill() throws IOException {
    Path file = merger.newFile(buffer.records.length);
    try (RunWriter run = new RunWriter(job, FileSystem.getLocal(job).getRaw(), file, null, 1)) {
      run.startPartition();
      run.addAll(sort());
      run.endPartition();
      largestRecord = Math.max(largestRecord, run.largestRecord);
      runs.add(new FileRun(file, run.index.getIndex(0)));
    }
    buffer.clear();
  }

  /** Called once, after all has been added. */
  public void forEach(Visitor visitor) throws IOException {
    RawKeyValueIterator records;
    if (runs.isEmpty()) {
      records = LoserTree.of(sort());
    } else {
      spill();
      buffer = new SortBuffer(0, () -> 1);
      records = merger.open(runs, largestRecord);
    }
    while (records.next()) {

      DataInputBuffer value = records.getValue();
      visitor.visit(value.getData(), value.getPosition(), value.getLength());
    }
  }

  @Override
  public void close() throws IOException {
    buffer = new SortBuffer(0, () -> 1);
    merger.close();
  }
}
