package dev.annoop.runtime.internal.output.write;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.shuffle.sort.ExternalSort;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.sink.Partitions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Writes one file in each partition that a task has rows for. The first few stay open. Rows of the
 * others are sorted by partition on the local disk, and written at the end, one file at a time.
 */
public final class PartitionedRows implements RowWriter {
  static final int MOST_OPEN_TEXT = 16;

  /** Each holds a block of rows in memory. */
  public static final int MOST_OPEN_BINARY = 4;

  private final DataType row;
  private final Partitions partitions;
  private final Heap heap;
  private final int mostOpen;
  private final Map<String, RowWriter> open = new HashMap<>();
  private final ExternalSort waiting;
  private final OrderedEncoder encoded = OrderedEncoder.forStorage();
  private final TaskAttemptContext task;

  public PartitionedRows(
      Partitions partitions, int mostOpen, DataType row, Heap heap, TaskAttemptContext task)
      throws IOException {
    this.row = row;
    this.partitions = partitions;
    this.heap = heap;
    this.task = task;
    this.mostOpen = mostOpen;
    waiting =
        new ExternalSort(
            Classes.jobConf(task.getConfiguration()),
            Math.min(100 * Sizes.MB, heap.bytes / 10),
            task);
    TaskRuntime.of(task.getConfiguration()).closeAtEnd(this::abandon);
  }

  @Override
  public void write(Object value) throws IOException {
    String id = partitions.idOf(value);
    RowWriter writer = open.get(id);
    if (writer == null && open.size() < mostOpen) {
      writer = partitions.open(value, heap.sharedBy(2));
      open.put(id, writer);
    }
    if (writer != null) {
      writer.write(value);
      return;
    }
    encoded.set(row, value);
    waiting.add(id, encoded);
  }

  @Override
  public void close() throws IOException {
    try {

      closeFiles();
      writeWaiting();
    } finally {
      abandon();
    }
  }

  private void writeWaiting() throws IOException {
    JobRuntime job = JobRuntime.of(task.getConfiguration());
    OrderedDecoder reader = new OrderedDecoder();
    waiting.forEach(
        (bytes, from, to) -> {
          Object value = requireNonNull(reader.read(row, bytes, from, to));
          String id = partitions.idOf(value);
          RowWriter writer = open.get(id);
          if (writer == null) {
            job.checkRunning();
            closeFiles();
            writer = partitions.open(value, heap);
            open.put(id, writer);
          }
          writer.write(value);
          task.progress();
        });
    closeFiles();
  }

  private void closeFiles() throws IOException {
    for (String id : new ArrayList<>(open.keySet())) {
      requireNonNull(open.remove(id)).close();
    }
  }

  void abandon() {
    open.values().forEach(IOUtils::closeStream);
    open.clear();
    IOUtils.closeStream(waiting);
  }
}
