package dev.annoop.runtime.internal.task;

import dev.annoop.runtime.BadRecordException;
import dev.annoop.runtime.internal.aggregate.HashAggregator;
import dev.annoop.runtime.internal.aggregate.TopRows;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.hadoop.mapred.Mapred;
import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.input.source.FileSource;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.encode.RecordEncoder;
import dev.annoop.runtime.internal.shuffle.encode.TaskOutput;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.batch.Batch;
import dev.annoop.runtime.internal.spi.sink.ChosenPartitions;
import dev.annoop.runtime.internal.spi.source.PartitionKeys;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.jspecify.annotations.Nullable;

/** Runs a new mapper for each piece, as if it were a task, or one mapper for all pieces. */
public final class MapperRunner extends WrappedMapper<Object, Object, Object, Object> {
  private final MapContext<Object, Object, Object, Object> task;
  private final SplitReader reader;
  private final TaskRuntime runtime;
  private final boolean perPiece;
  private final @Nullable FileCounters counters;
  private final TaskOutput output;
  private Configuration conf;
  private TaskAttemptID attempt;
  private Class<?> type;
  private boolean inRecord;

  /**
   * Whether the mapper has written for the current record, and how many side records there were
   * before it.
   */
  private boolean written;

  private long sideRecords;

  /** Whether rows may go to the output in batches, without the mapper. */
  private final boolean passesBatches;

  /** Null unless the run has {@code --only-changed}, and a row could leave its partition. */
  private final PartitionKeys.@Nullable Guard guard;

  private boolean inSetup;
  private long setupNanos;

  /** The task's records must come from {@code reader}. */
  public MapperRunner(
      MapContext<Object, Object, Object, Object> task, SplitReader reader, TaskRuntime runtime)
      throws IOException {
    this.task = task;
    this.output = outputOf(task, runtime);
    this.reader = reader;
    this.runtime = runtime;
    this.attempt = task.getTaskAttemptID();
    this.perPiece = runtime.input().mapperPerFile;
    boolean combined = perPiece && reader.holdsManyFiles();
    this.type = runtime.input().mapper;
    // A file keeps no row that it is given, as a sink or another format may.
    this.passesBatches =
        (output instanceof HashAggregator || runtime.rowFile != null) && passesRowsOn(type);
    if (passesBatches) {
      reader.giveBatches();
    }
    ChosenPartitions chosen =
        runtime.plan.destination == null ? null : runtime.plan.destination.replaced;
    // A file's own column wins over its folder, so even a row that is passed on may stray.
    boolean mayStray = !passesRowsOn(type) || runtime.input().source instanceof FileSource;
    this.guard = chosen != null && mayStray ? chosen.keys.guard() : null;
    this.counters = combined ? new FileCounters(task) : null;
    if (combined) {
      conf = new FileConfiguration(task.getConfiguration());
    } else {
      conf = perPiece ? task.getConfiguration() : new GuardedConf();
    }
  }

  private static boolean passesRowsOn(Class<?> mapper) {
    return Mapper.class.isAssignableFrom(mapper)
        && Stream.of(
                Classes.method(mapper, "run", Mapper.Context.class),
                Classes.method(mapper, "map", Object.class, Object.class, Mapper.Context.class))
            .allMatch(method -> method != null && method.getDeclaringClass() == Mapper.class);
  }

  /** Chooses what stands between the mapper and Hadoop. */
  private static TaskOutput outputOf(
      TaskInputOutputContext<?, ?, Object, Object> task, TaskRuntime runtime) throws IOException {
    if (runtime.plan.reducers == 0) {
      return TaskOutput.toFile(task, runtime, TaskCounter.MAP_OUTPUT_RECORDS);
    }
    TaskOutput last = TaskOutput.to(task);
    ShuffleSpec shuffle = runtime.plan.spec.shuffle;
    if (!shuffle.encodes()) {
      return last;
    }
    // The collector has the other half.
    long budget =
        task.getConfiguration().getInt(MRJobConfig.IO_SORT_MB, MRJobConfig.DEFAULT_IO_SORT_MB)
            * Sizes.MB
            / 2;
    if (shuffle.aggregator != null) {
      return new HashAggregator(shuffle, last, budget);
    }
    RecordEncoder encoder =
        new RecordEncoder(shuffle, runtime.input().index, task.getConfiguration());
    TaskOutput encoding =
        new TaskOutput() {
          @Override
          public void write(Object key, Object value) throws IOException, InterruptedException {
            task.write(encoder.key(key, value), encoder.value(value));
          }
        };
    return shuffle.sortsRows() && shuffle.limit >= 0
        ? new TopRows(shuffle.value, encoding, task, budget)
        : encoding;
  }

  public void run() throws TaskFailure {
    long started = System.nanoTime();
    try {

      Context context = new PieceContext();
      if (counters != null) {
        runEachFile(context, counters);
      } else if (!perPiece) {
        runOne(context);
      } else {
        while (reader.nextPiece()) {
          runOne(context);
        }
      }
      output.finish();
      runtime.checkSideFiles();
    } catch (TaskFailure e) {
      throw e;
    } catch (Exception | Error e) {
      String where = perPiece ? " on " + reader.describePiece() : "";
      where = inRecord ? " on " + reader.position() : where;
      throw runtime.blame(type, where, where.isEmpty() ? null : reader.file(), e);
    }
    task.getCounter(CounterNames.GROUP, CounterNames.SETUP_MILLIS)
        .increment(setupNanos / 1_000_000);
    task.getCounter(CounterNames.GROUP, CounterNames.MAPPER_MILLIS)
        .increment((System.nanoTime() - started) / 1_000_000);
  }

