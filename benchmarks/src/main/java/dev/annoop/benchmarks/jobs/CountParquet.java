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
import org.apache.parquet.example.data.Group;

/** Counts the rows of Parquet files by their status. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@MapReduceJob(
    mapper = CountParquet.Rows.class,
    combiner = LongSumReducer.class,
    reducer = LongSumReducer.class)
public final class CountParquet {
  private static final LongWritable ONE = new LongWritable(1);

  private CountParquet() {}

  @Row
  record Request(String status) {}

  static class Rows extends Mapper<NullWritable, Request, Text, LongWritable> {
    @Override
    protected void map(NullWritable none, Request request, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(request.status()), ONE);
    }
  }

  /** For the stock driver. */
  static class Groups extends Mapper<Void, Group, Text, LongWritable> {
    @Override
    protected void map(Void none, Group request, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(request.getString("status", 0)), ONE);
    }
  }
}
