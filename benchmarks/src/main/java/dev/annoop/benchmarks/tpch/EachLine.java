package dev.annoop.benchmarks.tpch;

import dev.annoop.Column;
import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import dev.annoop.aggregate.Sum;
import java.io.IOException;
import java.math.BigDecimal;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Groups lineitem by its own key, so that no group repeats: with an aggregate, and by hand. */
public final class EachLine {
  private EachLine() {}

  @Row
  record Line(long orderkey, int linenumber, BigDecimal quantity) {}

  @Row
  record Key(long orderkey, int linenumber) {}

  @Row
  record Total(
      long orderkey,
      int linenumber,
      @Count long lines,
      @Sum @Column(precision = 18, scale = 2) BigDecimal quantity) {}

  @CombineSmallFiles
  @InputRows(RowFormat.PARQUET)
  @OutputRows(RowFormat.PARQUET)
  @Aggregate(Total.class)
  @MapReduceJob
  static class AggregateLines extends Mapper<NullWritable, Line, NullWritable, Line> {}

  @CombineSmallFiles
  @InputRows(RowFormat.PARQUET)
  @OutputRows(RowFormat.PARQUET)
  @MapReduceJob(reducer = Add.class)
  static class ReduceLines extends Mapper<NullWritable, Line, Key, BigDecimal> {
    @Override
    protected void map(NullWritable none, Line line, Context context)
        throws IOException, InterruptedException {
      context.write(new Key(line.orderkey(), line.linenumber()), line.quantity());
    }
  }

  static class Add extends Reducer<Key, BigDecimal, NullWritable, Total> {
    @Override
    protected void reduce(Key key, Iterable<BigDecimal> quantities, Context context)
        throws IOException, InterruptedException {
      long lines = 0;
      BigDecimal sum = BigDecimal.ZERO;
      for (BigDecimal quantity : quantities) {
        lines++;
        sum = sum.add(quantity);
      }
      context.write(NullWritable.get(), new Total(key.orderkey(), key.linenumber(), lines, sum));
    }
  }
}
