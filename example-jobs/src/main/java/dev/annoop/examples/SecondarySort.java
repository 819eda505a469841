package dev.annoop.examples;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputDelimiter;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SortValues;
import dev.annoop.TotalOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/**
 * From lines of a name, a tab and a score, writes each name once with its scores, highest first.
 */
@CombineSmallFiles
@InputRows(value = RowFormat.TSV, header = false)
@SortValues("score desc")
@TotalOrder
@OutputDelimiter("\t")
@MapReduceJob(description = "Lists each name's scores, highest first.")
public final class SecondarySort {
  private SecondarySort() {}

  @Row
  static final class Result {
    String name = "";
    long score;
  }

  static class ByName extends Mapper<NullWritable, Result, String, Result> {
    @Override
    protected void map(NullWritable none, Result result, Context context)
        throws IOException, InterruptedException {
      context.write(result.name, result);
    }
  }

  static class Collect extends Reducer<String, Result, String, List<Long>> {
    @Override
    protected void reduce(String name, Iterable<Result> results, Context context)
        throws IOException, InterruptedException {
      List<Long> scores = new ArrayList<>();
      results.forEach(result -> scores.add(result.score));
      context.write(name, scores);
    }
  }
}
