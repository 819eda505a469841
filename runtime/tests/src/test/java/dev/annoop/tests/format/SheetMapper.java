package dev.annoop.tests.format;

import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import dev.annoop.tests.format.TextRowsTest.Order;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@OutputRows(value = RowFormat.CSV, delimiter = ";", spreadsheet = true)
@MapReduceJob(reducers = 0)
class SheetMapper extends Mapper<Long, String, NullWritable, Order> {
  @Override
  protected void map(Long offset, String line, Context context)
      throws IOException, InterruptedException {
    context.write(NullWritable.get(), new Order(-offset.intValue(), line, null));
  }
}
