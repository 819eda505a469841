package dev.annoop.runtime.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.encode.FieldKey;
import dev.annoop.runtime.internal.shuffle.encode.TaskOutput;
import dev.annoop.runtime.internal.shuffle.sort.ExternalSort;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.PriorityQueue;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * Holds a task's rows back, and passes them on in the order of {@code @TotalOrder(by = ...)}, up to
 * its limit. The best so far are kept in a heap for as long as they fit in memory, so that most
 * rows cost only a comparison.
 */
public final class TopRows extends TaskOutput {
  private static final int BYTES_PER_ROW = 72;

  /** Of equal rows, the earlier comes first. */
  private static final class Held implements Comparable<Held> {
    final byte[] key;
    final byte[] row;
    final long number;

    Held(Bytes key, Bytes row, long number) {
      this.key = Arrays.copyOf(key.array, key.length);
      this.row = Arrays.copyOf(row.array, row.length);
      this.number = number;
    }

    long size() {
      return (long) BYTES_PER_ROW + key.length + row.length;
    }

    int compareKey(byte[] other, int length) {
      return WritableComparator.compareBytes(key, 0, key.length, other, 0, length);
    }

    @Override
    public int compareTo(Held other) {
      int byKey = compareKey(other.key, other.key.length);
      return byKey != 0 ? byKey : Long.compare(number, other.number);
    }
  }

  private final DataType row;
  private final FieldKey order;
  private final long limit;
  private final long budget;
  private final TaskOutput next;
  private final TaskAttemptContext task;
  private final JobRuntime job;
  private final ExternalSort sort;
  private final OrderedEncoder key = new OrderedEncoder();
  private final OrderedEncoder encoded = OrderedEncoder.forStorage();

  /** The best rows so far, with the worst on top. It is null once rows go to the external sort. */
  private @Nullable PriorityQueue<Held> best;

  private long bytes;
  private long taken;
  private long passedOn;

  public TopRows(Class<?> rowClass, TaskOutput next, TaskAttemptContext task, long budget)
      throws IOException {
    Configuration conf = task.getConfiguration();
    ShuffleSpec shuffle = JobRuntime.planOf(conf).spec.shuffle;
    this.row = DataType.ofRow(Classes.named(rowClass.getName(), conf));
    this.order = new FieldKey(row, shuffle.sortBy);
    this.limit = shuffle.limit < 0 ? Long.MAX_VALUE : shuffle.limit;
    this.budget = budget / 2;
    this.next = next;
    this.task = task;
    job = JobRuntime.of(conf);
    best = shuffle.limit < 0 ? null : new PriorityQueue<>(Collections.<Held>reverseOrder());
    sort = new ExternalSort(Classes.jobConf(conf), best == null ? budget : budget / 2, task);
    TaskRuntime.of(conf).closeAtEnd(sort);
  }

  @Override
  public void write(Object none, Object value) throws IOException {
    key.reset();
    key.write(order.type, order.of(value), false);
    if (best != null && best.size() == limit) {
      if (limit == 0 || best.element().compareKey(key.array, key.length) <= 0) {
        return;
      }
      bytes -= best.remove().size();
    }
    encoded.set(row, value);
    if (best == null) {
      sort.add(key.array, key.length, encoded.array, encoded.length);
      return;
    }
    Held held = new Held(key, encoded, taken++);
    best.add(held);
    bytes += held.size();
    if (bytes > budget) {
      emptyHeap();
    }
  }

  private void emptyHeap() throws IOException {
    Held[] all = best == null ? new Held[0] : best.toArray(new Held[0]);
    best = null;
    Arrays.sort(all);
    for (Held held : all) {
      sort.add(held.key, held.key.length, held.row, held.row.length);
    }
  }

  @Override
  public void finish() throws IOException {
    emptyHeap();
    OrderedDecoder decoder = new OrderedDecoder();
    sort.forEach(
        (stored, from, to) -> {
          job.checkRunning();
          task.progress();
          try {
            if (passedOn++ < limit) {
              next.write(NullWritable.get(), requireNonNull(decoder.read(row, stored, from, to)));
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
          }
        });
    sort.close();
  }
}
