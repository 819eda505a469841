package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Query 6. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.CSV)
public final class RevenueChange {
  private static final BigDecimal LEAST_DISCOUNT = new BigDecimal("0.05");
  private static final BigDecimal MOST_DISCOUNT = new BigDecimal("0.07");
  private static final BigDecimal QUANTITY_LIMIT = new BigDecimal("24.00");

  private RevenueChange() {}

  @Row
  record Line(
      BigDecimal quantity, BigDecimal extendedprice, BigDecimal discount, LocalDate shipdate) {}

  @Row
  record Revenue(BigDecimal revenue) {}

  static class Select extends Mapper<NullWritable, Line, Integer, BigDecimal> {
    @Override
    protected void map(NullWritable none, Line line, Context context)
        throws IOException, InterruptedException {
      if (line.shipdate().getYear() == 1994
          && line.discount().compareTo(LEAST_DISCOUNT) >= 0
          && line.discount().compareTo(MOST_DISCOUNT) <= 0
          && line.quantity().compareTo(QUANTITY_LIMIT) < 0) {
        context.write(1994, line.extendedprice().multiply(line.discount()));
      }
    }
  }

  static class Sum extends Reducer<Integer, BigDecimal, NullWritable, Revenue> {
    @Override
    protected void reduce(Integer year, Iterable<BigDecimal> amounts, Context context)
        throws IOException, InterruptedException {
      BigDecimal sum = BigDecimal.ZERO;
      for (BigDecimal amount : amounts) {
        sum = sum.add(amount);
      }
      context.write(NullWritable.get(), new Revenue(sum));
    }
  }
}
