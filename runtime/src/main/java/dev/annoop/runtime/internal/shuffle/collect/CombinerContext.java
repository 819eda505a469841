package dev.annoop.runtime.internal.shuffle.collect;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.shuffle.sort.LoserTree;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.KeyTable;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.apache.hadoop.mapreduce.task.ReduceContextImpl;
import org.jspecify.annotations.Nullable;

/**
 * Shows a combiner groups that are already known. Hadoop's own context would read and compare the
 * key again for each value.
 */
final class CombinerContext extends ReduceContextImpl<Object, Object, Object, Object> {
  private static final int FETCHED = 64;

  /** Receives what the combiner emits. */
  interface Output {
    void add(int partition, Object key, Object value) throws IOException;
  }

  private final Output output;
  private final SerDe keyReader;
  private final SerDe valueReader;
  private final Values iterator = new Values();

  // The current run.
  private int partition;
  private int[] keys = {};
  private KeyTable table = new KeyTable();
  private ValueLog log = new ValueLog();
  private int[] values = {};
  private int[] firsts = {};
  private long written;

  private int nextKey;
  private int nextValue;
  private int endOfValues;
  private @Nullable Object key;
  private @Nullable Object value;

  CombinerContext(MapOutputCollector.Context task, Output output)
      throws IOException, InterruptedException {
    super(
        task.getJobConf(),
        task.getMapTask().getTaskID(),
        LoserTree.empty(),
        null,
        null,
        null,
        null,
        task.getReporter(),
        null,
        Classes.erased(task.getJobConf().getMapOutputKeyClass()),
        Classes.erased(task.getJobConf().getMapOutputValueClass()));
    this.output = output;
    keyReader = new SerDe(getConfiguration(), getMapOutputKeyClass());
    valueReader = new SerDe(getConfiguration(), getMapOutputValueClass());
  }

  /**
   * Key {@code k}'s values start at the {@code values} from {@code firsts[k]} to {@code firsts[k +
   * 1]}.
   */
  void run(int partition, int[] keys, KeyTable table, ValueLog log, int[] values, int[] firsts)
      throws IOException, InterruptedException {
    this.partition = partition;
    this.keys = keys;
    this.table = table;
    this.log = log;
    this.values = values;
    this.firsts = firsts;
    nextKey = nextValue = endOfValues = 0;
    written = 0;
    key = value = null;
    Reducer<Object, Object, Object, Object> combiner =
        Classes.instance(
            getConfiguration().get(MRJobConfig.COMBINE_CLASS_ATTR), getConfiguration());
    combiner.run(new WrappedReducer<>().getReducerContext(this));
    getCounter(TaskCounter.COMBINE_INPUT_RECORDS)
        .increment(
            Arrays.stream(keys).mapToLong(number -> firsts[number + 1] - firsts[number]).sum());
    getCounter(TaskCounter.COMBINE_OUTPUT_RECORDS).increment(written);
    progress();
  }

  @Override
  public boolean nextKey() throws IOException {
    if (nextKey == keys.length) {
      return false;
    }
    int number = keys[nextKey++];
    key = keyReader.read(table.keys.array, table.start(number), table.length(number), key);
    nextValue = firsts[number];
    endOfValues = firsts[number + 1];
    readValue();
    iterator.holdsValue = true;
    return true;
  }

  private void readValue() throws IOException {
    if (nextValue % FETCHED == 0) {
      log.prefetch(values, nextValue, Math.min(values.length, nextValue + FETCHED));
    }
    int start = values[nextValue++];
    value = valueReader.read(log.values.array, start, log.lengthAt(start), value);
  }

  @Override
  public boolean nextKeyValue() throws IOException {
    if (nextValue == endOfValues) {
      return nextKey();
    }
    readValue();
    iterator.holdsValue = false;
    return true;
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

  @Override
  public void write(Object key, Object value) throws IOException {
    written++;
    progress();
    output.add(partition, key, value);
  }

  private final class Values extends GroupValues implements ReduceContext.ValueIterator<Object> {
    private int marked = -1;

    @Override
    public boolean hasUnread() {
      return nextValue < endOfValues;
    }

    @Override
    public void read() throws IOException {
      readValue();
    }

    @Override
    public @Nullable Object current() {
      return value;
    }

    @Override
    public void mark() {
      marked = nextValue - 1;
    }

    @Override
    public void reset() throws IOException {
      if (marked < 0) {
        throw new IOException("Reset called without a previous mark");
      }
      nextValue = marked;
      holdsValue = false;
    }

    @Override
    public void clearMark() {
      marked = -1;
    }

    @Override
    public void resetBackupStore() {
      marked = -1;
    }
  }
}
