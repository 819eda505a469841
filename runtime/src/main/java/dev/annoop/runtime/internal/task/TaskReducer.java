package dev.annoop.runtime.internal.task;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.aggregate.AggregateReducer;
import dev.annoop.runtime.internal.aggregate.SortedRowsReducer;
import dev.annoop.runtime.internal.aggregate.TopRows;
import dev.annoop.runtime.internal.hadoop.mapred.Mapred;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.job.GroupKeys;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.output.write.SideOutputs;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.encode.TaskOutput;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.jspecify.annotations.Nullable;

/** Runs the user's reducer. */
public class TaskReducer extends WrappedReducer<Object, Object, Object, Object> {
  private @Nullable SideOutputs sides;

  Class<?> type(ShuffleSpec shuffle) {
    if (shuffle.aggregator != null) {
      return AggregateReducer.class;
    }
    if (shuffle.sortsRows()) {
      return SortedRowsReducer.class;
    }
    return shuffle.reducer == null ? Reducer.class : shuffle.reducer;
  }

  /** The only reducer sorts its own result, which saves a second pass. */
  TaskOutput output(ReduceContext<?, ?, Object, Object> context, TaskRuntime task)
      throws IOException {
    ShuffleSpec shuffle = task.plan.spec.shuffle;
    TaskOutput last = TaskOutput.toFile(context, task, TaskCounter.REDUCE_OUTPUT_RECORDS);
    long budget = Math.min(256 * Sizes.MB, task.heap().bytes / 8);
    return shuffle.sortsResult() && (shuffle.limit >= 0 || task.plan.reducers == 1)
        ? new TopRows(task.plan.spec.mainOutput().value, last, context, budget)
        : last;
  }

  void start(TaskAttemptContext context, TaskRuntime task) {
    sides = new SideOutputs(context, task);
  }

  void finish(TaskRuntime task) throws IOException, InterruptedException {
    requireNonNull(sides).finish();
    task.closeWriters();
    task.checkSideFiles();
  }

  @Override
  public final void run(Reducer<Object, Object, Object, Object>.Context hadoopContext)
      throws IOException, InterruptedException {
    Configuration conf = hadoopContext.getConfiguration();
    TaskRuntime task = TaskRuntime.of(conf);
    ReduceContext<Object, Object, Object, Object> context =
        task.shuffled == null ? hadoopContext : task.shuffled.context(hadoopContext);
    Class<?> type = type(task.plan.spec.shuffle);
    boolean reducing = task.attempt.getTaskType() == TaskType.REDUCE;
    InputSpec lead = task.plan.spec.leadInput();
    if (lead.skips() && reducing && task.attempt.getTaskID().getId() == 0) {
      // The committer would find the same, but only after all the reducing.
      new SkipLists(requireNonNull(task.plan.destination), conf).checkLimits(lead);
    }
    try {
      start(hadoopContext, task);
      ShuffleSpec shuffle = task.plan.spec.shuffle;
      TaskOutput output = output(context, task);
      GroupKeys keys = GroupKeys.areNeeded(shuffle) ? new GroupKeys(context) : null;
      if (reducing) {
        task.groupKeys = keys;
      }
      Mapred.reducer(task.create(type.getName(), conf))
          .run(new UserContext(context, task.job, output, keys));
      output.endGroup();
      output.finish();
      finish(task);
    } catch (Exception | Error e) {
      throw task.report(task.blame(type, describeKey(context), null, e));
    }
  }

  private static String describeKey(ReduceContext<?, ?, ?, ?> task) {
    try {
      Object key = task.getCurrentKey();
      return key == null || key instanceof Bytes ? "" : " on the key " + Escapes.show(key);
    } catch (IOException | InterruptedException | RuntimeException e) {
      // The task's own exception matters more.
      return "";
    }
  }

  /** The context that the user's reducer gets. It is public because libraries reflect on it. */
  public final class UserContext extends WrappedReducer<Object, Object, Object, Object>.Context {
    private final JobRuntime job;
    private final TaskOutput output;
    private final @Nullable GroupKeys keys;

    private UserContext(
        ReduceContext<Object, Object, Object, Object> task,
        JobRuntime job,
        TaskOutput output,
        @Nullable GroupKeys keys) {
      super(task);
      this.job = job;
      this.output = output;
      this.keys = keys;
    }

    @Override
    public boolean nextKey() throws IOException, InterruptedException {
      job.checkRunning();
      output.endGroup();
      boolean found = super.nextKey();
      if (keys != null && found) {
        keys.startGroup();
      }
      return found;
    }

    @Override
    public @Nullable Object getCurrentKey() throws IOException, InterruptedException {
      return keys == null ? super.getCurrentKey() : keys.current();
    }

    @Override
    public Iterable<Object> getValues() throws IOException, InterruptedException {
      return keys == null ? super.getValues() : keys.values();
    }

    @Override
    public void write(Object givenKey, Object givenValue) throws IOException, InterruptedException {
      job.checkRunning();
      Object key = keys == null ? givenKey : keys.asKey(givenKey);
      Object value = keys == null ? givenValue : keys.asValue(givenValue);
      output.write(key, value);
    }
  }
}
