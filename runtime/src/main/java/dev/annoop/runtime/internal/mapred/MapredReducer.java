package dev.annoop.runtime.internal.mapred;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.hadoop.Serial;
import java.io.IOException;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Reducer;

/** Runs a reducer or combiner of the {@code mapred} API. */
public final class MapredReducer extends Reducer<Object, Object, Object, Object> {
  private final org.apache.hadoop.mapred.Reducer<Object, Object, Object, Object> reducer;

  public MapredReducer(Object reducer) {
    this.reducer = Classes.erased(reducer);
  }

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    OutputCollector<Object, Object> output = MapredTasks.collector(context);
    Reporter reporter = new ContextReporter(context);
    Serial keys = new Serial(context.getConfiguration(), context.getMapOutputKeyClass());
    MapredTasks.configure(reducer, context);
    try (org.apache.hadoop.mapred.Reducer<Object, Object, Object, Object> open = reducer) {
      Object key = null;
      while (context.nextKey()) {
        // In this API the key stays the group's first, while the other changes it with each value.
        key = keys.copy(context.getCurrentKey(), key);
        open.reduce(key, context.getValues().iterator(), output, reporter);
      }
    }
  }
}
