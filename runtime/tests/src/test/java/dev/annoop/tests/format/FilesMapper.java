package dev.annoop.tests.format;

import dev.annoop.MapReduceJob;
import dev.annoop.OutputDelimiter;
import dev.annoop.WholeFile;
import dev.annoop.tests.format.TextRowsTest.Order;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Mapper;

@WholeFile(relativePaths = true)
@OutputDelimiter(",")
@MapReduceJob(reducers = 0)
class FilesMapper extends Mapper<String, byte[], String, Order> {
  @Override
  protected void map(String path, byte[] bytes, Context context)
      throws IOException, InterruptedException {
    context.write(path, new Order(bytes.length, "a,b", null));
  }
}
