package dev.annoop.runtime.internal.hadoop.mapred;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Reducer;

/** Runs a reducer or combiner of the {@code mapred} API. */
final class MapredReducer extends Reducer<Object, Object, Object, Object> {
  private final org.apache.hadoop.mapred.Reducer<Object, Object, Object, Object> reducer;

  MapredReducer(Object reducer) {
    this.reducer = Classes.erased(reducer);
  }

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    OutputCollector<Object, Object> output = Mapred.collector(context);
    Reporter reporter = new ContextReporter(context);
    Class<?> keyClass = context.getMapOutputKeyClass();
    Mapred.configure(reducer, context);
    try (org.apache.hadoop.mapred.Reducer<Object, Object, Object, Object> open = reducer) {
      Object key = null;
      SerDe keys = null;
      while (context.nextKey()) {
        // In this API the key stays the group's first, while the other changes it with each value.
        Object current = context.getCurrentKey();
        if (keys == null && (current instanceof Writable || keyClass.isInstance(current))) {
          keys = new SerDe(context.getConfiguration(), current.getClass());
        }
        key = keys == null ? current : keys.copy(current, key);
        open.reduce(key, context.getValues().iterator(), output, reporter);
      }
    }
  }
}
