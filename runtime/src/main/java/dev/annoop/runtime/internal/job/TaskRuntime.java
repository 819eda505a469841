package dev.annoop.runtime.internal.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.Output;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.hadoop.JavaSerializer;
import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.input.skip.Skips;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** The state of one task attempt: its plan, its fields' values and its open outputs. */
public final class TaskRuntime {
  /** Gives a reducer the records that bypass Hadoop's context. */
  public interface Shuffled {
    ReduceContext<Object, Object, Object, Object> context(
        ReduceContext<Object, Object, Object, Object> hadoopContext)
        throws IOException, InterruptedException;
  }

  /** The real attempt, since the mapper of each combined file sees one of its own. */
  private static final String ATTEMPT_KEY = "annoop.task.attempt";

  public final JobRuntime job;
  public final TaskPlan plan;
  public final TaskAttemptID attempt;
  private final FieldFiller fields;

  /** Slow work calls this with each record to say that the task is alive. */
  public final Progressable liveness;

  /** What a map task has passed over. */
  public final Skips skips;

  /** The writer of the task's own file of rows, which Hadoop opens before the user's code runs. */
  public @Nullable RowWriter rowFile;

  /** How many records have gone to the {@link #openWriters}. */
  public final AtomicLong sideRecords = new AtomicLong();

  /** The writers that the user's code has opened and not closed. */
  public final Set<Closeable> openWriters = ConcurrentHashMap.newKeySet();

  /** Under Annoop's own shuffle, a reduce task's records. */
  public @Nullable Shuffled shuffled;

  /** The task's side outputs by name. The sampler's drop what they are given. */
  public Function<String, Output<Object>> sideOutputs = TaskRuntime::nowhere;

  /** It is set while a reducer runs whose groups can hold keys that differ. */
  public @Nullable GroupKeys groupKeys;

  /** When the task started, in milliseconds since 1970. */
  public final long startedAt = System.currentTimeMillis();

  /** When the user's code ended without a failure, in milliseconds since 1970, or 0 until then. */
  public volatile long endedAt;

  /** What the task has taken in so far. */
  public final Counter inputRecords;

  public final Counter inputBytes;

  private int input;
  private final List<Closeable> resources = new CopyOnWriteArrayList<>();
  private final Configuration conf;

  /**
   * Hadoop's own flag. The local runner leaves it unset for a failed task, whose reporting thread
   * then runs for ever, or ends the JVM.
   */
  private final AtomicBoolean done;

  private final Thread thread = Thread.currentThread();

  /** The task numbers that the mappers of this task's files have had. */
  private final IntStream.Builder aliases = IntStream.builder();

  private TaskRuntime(JobRuntime job, TaskAttemptContext context) throws IOException {
    this.job = job;
    this.conf = context.getConfiguration();
    this.plan = JobRuntime.planOf(conf);
    this.attempt = context.getTaskAttemptID();
    this.fields = new FieldFiller(this, plan, conf);
    this.skips =
        new Skips(
            plan.spec.leadInput(),
            plan.inputFiles,
            plan.inputBytes,
            plan.destination == null || !plan.spec.leadInput().skips()
                ? null
                : new SkipLists(plan.destination, conf),
            attempt);
    boolean maps = attempt.getTaskType() == TaskType.MAP;
    this.inputRecords =
        context.getCounter(maps ? TaskCounter.MAP_INPUT_RECORDS : TaskCounter.REDUCE_INPUT_RECORDS);
    this.inputBytes =
        maps
            ? context.getCounter(FileInputFormatCounter.BYTES_READ)
            : context.getCounter(TaskCounter.REDUCE_SHUFFLE_BYTES);
    this.done = Internals.doneFlag(context);
    this.liveness = Internals.liveness(context);
  }

  /** Called on the task's own thread, with a context that Hadoop made. */
  public static TaskRuntime start(TaskAttemptContext context) throws IOException {
    Configuration conf = context.getConfiguration();
    conf.set(ATTEMPT_KEY, context.getTaskAttemptID().toString());
    JobRuntime job = JobRuntime.of(conf);
    if (!job.tasks.containsKey(conf.get(ATTEMPT_KEY))) {
      job.tasks.put(conf.get(ATTEMPT_KEY), new TaskRuntime(job, context));
    }
    return of(conf);
  }

