package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import dev.annoop.TotalOrder;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Puts orders in total order of their comments. */
@CombineSmallFiles
@InputRows(RowFormat.CSV)
@OutputRows(RowFormat.CSV)
@TotalOrder
public final class SortComments {
  private SortComments() {}

  static class ByComment extends Mapper<NullWritable, Order, String, Order> {
    @Override
    protected void map(NullWritable none, Order order, Context context)
        throws IOException, InterruptedException {
      context.write(order.comment(), order);
    }
  }

  static class Write extends Reducer<String, Order, NullWritable, Order> {
    @Override
    protected void reduce(String comment, Iterable<Order> orders, Context context)
        throws IOException, InterruptedException {
      for (Order order : orders) {
        context.write(NullWritable.get(), order);
      }
    }
  }
}
