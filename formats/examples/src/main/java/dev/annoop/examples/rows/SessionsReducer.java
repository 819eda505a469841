package dev.annoop.examples.rows;

import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Param;
import dev.annoop.RowFormat;
import dev.annoop.SortValues;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Reducer;

@SortValues("time")
@OutputRows(RowFormat.PARQUET)
@MapReduceJob(description = "Counts each user's sessions, from CSV into Parquet.")
class SessionsReducer extends Reducer<String, Event, NullWritable, Usage> {
  @Param(description = "The seconds of silence that end a session.")
  long gap = 1800;

  @Override
  protected void reduce(String user, Iterable<Event> events, Context context)
      throws IOException, InterruptedException {
    int sessions = 0;
    long millis = 0;
    long last = 0;
    for (Event event : events) {
      sessions += sessions == 0 || event.time() - last > gap ? 1 : 0;
      millis += event.millis();
      last = event.time();
    }
    context.write(NullWritable.get(), new Usage(user, sessions, millis));
  }
}
