package dev.annoop.examples.rows;

import dev.annoop.InputRows;
import dev.annoop.RowFormat;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@InputRows(RowFormat.JSON)
class OrdersMapper extends Mapper<NullWritable, Order, Long, Order> {
  @Override
  protected void map(NullWritable none, Order order, Context context)
      throws IOException, InterruptedException {
    context.write(order.userId(), order);
  }
}
