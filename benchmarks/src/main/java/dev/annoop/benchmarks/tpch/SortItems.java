package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import dev.annoop.TotalOrder;
import java.io.IOException;
import java.time.LocalDate;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Puts lineitem in total order of ship date. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@TotalOrder
public final class SortItems {
  private SortItems() {}

  static class ByDate extends Mapper<NullWritable, Item, LocalDate, Item> {
    @Override
    protected void map(NullWritable none, Item item, Context context)
        throws IOException, InterruptedException {
      context.write(item.shipdate(), item);
    }
  }

  static class Write extends Reducer<LocalDate, Item, NullWritable, Item> {
    @Override
    protected void reduce(LocalDate day, Iterable<Item> items, Context context)
        throws IOException, InterruptedException {
      for (Item item : items) {
        context.write(NullWritable.get(), item);
      }
    }
  }
}
