package dev.annoop.benchmarks.tpch;

import dev.annoop.Column;
import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.TotalOrder;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import dev.annoop.aggregate.Mean;
import dev.annoop.aggregate.Sum;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Query 1. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.CSV)
@Aggregate(PricingSummary.Summary.class)
@TotalOrder(by = {"returnflag", "linestatus"})
public final class PricingSummary
    extends Mapper<NullWritable, PricingSummary.Line, NullWritable, PricingSummary.Priced> {
  private static final LocalDate LAST_DAY = LocalDate.of(1998, 9, 2);

  @Row
  record Line(
      BigDecimal quantity,
      BigDecimal extendedprice,
      BigDecimal discount,
      BigDecimal tax,
      String returnflag,
      String linestatus,
      LocalDate shipdate) {}

  @Row
  record Priced(
      String returnflag,
      String linestatus,
      BigDecimal quantity,
      BigDecimal price,
      BigDecimal discount,
      BigDecimal discounted,
      BigDecimal charge) {}

  @Row
  record Summary(
      String returnflag,
      String linestatus,
      @Sum BigDecimal quantity,
      @Sum BigDecimal price,
      @Sum BigDecimal discounted,
      @Sum BigDecimal charge,
      @Mean("quantity") @Column(scale = 2) BigDecimal meanquantity,
      @Mean("price") @Column(scale = 2) BigDecimal meanprice,
      @Mean("discount") @Column(scale = 2) BigDecimal meandiscount,
      @Count long lines) {}

  @Override
  protected void map(NullWritable none, Line line, Context context)
      throws IOException, InterruptedException {
    if (!line.shipdate().isAfter(LAST_DAY)) {
      BigDecimal discounted =
          line.extendedprice().multiply(BigDecimal.ONE.subtract(line.discount()));
      context.write(
          none,
          new Priced(
              line.returnflag(),
              line.linestatus(),
              line.quantity(),
              line.extendedprice(),
              line.discount(),
              discounted,
              discounted.multiply(BigDecimal.ONE.add(line.tax()))));
    }
  }
}
