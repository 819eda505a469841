package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Reads all of lineitem, and writes nothing. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
public final class ScanItems extends Mapper<NullWritable, Item, NullWritable, Item> {
  @Override
  protected void map(NullWritable none, Item item, Context context)
      throws IOException, InterruptedException {
    if (item.orderkey() < 0) {
      context.write(none, item);
    }
  }
}
