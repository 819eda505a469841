package dev.annoop.runtime.internal.shuffle.collect;

import dev.annoop.runtime.internal.shuffle.sort.RecordBytes;
import dev.annoop.runtime.internal.shuffle.sort.SortBuffer;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.KeyTable;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.apache.hadoop.mapred.MapOutputCollector;

/** Groups records by hash and combines them in batches, so that fewer need sorting. */
final class HashCombiner {
  /** Few enough values to stay in the CPU's cache. */
  private static final int BATCH = 256 * 1024;

  /** How many records wait to be looked up together. */
  private static final int WAITING = 64;

  /** Supplies the buffer for each record that leaves the table. */
  interface Buffers {
    SortBuffer withRoomFor(int recordLength) throws IOException, InterruptedException;
  }

  private final CombinerContext combiner;
  private final RecordBytes emitted;
  private final int partitions;
  private final long budget;
  private final SortBuffer waiting;
  private final int[] hashes = new int[WAITING];
  private KeyTable table = new KeyTable();
  private ValueLog log = new ValueLog();
  private ValueLog spare = new ValueLog();

  /** How many of the log's first values the combiner itself has emitted. */
  private int combined;

  /** How many records have come since the table was last empty. */
  private long taken;

  HashCombiner(MapOutputCollector.Context task, long budget)
      throws IOException, InterruptedException {
    this.combiner = new CombinerContext(task, this::addCombined);
    this.emitted = new RecordBytes(task.getJobConf());
    this.partitions = task.getJobConf().getNumReduceTasks();
    this.budget = budget;
    this.waiting = new SortBuffer(Math.min(budget / 8, 64 * Sizes.KB), () -> 1);
  }

  /** Returns whether a batch is complete. */
  boolean add(int partition, RecordBytes record) {
    hashes[waiting.count] = KeyTable.hash(partition, record.key, 0, record.key.length);
    waiting.add(partition, record.key, record.value);
    if (waiting.count < WAITING && waiting.hasRoom(0)) {
      return false;
    }
    putWaiting();
    return log.count - combined >= Math.max(BATCH, 3 * Math.max(combined, table.count / 3))
        || isFull(1);
  }

  private void putWaiting() {
    table.prefetch(hashes, waiting.count);
    for (int i = 0, record = SortBuffer.HEADER;
        i < waiting.count;
        i++, record = waiting.next(record)) {
      int keyLength = waiting.keyLength(record);
      log.add(
          table.numberOf(hashes[i], waiting.partition(record), waiting.records, record, keyLength),
          waiting.records,
          record + keyLength,
          waiting.valueLength(record));
    }
    taken += waiting.count;
    waiting.clear();
  }

  private void addCombined(int partition, Object key, Object value) throws IOException {
    emitted.set(key, value);
    Bytes bytes = emitted.key;
    int hash = KeyTable.hash(partition, bytes, 0, bytes.length);
    int number = table.numberOf(hash, partition, bytes, 0, bytes.length);
    log.add(number, emitted.value, 0, emitted.value.length);
  }

  /** Whether the logs could not grow by this factor. There are two, and each may be half empty. */
  boolean isFull(int growth) {
    return table.size() + 3L * growth * log.used() > budget;
  }

  boolean keysRepeat() {
    return table.count < 0.9 * taken;
  }

  /** Combines each key that has a new value. As in Hadoop, each partition gets an instance. */
  void combine() throws IOException, InterruptedException {
    putWaiting();
    ValueLog batch = log;
    log = spare;
    spare = batch;
    int keys = table.count;
    int[] firsts = new int[keys + 2];
    boolean[] fresh = new boolean[keys];
    for (int i = combined; i < batch.count; i++) {
      fresh[batch.keys[i]] = true;
    }
    int[] values = grouped(batch.keys, batch.count, firsts, i -> batch.starts[i]);
    int[] partitionOf = new int[keys];
    for (int key = 0; key < keys; key++) {
      partitionOf[key] = fresh[key] ? table.partition(key) : partitions;
    }
    int[] partitionFirsts = new int[partitions + 3];
    int[] byPartition = grouped(partitionOf, keys, partitionFirsts, key -> key);
    for (int i = 0; i < combined; i++) {
      if (!fresh[batch.keys[i]]) {
        log.add(batch.keys[i], batch.values, batch.starts[i], batch.lengthAt(batch.starts[i]));
      }
    }
    for (int partition = 0; partition < partitions; partition++) {
      if (partitionFirsts[partition] < partitionFirsts[partition + 1]) {
        combiner.run(
            partition,
            Arrays.copyOfRange(
                byPartition, partitionFirsts[partition], partitionFirsts[partition + 1]),
            table,
            batch,
            values,
            firsts);
      }
    }
    batch.clear();
    combined = log.count;
  }

  /**
   * A stable counting sort of the items by their labels. {@code firsts} has two more elements than
   * there are labels, and gets the start of each label's items.
   */
  private static int[] grouped(int[] labels, int count, int[] firsts, IntUnaryOperator item) {
    for (int i = 0; i < count; i++) {
      firsts[labels[i] + 2]++;
    }
    for (int i = 1; i < firsts.length; i++) {
      firsts[i] += firsts[i - 1];
    }
    int[] items = new int[count];
    for (int i = 0; i < count; i++) {
      items[firsts[labels[i] + 1]++] = item.applyAsInt(i);
    }
    return items;
  }

  void drain(Buffers buffers) throws IOException, InterruptedException {
    spare = new ValueLog();
    for (int i = 0; i < log.count; i++) {
      int key = log.keys[i];
      int start = log.starts[i];
      SortBuffer buffer = buffers.withRoomFor(table.length(key) + log.lengthAt(start));
      buffer.add(
          table.partition(key),
          table.keys.array,
          table.start(key),
          table.length(key),
          log.values.array,
          start,
          log.lengthAt(start));
    }
    table = new KeyTable();
    log = new ValueLog();
    combined = 0;
    taken = 0;
  }
}
