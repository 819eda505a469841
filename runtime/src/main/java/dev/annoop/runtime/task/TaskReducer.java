package dev.annoop.runtime.task;

import dev.annoop.runtime.commit.SideWriters;
import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.Escapes;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.LocalRun;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;

/** Runs the user's reducer. */
class TaskReducer extends WrappedReducer<Object, Object, Object, Object> {
  String key() {
    return Keys.REDUCER;
  }

  void finish(UserClass reducer, Configuration conf) throws IOException {
    SideWriters.closeAll(conf);
    reducer.checkSideFiles();
  }

  @Override
  public final void run(Reducer<Object, Object, Object, Object>.Context task) throws IOException {
    LocalRun run = LocalRun.enter();
    Configuration conf = task.getConfiguration();
    try {
      UserClass reducer = new UserClass(conf, Classes.named(conf, key()));
      reducer.newReducer(conf).run(new StoppableContext(task, run));
      finish(reducer, conf);
    } catch (Exception | Error e) {
      SideWriters.discardAll(conf);
      throw run.fail(UserClass.failure(task, key(), describeKey(task), e));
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
    private final LocalRun run;

    StoppableContext(ReduceContext<Object, Object, Object, Object> task, LocalRun run) {
      super(task);
      this.run = run;
    }

    @Override
    public boolean nextKey() throws IOException, InterruptedException {
      run.checkRunning();
      return super.nextKey();
    }

    @Override
    public void write(Object key, Object value) throws IOException, InterruptedException {
      run.checkRunning();
      super.write(key, value);
    }
  }
}
