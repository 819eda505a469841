package dev.annoop.testjobs;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SortValues;
import dev.annoop.TotalOrder;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Each user's latest visit, in the users' order. */
@CombineSmallFiles
@InputRows(RowFormat.CSV)
@SortValues("time desc")
@TotalOrder
@MapReduceJob(combiner = Latest.First.class, reducer = Latest.First.class)
final class Latest {
  private Latest() {}

  @Row
  record Visit(String user, long time) {}

  static class ByUser extends Mapper<NullWritable, Visit, String, Visit> {
    @Override
    protected void map(NullWritable none, Visit visit, Context context)
        throws IOException, InterruptedException {
      context.write(visit.user(), visit);
    }
  }

  static class First extends Reducer<String, Visit, String, Visit> {
    @Override
    protected void reduce(String user, Iterable<Visit> visits, Context context)
        throws IOException, InterruptedException {
      context.write(user, visits.iterator().next());
    }
  }
}
