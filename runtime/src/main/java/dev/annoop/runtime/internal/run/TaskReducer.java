package dev.annoop.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.skip.SkipLedger;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.task.JobRuntime;
import dev.annoop.runtime.internal.task.TaskRuntime;
import dev.annoop.runtime.internal.text.Escapes;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;

/** Runs the user's reducer. */
public class TaskReducer extends WrappedReducer<Object, Object, Object, Object> {
  Class<?> type(ShuffleSpec shuffle) {
    return shuffle.reducer == null ? Reducer.class : shuffle.reducer;
  }

  void finish(TaskRuntime task) throws IOException {
    task.closeWriters();
    task.checkSideFiles();
  }

  @Override
  public final void run(Reducer<Object, Object, Object, Object>.Context context)
      throws IOException {
    Configuration conf = context.getConfiguration();
    TaskRuntime task = TaskRuntime.of(conf);
    Class<?> type = type(task.plan.spec.shuffle);
    if (task.input().skips()
        && task.attempt.getTaskType() == TaskType.REDUCE
        && task.attempt.getTaskID().getId() == 0) {
      // The committer would find the same, but only after all the reducing.
      new SkipLedger(requireNonNull(task.plan.destination), conf)
          .checkLimits(task.input(), conf.getInt(MRJobConfig.NUM_MAPS, 0));
    }
    try {
      UserClass.reducer(task, type.getName(), conf).run(new StoppableContext(context, task.job));
      finish(task);
    } catch (Exception | Error e) {
      throw task.report(task.blame(type, describeKey(context), null, e));
    }
  }

  private static String describeKey(Reducer<?, ?, ?, ?>.Context task) {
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

    StoppableContext(ReduceContext<Object, Object, Object, Object> task, JobRuntime job) {
      super(task);
      this.job = job;
    }

    @Override
    public boolean nextKey() throws IOException, InterruptedException {
      job.checkRunning();
      return super.nextKey();
    }

    @Override
    public void write(Object key, Object value) throws IOException, InterruptedException {
      job.checkRunning();
      super.write(key, value);
    }
  }
}
