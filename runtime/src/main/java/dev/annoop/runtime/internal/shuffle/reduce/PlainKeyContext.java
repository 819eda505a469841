package dev.annoop.runtime.internal.shuffle.reduce;

import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.collect.GroupValues;
import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.shuffle.encode.EncodedSerialization;
import dev.annoop.runtime.internal.shuffle.sort.LoserTree;
import dev.annoop.runtime.internal.shuffle.sort.RunReader;
import dev.annoop.runtime.internal.spi.Bytes;
import java.io.IOException;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/**
 * A reducer's context for plain keys that share a group only if their bytes are equal. Hadoop's own
 * would copy and decode the key again for each value.
 */
final class PlainKeyContext extends ShuffledContext {
  private final LoserTree records;
  private final EncodedSerialization.Values keys;
  private final EncodedSerialization.Values values;
  private final Counter groupCount;
  private final Counter recordCount;
  private final Bytes group = new Bytes();
  private final GroupValues iterator = new Values();

  /** The distinct values of an aggregate are in its keys. */
  private final boolean readsEachKey;

  private boolean hasMore;
  private boolean groupGoesOn;

  private @Nullable Object key;
  private @Nullable Object value;

  PlainKeyContext(
      ReduceContext<Object, Object, Object, Object> task,
      LoserTree records,
      StatusReporter reporter,
      ShuffleSpec shuffle)
      throws IOException, InterruptedException {
    super(task, LoserTree.empty(), reporter);
    this.records = records;
    keys = EncodedSerialization.keys(shuffle, task.getConfiguration());
    values = EncodedSerialization.values(shuffle, task.getConfiguration());
    groupCount = task.getCounter(TaskCounter.REDUCE_INPUT_GROUPS);
    recordCount = task.getCounter(TaskCounter.REDUCE_INPUT_RECORDS);
    readsEachKey = shuffle.aggregator != null;
    hasMore = records.next();
  }

  @Override
  public boolean nextKey() throws IOException {
    while (groupGoesOn) {
      advance();
    }
    if (hasMore) {
      Internals.count(groupCount);
    }
    return nextKeyValue();
  }

  @Override
  public boolean nextKeyValue() throws IOException {
    if (!hasMore) {
      key = value = null;
      return false;
    }
    RunReader run = records.current();
    int end = run.key + run.keyLength;
    iterator.holdsValue = !groupGoesOn;
    if (readsEachKey || !groupGoesOn) {
      key = keys.read(run.buffer, run.key, end, readsEachKey ? key : null);
    }
    if (!groupGoesOn) {
      group.length = 0;
      group.write(run.buffer, run.key, Encoded.Key.lengthBefore(run.buffer, end));
    }
    value = values.read(run.buffer, end, end + run.valueLength, value);
    advance();
    return true;
  }

  private void advance() throws IOException {
    Internals.count(recordCount);
    hasMore = records.next();
    RunReader run = records.current();
    // No encoding is the start of another.
    groupGoesOn =
        hasMore
            && run.keyLength > group.length
            && WritableComparator.compareBytes(
                    group.array, 0, group.length, run.buffer, run.key, group.length)
                == 0;
  }

  @Override
  public @Nullable Object getCurrentKey() {
    return key;
  }

  @Override
  public @Nullable Object getCurrentValue() {
    return value;
  }

  @Override
  public Iterable<Object> getValues() {
    return () -> iterator;
  }

  private final class Values extends GroupValues {
    @Override
    public boolean hasUnread() {
      return groupGoesOn;
    }

    @Override
    public void read() throws IOException {
      nextKeyValue();
    }

    @Override
    public @Nullable Object current() {
      return value;
    }
  }
}
