package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Query 6, with its conditions left to {@code --where}. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.CSV)
@Aggregate(RevenueChange.Total.class)
class RevenueWhereMapper
    extends Mapper<NullWritable, RevenueChange.Line, NullWritable, RevenueChange.Revenue> {
  @Override
  protected void map(NullWritable none, RevenueChange.Line line, Context context)
      throws IOException, InterruptedException {
    context.write(none, new RevenueChange.Revenue(line.extendedprice().multiply(line.discount())));
  }
}
