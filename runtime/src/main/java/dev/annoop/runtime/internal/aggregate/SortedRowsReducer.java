package dev.annoop.runtime.internal.aggregate;

import dev.annoop.runtime.internal.job.JobRuntime;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Reducer;

/** Writes the rows that the shuffle has sorted by their fields, up to the limit. */
public final class SortedRowsReducer extends Reducer<Object, Object, Object, Object> {
  @Override
  public void run(Context context) throws IOException, InterruptedException {
    int limit = JobRuntime.planOf(context.getConfiguration()).spec.shuffle.limit;
    for (long left = limit < 0 ? Long.MAX_VALUE : limit;
        left > 0 && context.nextKeyValue();
        left--) {
      context.write(NullWritable.get(), context.getCurrentValue());
    }
  }
}
