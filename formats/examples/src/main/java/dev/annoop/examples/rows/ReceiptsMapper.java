package dev.annoop.examples.rows;

import dev.annoop.CacheFile;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.RowFormat;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@InputRows(RowFormat.JSON)
@MapReduceJob(description = "Names the user of each order: a join in the mapper.")
class ReceiptsMapper extends Mapper<NullWritable, Order, String, Long> {
  @CacheFile(format = RowFormat.CSV, key = "id")
  Map<Long, User> users;

  @Override
  protected void map(NullWritable none, Order order, Context context)
      throws IOException, InterruptedException {
    User user = users.get(order.userId());
    context.write(user == null ? "unknown" : user.name(), order.cents());
  }
}
