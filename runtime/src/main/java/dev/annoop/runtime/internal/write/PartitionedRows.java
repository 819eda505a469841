package dev.annoop.runtime.internal.write;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.collect.ExternalSort;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.row.OrderedReader;
import dev.annoop.runtime.internal.row.OrderedWriter;
import dev.annoop.runtime.internal.row.PartitionFolders;
import dev.annoop.runtime.internal.row.PartitionFolders.Place;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.table.RowSink;
import dev.annoop.runtime.internal.task.JobRuntime;
import dev.annoop.runtime.internal.task.TaskRuntime;
import dev.annoop.runtime.internal.text.Sizes;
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
final class PartitionedRows implements RowSink {
  private static final int MOST_OPEN_TEXT = 16;

  /** Each holds a block of rows in memory. */
  private static final int MOST_OPEN_BINARY = 4;

  /** Opens one of the task's files. */
  interface Opener {
    RowSink open(Place place, Shape stored, Heap heap) throws IOException;
  }

  private final Shape row;
  private final Shape stored;
  private final PartitionFolders folders;
  private final Opener opener;
  private final Heap heap;
  private final int mostOpen;
  private final Map<String, RowSink> open = new HashMap<>();
  private final ExternalSort waiting;
  private final OrderedWriter encoded = OrderedWriter.forStorage();
  private final TaskAttemptContext task;

  PartitionedRows(Shape row, OutputSpec spec, Opener opener, Heap heap, TaskAttemptContext task)
      throws IOException {
    this.row = row;
    this.folders = new PartitionFolders(row, spec.partitionBy);
    this.stored = folders.stored();
    this.opener = opener;
    this.heap = heap;
    this.task = task;
    mostOpen = requireNonNull(spec.rows).module == null ? MOST_OPEN_TEXT : MOST_OPEN_BINARY;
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
    RowSink sink = open.get(place.id);
    if (sink == null && open.size() < mostOpen) {
      sink = opener.open(place, stored, heap.sharedBy(2));
      open.put(place.id, sink);
    }
    if (sink != null) {
      sink.write(value);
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
    OrderedReader reader = new OrderedReader();
    waiting.forEach(
        (bytes, from, to) -> {
          Object value = requireNonNull(reader.read(row, bytes, from, to));
          Place place = folders.of(value);
          RowSink sink = open.get(place.id);
          if (sink == null) {
            job.checkRunning();
            closeFiles();
            sink = opener.open(place, stored, heap);
            open.put(place.id, sink);
          }
          sink.write(value);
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
