package dev.annoop.runtime.internal.shuffle.collect;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.hadoop.LostWrite;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.shuffle.sort.RecordBytes;
import dev.annoop.runtime.internal.shuffle.sort.SortBuffer;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/**
 * Collects a map task's output. It combines by hash for as long as keys repeat, and sorts the rest.
 * All of it runs on the mapper's thread, under the lock of the mapper's context.
 */
public final class Collector implements MapOutputCollector<Object, Object> {
  /** Up to here, a combiner sees every record, as it does in Hadoop's own collector. */
  private static final int ALWAYS_COMBINE_LIMIT = 10_000;

  private @Nullable State state;

  @Override
  public void init(Context context) throws IOException, ClassNotFoundException {
    try {
      state = new State(context);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  @Override
  public void collect(Object key, Object value, int partition)
      throws IOException, InterruptedException {
    requireNonNull(state).collect(key, value, partition);
  }

  @Override
  public void flush() throws IOException, InterruptedException {
    State closing = state;
    // Hadoop calls this again after a failure.
    state = null;
    if (closing != null) {
      closing.finish();
    }
  }

  @Override
  public void close() {}

  private static final class State {
    private final JobRuntime job;
    private final int partitions;
    private final long budget;
    private final RecordBytes record;
    private final Spills spills;
    private final KeySampler sampler;

    private final Counter recordCount;
    private final Counter byteCount;
    private SortBuffer buffer;
    private @Nullable HashCombiner hashing;
    private long bytes;

    private final LostWrite loss = new LostWrite("Map output could not be kept");

    State(Context context) throws IOException, InterruptedException, ClassNotFoundException {
      JobConf conf = context.getJobConf();
      int megabytes = conf.getInt(MRJobConfig.IO_SORT_MB, MRJobConfig.DEFAULT_IO_SORT_MB);
      if (megabytes < 1 || megabytes > 2047) {
        throw new IOException(
            MRJobConfig.IO_SORT_MB + " must be from 1 to 2047, not " + megabytes + ".");
      }
      job = JobRuntime.of(conf);
      ShuffleSpec shuffle = job.plan.spec.shuffle;
      partitions = conf.getNumReduceTasks();
      // An aggregate or a top N runs ahead of the collector, and has the other half.
      budget =
          megabytes
              * Sizes.MB
              / (shuffle.aggregator != null || (shuffle.sortsRows() && shuffle.limit >= 0) ? 2 : 1);
      record = new RecordBytes(conf);
      spills = new Spills(context);
      sampler = new KeySampler(context);

      recordCount = context.getReporter().getCounter(TaskCounter.MAP_OUTPUT_RECORDS);
      byteCount = context.getReporter().getCounter(TaskCounter.MAP_OUTPUT_BYTES);
      // A combiner with groups of its own, or with sorted values, needs its input in order.
      boolean hashes =
          shuffle.combiner != null && conf.get(MRJobConfig.COMBINER_GROUP_COMPARATOR_CLASS) == null;
      hashing = hashes ? new HashCombiner(context, budget / 2) : null;
      // Hadoop counts mapping as two thirds of the task.
      buffer =
          new SortBuffer(
              hashes ? budget / 2 : budget, () -> 1.5 * context.getReporter().getProgress());
    }

    void collect(Object key, Object value, int partition) throws IOException, InterruptedException {
      loss.check();
      if (partition < 0 || partition >= partitions) {
        throw new IOException(
            "Illegal partition for " + Encoded.unwrap(key) + " (" + partition + ")");
      }
      record.set(key, value);
      sampler.offer(record.key);
      Internals.count(recordCount);
      int length = record.key.length + record.value.length;
      bytes += length;
      try {
        if (hashing == null) {
          withRoomFor(length).add(partition, record.key, record.value);
        } else if (hashing.add(partition, record)) {
          endBatch(hashing);
        }
      } catch (IOException | InterruptedException | RuntimeException | Error e) {
        loss.note(e);
        throw e;
      }
    }

    private void endBatch(HashCombiner table) throws IOException, InterruptedException {
      if (table.keysRepeat()) {
        spills.expectRepeats();
        table.combine();
        if (table.isFull(2)) {
          table.drain(this::withRoomFor);
        }
      } else {
        table.drain(this::withRoomFor);
        hashing = null;
        buffer.budget = budget;
      }
    }

    private SortBuffer withRoomFor(int recordLength) throws IOException, InterruptedException {
      if (!buffer.hasRoom(recordLength)) {
        buffer = spills.spill(buffer, false);
      }
      return buffer;
    }

    void finish() throws IOException, InterruptedException {
      loss.check();
      job.checkRunning();
      if (hashing != null) {
        hashing.combine();
        hashing.drain(this::withRoomFor);
      }
      spills.spill(buffer, hashing == null && buffer.count <= ALWAYS_COMBINE_LIMIT);
      hashing = null;
      buffer = new SortBuffer(0, () -> 1);
      spills.finish();
      sampler.leaveNote(job);
      byteCount.increment(bytes);
    }
  }
}
