package dev.annoop.benchmarks.jobs;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Reads every field of each event as a row. */
@CombineSmallFiles
@InputRows(RowFormat.CSV)
@MapReduceJob(reducer = LongSumReducer.class)
public class RowTotals extends Mapper<NullWritable, RowTotals.Visit, Text, LongWritable> {
  @Row
  record Visit(String user, long time, String page, int millis) {}

  private long total;

  @Override
  protected void map(NullWritable none, Visit visit, Context context) {
    total += visit.user().length() + visit.time() + visit.page().length() + visit.millis();
  }

  @Override
  protected void cleanup(Context context) throws IOException, InterruptedException {
    context.write(new Text("total"), new LongWritable(total));
  }
}
