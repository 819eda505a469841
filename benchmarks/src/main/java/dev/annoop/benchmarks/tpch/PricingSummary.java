package dev.annoop.benchmarks.tpch;

import static java.util.Objects.requireNonNull;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Query 1, with row keys and a combiner. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.CSV)
@MapReduceJob(
    mapper = PricingSummary.Price.class,
    combiner = PricingSummary.Add.class,
    reducer = PricingSummary.Report.class)
public final class PricingSummary {
  private static final LocalDate LAST_DAY = LocalDate.of(1998, 9, 2);

  private PricingSummary() {}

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
  record Group(String returnflag, String linestatus) {}

  @Row
  record Sums(
      BigDecimal quantity,
      BigDecimal price,
      BigDecimal discounted,
      BigDecimal charge,
      BigDecimal discount,
      long lines) {
    static Sums of(Iterable<Sums> values) {
      Sums total = null;
      for (Sums each : values) {
        total = total == null ? each : total.plus(each);
      }
      return requireNonNull(total);
    }

    Sums plus(Sums other) {
      return new Sums(
          quantity.add(other.quantity),
          price.add(other.price),
          discounted.add(other.discounted),
          charge.add(other.charge),
          discount.add(other.discount),
          lines + other.lines);
    }

    BigDecimal mean(BigDecimal sum) {
      return sum.divide(BigDecimal.valueOf(lines), 2, RoundingMode.HALF_UP);
    }
  }

  @Row
  record Summary(
      String returnflag,
      String linestatus,
      BigDecimal quantity,
      BigDecimal price,
      BigDecimal discounted,
      BigDecimal charge,
      BigDecimal meanquantity,
      BigDecimal meanprice,
      BigDecimal meandiscount,
      long lines) {}

  static class Price extends Mapper<NullWritable, Line, Group, Sums> {
    @Override
    protected void map(NullWritable none, Line line, Context context)
        throws IOException, InterruptedException {
      if (!line.shipdate().isAfter(LAST_DAY)) {
        BigDecimal discounted =
            line.extendedprice().multiply(BigDecimal.ONE.subtract(line.discount()));
        context.write(
            new Group(line.returnflag(), line.linestatus()),
            new Sums(
                line.quantity(),
                line.extendedprice(),
                discounted,
                discounted.multiply(BigDecimal.ONE.add(line.tax())),
                line.discount(),
                1));
      }
    }
  }

  static class Add extends Reducer<Group, Sums, Group, Sums> {
    @Override
    protected void reduce(Group group, Iterable<Sums> values, Context context)
        throws IOException, InterruptedException {
      context.write(group, Sums.of(values));
    }
  }

  static class Report extends Reducer<Group, Sums, NullWritable, Summary> {
    @Override
    protected void reduce(Group group, Iterable<Sums> values, Context context)
        throws IOException, InterruptedException {
      Sums sums = Sums.of(values);
      context.write(
          NullWritable.get(),
          new Summary(
              group.returnflag(),
              group.linestatus(),
              sums.quantity(),
              sums.price(),
              sums.discounted(),
              sums.charge(),
              sums.mean(sums.quantity()),
              sums.mean(sums.price()),
              sums.mean(sums.discount()),
              sums.lines()));
    }
  }
}
