package dev.annoop.benchmarks.jobs;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.JoinReducer;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Gives each event its user's country, with rows. */
@CombineSmallFiles
@InputRows(RowFormat.CSV)
@MapReduceJob(mappers = {JoinEvents.UsersMapper.class, JoinEvents.EventsMapper.class})
public final class JoinEvents {
  private JoinEvents() {}

  @Row
  record User(String user, String country) {}

  @Row
  record Event(String user, long time, int millis) {}

  @Row
  record Visit(long time, int millis) {}

  @Row
  record Joined(String country, long time, int millis) {}

  static class UsersMapper extends Mapper<NullWritable, User, String, String> {
    @Override
    protected void map(NullWritable none, User user, Context context)
        throws IOException, InterruptedException {
      context.write(user.user(), user.country());
    }
  }

  static class EventsMapper extends Mapper<NullWritable, Event, String, Visit> {
    @Override
    protected void map(NullWritable none, Event event, Context context)
        throws IOException, InterruptedException {
      context.write(event.user(), new Visit(event.time(), event.millis()));
    }
  }

  static class Join extends JoinReducer<String, String, Visit, String, Joined> {
    @Override
    protected void join(
        String user, List<String> countries, Iterable<Visit> visits, Context context)
        throws IOException, InterruptedException {
      for (Visit visit : visits) {
        for (String country : countries) {
          context.write(user, new Joined(country, visit.time(), visit.millis()));
        }
      }
    }
  }
}
