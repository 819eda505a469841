package dev.annoop.benchmarks.tpch;

import dev.annoop.Column;
import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.JoinReducer;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Joins orders with lineitem, and sums each order's revenue. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@MapReduceJob(mappers = {OrderRevenue.OrdersMapper.class, OrderRevenue.ItemsMapper.class})
public final class OrderRevenue {
  private OrderRevenue() {}

  @Row
  record Head(long orderkey, long custkey, LocalDate orderdate) {}

  @Row
  record Line(long orderkey, BigDecimal extendedprice, BigDecimal discount) {}

  @Row
  record Revenue(
      long orderkey,
      long custkey,
      LocalDate orderdate,
      @Column(precision = 18, scale = 4) BigDecimal revenue) {}

  static class OrdersMapper extends Mapper<NullWritable, Head, Long, Head> {
    @Override
    protected void map(NullWritable none, Head order, Context context)
        throws IOException, InterruptedException {
      context.write(order.orderkey(), order);
    }
  }

  static class ItemsMapper extends Mapper<NullWritable, Line, Long, BigDecimal> {
    @Override
    protected void map(NullWritable none, Line line, Context context)
        throws IOException, InterruptedException {
      context.write(
          line.orderkey(), line.extendedprice().multiply(BigDecimal.ONE.subtract(line.discount())));
    }
  }

  static class Join extends JoinReducer<Long, Head, BigDecimal, NullWritable, Revenue> {
    @Override
    protected void join(Long key, List<Head> orders, Iterable<BigDecimal> amounts, Context context)
        throws IOException, InterruptedException {
      BigDecimal sum = BigDecimal.ZERO;
      for (BigDecimal amount : amounts) {
        sum = sum.add(amount);
      }
      for (Head order : orders) {
        context.write(
            NullWritable.get(), new Revenue(key, order.custkey(), order.orderdate(), sum));
      }
    }
  }
}