  /** Gives each file all that a task of its own would: ids, configuration and counters. */
  private void runEachFile(Context context, FileCounters counters)
      throws IOException, InterruptedException {
    reader.initialize(task.getInputSplit(), context);
    while (reader.nextPiece()) {
      attempt = runtime.alias(reader.piece());
      ((FileConfiguration) conf).setAttempt(attempt);
      runOne(context);
      counters.endFile();
      conf = ((FileConfiguration) conf).restored();
    }
  }

  private void runOne(Context context) throws IOException, InterruptedException {
    runtime.job.checkRunning();
    inSetup = true;
    setupNanos -= System.nanoTime();
    type = Internals.mapperFor(runtime.input().mapper, reader::split);
    Mapper<Object, Object, Object, Object> mapper =
        Mapred.mapper(runtime.create(type.getName(), conf));
    if (runtime.input().badRecords.isOn()) {
      SkippingLoop.run(mapper, context, this::skip);
    } else {
      mapper.run(context);
    }
    endSetup();
    inRecord = false;
    runtime.closeWriters();
  }

  private void skip(BadRecordException reason) throws IOException, InterruptedException {
    if (written || runtime.sideRecords.get() != sideRecords) {
      throw new IOException(
          "The record cannot be skipped, since the mapper has written for it. Check a record before"
              + " writing.",
          reason);
    }
    reader.skipRecord(reason);
  }

  private void checkPartition(Object key, Object value) throws IOException {
    if (guard != null && inRecord && !reader.partition().isEmpty()) {
      guard.check(key, value, reader.partition());
    }
  }

  private void endSetup() {
    if (inSetup) {
      inSetup = false;
      setupNanos += System.nanoTime();
    }
  }

  private void checkFileIsKnown() {
    if (!perPiece && !inRecord) {
      throw new IllegalStateException(
          "With mapperPerFile = false, one mapper reads many files. Ask for the input file in"
              + " map(), not in setup() or cleanup().");
    }
  }

  /** The context that the user's mapper gets. It is public because libraries reflect on it. */
  public final class PieceContext extends Context {
    private final Counter recordCount = task.getCounter(TaskCounter.MAP_INPUT_RECORDS);
    private long calls;

    private PieceContext() {
      super(task);
    }

    @Override
    public boolean nextKeyValue() throws IOException, InterruptedException {
      endSetup();
      runtime.job.checkRunning();
      do {
        inRecord = passesBatches ? nextAfterBatches() : nextRecord();
      } while (!inRecord && !perPiece && reader.nextPiece());
      written = false;
      sideRecords = runtime.sideRecords.get();
      return inRecord;
    }

    /** Does for each batch what the mapper would do for its rows. */
    private boolean nextAfterBatches() throws IOException, InterruptedException {
      while (nextRecord()) {
        Object value = reader.getCurrentValue();
        if (!(value instanceof Batch)) {
          return true;
        }
        runtime.job.checkRunning();
        Batch batch = (Batch) value;
        inRecord = true;
        recordCount.increment(batch.count() - 1);
        // Progress is worth computing for each batch.
        calls = 0;
        if (output instanceof HashAggregator) {
          write(NullWritable.get(), batch);
        } else {
          checkPartition(NullWritable.get(), batch);
        }
        while (!batch.isSpent()) {
          write(NullWritable.get(), batch.nextView());
        }
      }
      return false;
    }

    /** Hadoop's reader computes progress for each record, so most records bypass it. */
    private boolean nextRecord() throws IOException, InterruptedException {
      runtime.liveness.progress();
      if (++calls < 1024 || calls % 256 == 0) {
        return task.nextKeyValue();
      }
      boolean found = reader.nextKeyValue();
      if (found) {
        Internals.count(recordCount);
      }
      return found;
    }

    @Override
    public void write(Object key, Object value) throws IOException, InterruptedException {
      written = true;
      checkPartition(key, value);
      if (runtime.plan.reducers == 0) {
        output.write(key, value);
        return;
      }
      runtime.liveness.progress();
      if (!runtime.plan.placement.mayShareState) {
        output.write(key, value);
        return;
      }
      // A mapper may write from several threads, as it may in Hadoop. This lock covers the encoder,
      // the partitioner and the collector.
      synchronized (MapperRunner.this) {
        output.write(key, value);
      }
    }

    @Override
    public Object getCurrentKey() throws IOException, InterruptedException {
      return reader.getCurrentKey();
    }

    @Override
    public Object getCurrentValue() throws IOException, InterruptedException {
      return reader.getCurrentValue();
    }

    @Override
    public InputSplit getInputSplit() {
      checkFileIsKnown();
      return reader.split();
    }

    @Override
    public Counter getCounter(Enum<?> name) {
      return counters == null ? task.getCounter(name) : counters.get(name);
    }

    @Override
    public Counter getCounter(String group, String name) {
      return counters == null ? task.getCounter(group, name) : counters.get(group, name);
    }

    @Override
    public TaskAttemptID getTaskAttemptID() {
      return attempt;
    }

    @Override
    public Configuration getConfiguration() {
      return conf;
    }
  }

  /** A configuration that names the input file only while there is a record from it. */
  private final class GuardedConf extends JobConf {
    GuardedConf() {
      super(task.getConfiguration());
      setClassLoader(task.getConfiguration().getClassLoader());
    }

    @Override
    public String get(String name) {
      return isAboutFile(name) ? task.getConfiguration().get(name) : super.get(name);
    }

    @Override
    public String get(String name, String otherwise) {
      return isAboutFile(name)
          ? task.getConfiguration().get(name, otherwise)
          : super.get(name, otherwise);
    }

    private boolean isAboutFile(String name) {
      boolean aboutFile = name.startsWith("mapreduce.map.input.") || name.startsWith("map.input.");
      if (aboutFile) {
        checkFileIsKnown();
      }
      return aboutFile;
    }
  }
}