  /** Finds the task from its configuration, or from any copy of that. */
  public static TaskRuntime of(Configuration conf) {
    return requireNonNull(JobRuntime.of(conf).tasks.get(conf.get(ATTEMPT_KEY)));
  }

  /** The real attempt's id, or null outside a task. */
  public static @Nullable String attemptOf(Configuration conf) {
    return conf.get(ATTEMPT_KEY);
  }

  /** Sets which of the job's inputs this task maps. */
  public void setInput(int index) {
    input = index;
  }

  public InputSpec input() {
    return plan.spec.inputs.get(input);
  }

  /** The attempt id for the mapper of one piece, which no piece of any input shares. */
  public TaskAttemptID alias(Piece piece) {
    int number = Math.toIntExact((long) piece.number * plan.spec.inputs.size() + input);
    aliases.add(number);
    return aliasId(number);
  }

  private TaskAttemptID aliasId(int number) {
    return org.apache.hadoop.mapred.TaskAttemptID.downgrade(
        new TaskAttemptID(new TaskID(attempt.getJobID(), TaskType.MAP, number), attempt.getId()));
  }

  /**
   * The ids under which the user's code has run; asked for once. With aliases, the real id may be
   * another task's.
   */
  public Set<String> attemptNames() {
    Set<String> names =
        aliases.build().mapToObj(number -> aliasId(number).toString()).collect(toSet());
    return names.isEmpty() ? Collections.singleton(attempt.toString()) : names;
  }

  /** Creates a user's mapper, combiner or reducer of either API, with its fields filled. */
  public Object create(String className, Configuration userConf) throws IOException {
    Object instance = fields.create(className, userConf);
    // The adapters for the mapred API configure theirs.
    if (instance instanceof Mapper || instance instanceof Reducer) {
      ReflectionUtils.setConf(instance, userConf);
    }
    return instance;
  }

  public void checkSideFiles() throws IOException {
    fields.checkSideFiles();
  }

  /** This task's share of the heap. */
  public Heap heap() {
    return plan.placement.taskHeap(attempt.getTaskType());
  }

  /** A writer that is never closed would lose its last rows. */
  public void closeWriters() throws IOException {
    for (Closeable writer : openWriters) {
      writer.close();
    }
  }

  /**
   * Called when the user's code is done. The local runner keeps every task until the job ends, so
   * this lets go of all that leads to the task's buffers.
   */
  public void end() throws IOException {
    closeWriters();
    closeResources();
    endedAt = System.currentTimeMillis();
    shuffled = null;
    groupKeys = null;
    sideOutputs = TaskRuntime::nowhere;
  }

  private static Output<Object> nowhere(String name) {
    return value -> {};
  }

  private void closeResources() {
    resources.forEach(IOUtils::closeStream);
    resources.clear();
  }

  /** Registers what a failure would otherwise leave open in the client's JVM. */
  public void closeAtEnd(Closeable resource) {
    resources.add(resource);
  }

  void discard() {
    closeResources();
    done.set(true);
    openWriters.forEach(IOUtils::closeStream);
    IOUtils.closeStream(skips);
  }

  /** What to report when a user's class has thrown. */
  public TaskFailure blame(Class<?> who, String where, @Nullable String file, Throwable cause) {
    String name = who.getName().substring(who.getName().lastIndexOf('.') + 1).replace('$', '.');
    // The class that happened to need the last of the heap is not to blame.
    return new TaskFailure(
        cause instanceof OutOfMemoryError
            ? "The task ran out of memory"
                + where
                + ", in "
                + plan.placement.heap(attempt.getTaskType())
                + "."
            : who.getName().startsWith("dev.annoop.runtime.")
                ? "The task failed" + where
                : name + " threw" + where,
        file,
        cause);
  }

  /** Gets a failure to the client, which Hadoop would give only its text. */
  public TaskFailure report(TaskFailure failure) {
    if (plan.placement.sharesJvm) {
      job.fail(failure);
      done.set(true);
    } else {
      try {
        job.leaveNote(attempt.toString(), JavaSerializer.pack(failure), conf);
      } catch (IOException | RuntimeException e) {
        // The client then makes do with the text.
      }
    }
    return failure;
  }

  /** A thread inside {@code System.exit} is waiting for the client. */
  boolean isLive() {
    return thread.isAlive()
        && Arrays.stream(thread.getStackTrace())
            .noneMatch(frame -> frame.getClassName().equals("java.lang.Shutdown"));
  }
}
