package dev.annoop.benchmarks.scans;

import static java.util.Objects.requireNonNull;

import dev.annoop.CacheFile;
import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Gives each row the region of its large text column, from a side file. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
class LookUpMapper
    extends Mapper<NullWritable, LookUpMapper.Line, NullWritable, LookUpMapper.Placed> {
  @Row
  record Line(String id3, int v1, double v3) {}

  @Row
  record Customer(String id3, String region, int rank) {}

  @Row
  record Placed(String region, int rank, int v1, double v3) {}

  @CacheFile(format = RowFormat.PARQUET, key = "id3")
  Map<String, Customer> customers;

  @Override
  protected void map(NullWritable none, Line line, Context context)
      throws IOException, InterruptedException {
    Customer customer = requireNonNull(customers.get(line.id3()));
    context.write(none, new Placed(customer.region(), customer.rank(), line.v1(), line.v3()));
  }
}
