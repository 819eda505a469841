package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Sum;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Query 6. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.CSV)
@Aggregate(RevenueChange.Total.class)
@MapReduceJob
public class RevenueChange
    extends Mapper<NullWritable, RevenueChange.Line, NullWritable, RevenueChange.Revenue> {
  private static final BigDecimal LEAST_DISCOUNT = new BigDecimal("0.05");
  private static final BigDecimal MOST_DISCOUNT = new BigDecimal("0.07");
  private static final BigDecimal QUANTITY_LIMIT = new BigDecimal("24.00");

  @Row
  record Line(
      BigDecimal quantity, BigDecimal extendedprice, BigDecimal discount, LocalDate shipdate) {}

  @Row
  record Revenue(BigDecimal revenue) {}

  @Row
  record Total(@Sum BigDecimal revenue) {}

  @Override
  protected void map(NullWritable none, Line line, Context context)
      throws IOException, InterruptedException {
    if (line.shipdate().getYear() == 1994
        && line.discount().compareTo(LEAST_DISCOUNT) >= 0
        && line.discount().compareTo(MOST_DISCOUNT) <= 0
        && line.quantity().compareTo(QUANTITY_LIMIT) < 0) {
      context.write(none, new Revenue(line.extendedprice().multiply(line.discount())));
    }
  }
}
