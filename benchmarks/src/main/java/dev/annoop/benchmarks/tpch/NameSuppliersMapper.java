package dev.annoop.benchmarks.tpch;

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

/** Gives each line its supplier's name, from a side file. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
class NameSuppliersMapper
    extends Mapper<
        NullWritable, NameSuppliersMapper.Line, NullWritable, NameSuppliersMapper.Named> {
  @Row
  record Line(long orderkey, long suppkey) {}

  @Row
  record Supplier(long suppkey, String name) {}

  @Row
  record Named(long orderkey, String name) {}

  @CacheFile(format = RowFormat.PARQUET, key = "suppkey")
  Map<Long, Supplier> suppliers;

  @Override
  protected void map(NullWritable none, Line line, Context context)
      throws IOException, InterruptedException {
    context.write(
        none, new Named(line.orderkey(), requireNonNull(suppliers.get(line.suppkey())).name()));
  }
}
