package dev.annoop.runtime.internal.output.write;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.format.PartitionFolders.Place;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.shuffle.sort.ExternalSort;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.internal.spi.row.RowWriter;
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
final class PartitionedRows implements RowWriter {
  private static final int MOST_OPEN_TEXT = 16;

  /** Each holds a block of rows in memory. */
  private static final int MOST_OPEN_BINARY = 4;

  /** Opens one of the task's files. */
  interface Opener {
    RowWriter open(Place place, DataType stored, Heap heap) throws IOException;
  }

  private final DataType row;
  private final DataType stored;
  private final PartitionFolders folders;
  private final Opener opener;
  private final Heap heap;
  private final int mostOpen;
  private final Map<String, RowWriter> open = new HashMap<>();
  private final ExternalSort waiting;
  private final OrderedEncoder encoded = OrderedEncoder.forStorage();
  private final TaskAttemptContext task;

  PartitionedRows(DataType row, OutputSpec spec, Opener opener, Heap heap, TaskAttemptContext task)
      throws IOException {
    this.row = row;
    this.folders = new PartitionFolders(row, spec.partitionBy);
    this.stored = folders.stored();
    this.opener = opener;
    this.heap = heap;
    this.task = task;
    mostOpen = requireNonNull(spec.rows).isBinary() ? MOST_OPEN_BINARY : MOST_OPEN_TEXT;
    waiting =
        new ExternalSort(
            Classes.jobConf(task.getConfiguration()),
            Math.min(100 * Sizes.MB, heap.bytes / 10),
            task);
    TaskRuntime.of(task.getConfiguration()).closeAtEnd(this::abandon);
  }

  @Override
  public void write(Object value) throws IOException {
    Place place = folders.of(value);
    RowWriter writer = open.get(place.id);
    if (writer == null && open.size() < mostOpen) {
      writer = opener.open(place, stored, heap.sharedBy(2));
      open.put(place.id, writer);
    }
    if (writer != null) {
      writer.write(value);
      return;
    }
    encoded.set(row, value);
    waiting.add(place.id, encoded);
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
          Place place = folders.of(value);
          RowWriter writer = open.get(place.id);
          if (writer == null) {
            job.checkRunning();
            closeFiles();
            writer = opener.open(place, stored, heap);
            open.put(place.id, writer);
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
