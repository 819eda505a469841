package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SortValues;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Counts each supplier's distinct parts. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.CSV)
@SortValues
public final class DistinctParts {
  private DistinctParts() {}

  @Row
  record Line(long suppkey, long partkey) {}

  @Row
  record Supplier(long suppkey, long parts) {}

  static class BySupplier extends Mapper<NullWritable, Line, Long, Long> {
    @Override
    protected void map(NullWritable none, Line line, Context context)
        throws IOException, InterruptedException {
      context.write(line.suppkey(), line.partkey());
    }
  }

  static class Count extends Reducer<Long, Long, NullWritable, Supplier> {
    @Override
    protected void reduce(Long supplier, Iterable<Long> parts, Context context)
        throws IOException, InterruptedException {
      long count = 0;
      long last = -1;
      for (long part : parts) {
        count += part == last ? 0 : 1;
        last = part;
      }
      context.write(NullWritable.get(), new Supplier(supplier, count));
    }
  }
}
