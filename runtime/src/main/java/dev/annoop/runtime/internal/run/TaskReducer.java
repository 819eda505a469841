package dev.annoop.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.shuffle.CombinerOutput;
import dev.annoop.runtime.internal.skip.SkipLedger;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.task.JobRuntime;
import dev.annoop.runtime.internal.task.TaskRuntime;
import dev.annoop.runtime.internal.text.Escapes;
import dev.annoop.runtime.internal.write.SideOutputs;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.jspecify.annotations.Nullable;

/** Runs the user's reducer. */
public class TaskReducer extends WrappedReducer<Object, Object, Object, Object> {
  private @Nullable SideOutputs sides;

  Class<?> type(ShuffleSpec shuffle) {
    return shuffle.reducer == null ? Reducer.class : shuffle.reducer;
  }

  /** Null where Hadoop takes the output as it is. */
  @Nullable CombinerOutput output(ReduceContext<?, ?, Object, Object> context, ShuffleSpec shuffle)
      throws IOException {
    return null;
  }

  void start(TaskAttemptContext context, TaskRuntime task) {
    sides = new SideOutputs(context, task);
  }

  void finish(TaskRuntime task) throws IOException, InterruptedException {
    requireNonNull(sides).finish();
    task.closeWriters();
    task.fields.checkSideFiles();
  }

  @Override
  public final void run(Reducer<Object, Object, Object, Object>.Context hadoops)
      throws IOException, InterruptedException {
    Configuration conf = hadoops.getConfiguration();
    TaskRuntime task = TaskRuntime.of(conf);
    ReduceContext<Object, Object, Object, Object> context =
        task.shuffled == null ? hadoops : new ShuffledContext(hadoops, task.shuffled);
    Class<?> type = type(task.plan.spec.shuffle);
    boolean reducing = task.attempt.getTaskType() == TaskType.REDUCE;
    InputSpec lead = task.plan.spec.leadInput();
    if (lead.skips() && reducing && task.attempt.getTaskID().getId() == 0) {
      // The committer would find the same, but only after all the reducing.
      new SkipLedger(requireNonNull(task.plan.destination), conf).checkLimits(lead);
    }
    try {
      start(hadoops, task);
      CombinerOutput packed = output(context, task.plan.spec.shuffle);
      UserClass.reducer(task, type.getName(), conf)
          .run(new StoppableContext(context, task.job, packed));
      if (packed != null) {
        packed.flush();
      }
      finish(task);
    } catch (Exception | Error e) {
      throw task.report(task.blame(type, describeKey(context), null, e));
    }
  }

  private static String describeKey(ReduceContext<?, ?, ?, ?> task) {
    try {
      Object key = task.getCurrentKey();
      return key == null ? "" : " on the key " + Escapes.show(key);
    } catch (IOException | InterruptedException | RuntimeException e) {
      // The task's own exception matters more.
      return "";
    }
  }

  private final class StoppableContext
      extends WrappedReducer<Object, Object, Object, Object>.Context {
    private final JobRuntime job;
    private final @Nullable CombinerOutput packed;

    StoppableContext(
        ReduceContext<Object, Object, Object, Object> task,
        JobRuntime job,
        @Nullable CombinerOutput packed) {
      super(task);
      this.job = job;
      this.packed = packed;
    }

    @Override
    public boolean nextKey() throws IOException, InterruptedException {
      job.checkRunning();
      if (packed != null) {
        packed.flush();
      }
      return super.nextKey();
    }

    @Override
    public void write(Object key, Object value) throws IOException, InterruptedException {
      job.checkRunning();
      if (packed != null) {
        packed.write(key, value);
      } else {
        super.write(key, value);
      }
    }
  }
}
