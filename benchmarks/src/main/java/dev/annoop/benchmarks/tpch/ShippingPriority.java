package dev.annoop.benchmarks.tpch;

import static java.util.Objects.requireNonNull;

import dev.annoop.CacheFile;
import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.TotalOrder;
import dev.annoop.runtime.JoinReducer;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Query 3: the customers are a side file, and the orders are joined with their items. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.CSV)
@TotalOrder(
    by = {"revenue desc", "orderdate"},
    limit = 10)
@MapReduceJob(mappers = {ShippingPriority.Orders.class, ShippingPriority.Items.class})
public final class ShippingPriority
    extends JoinReducer<
        Long, ShippingPriority.Placed, BigDecimal, NullWritable, ShippingPriority.Unshipped> {
  private static final LocalDate DAY = LocalDate.of(1995, 3, 15);

  @Row
  record Customer(long custkey, String mktsegment) {}

  @Row
  record Placed(long orderkey, long custkey, LocalDate orderdate, int shippriority) {}

  @Row
  record Line(long orderkey, BigDecimal extendedprice, BigDecimal discount, LocalDate shipdate) {}

  @Row
  record Unshipped(long orderkey, BigDecimal revenue, LocalDate orderdate, int shippriority) {}

  static class Orders extends Mapper<NullWritable, Placed, Long, Placed> {
    @CacheFile(format = RowFormat.PARQUET, key = "custkey")
    Map<Long, Customer> customers;

    @Override
    protected void map(NullWritable none, Placed order, Context context)
        throws IOException, InterruptedException {
      if (order.orderdate().isBefore(DAY)
          && requireNonNull(customers.get(order.custkey())).mktsegment().equals("BUILDING")) {
        context.write(order.orderkey(), order);
      }
    }
  }

  static class Items extends Mapper<NullWritable, Line, Long, BigDecimal> {
    @Override
    protected void map(NullWritable none, Line line, Context context)
        throws IOException, InterruptedException {
      if (line.shipdate().isAfter(DAY)) {
        context.write(
            line.orderkey(),
            line.extendedprice().multiply(BigDecimal.ONE.subtract(line.discount())));
      }
    }
  }

  @Override
  protected void join(Long key, List<Placed> orders, Iterable<BigDecimal> amounts, Context context)
      throws IOException, InterruptedException {
    for (Placed order : orders) {
      Optional<BigDecimal> revenue =
          StreamSupport.stream(amounts.spliterator(), false).reduce(BigDecimal::add);
      if (revenue.isPresent()) {
        context.write(
            NullWritable.get(),
            new Unshipped(key, revenue.get(), order.orderdate(), order.shippriority()));
      }
    }
  }
}
