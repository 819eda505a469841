package dev.annoop.benchmarks.jobs;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SortValues;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Counts each user's sessions, with rows. */
@CombineSmallFiles
@InputRows(RowFormat.CSV)
@SortValues("time")
public final class Sessions {
  private static final long GAP = 1800;

  private Sessions() {}

  @Row
  record Event(String user, long time, int millis) {}

  @Row
  record Usage(String user, int sessions, long millis) {}

  static class ByUser extends Mapper<NullWritable, Event, String, Event> {
    @Override
    protected void map(NullWritable none, Event event, Context context)
        throws IOException, InterruptedException {
      context.write(event.user(), event);
    }
  }

  static class Count extends Reducer<String, Event, NullWritable, Usage> {
    @Override
    protected void reduce(String user, Iterable<Event> events, Context context)
        throws IOException, InterruptedException {
      int sessions = 0;
      long millis = 0;
      long last = 0;
      for (Event event : events) {
        sessions += event.time() - last > GAP ? 1 : 0;
        millis += event.millis();
        last = event.time();
      }
      context.write(NullWritable.get(), new Usage(user, sessions, millis));
    }
  }
}
