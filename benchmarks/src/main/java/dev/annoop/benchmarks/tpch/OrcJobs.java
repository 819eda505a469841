package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.PartitionBy;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** The jobs that read or write ORC. */
public final class OrcJobs {
  private OrcJobs() {}

  @CombineSmallFiles
  @InputRows(RowFormat.CSV)
  @OutputRows(RowFormat.ORC)
  @MapReduceJob(reducers = 0)
  static class ItemsToOrc extends Mapper<NullWritable, Item, NullWritable, Item> {}

  @CombineSmallFiles
  @InputRows(RowFormat.ORC)
  @OutputRows(RowFormat.PARQUET)
  @MapReduceJob(reducers = 0)
  static class FromOrc extends Mapper<NullWritable, Item, NullWritable, Item> {}

  @InputRows(RowFormat.ORC)
  @MapReduceJob
  static class RevenueFromOrc extends RevenueChange {}

  @Row
  record Status(String orderstatus) {}

  @Row
  record Orders(String orderstatus, @Count long orders) {}

  @CombineSmallFiles
  @InputRows(RowFormat.ORC)
  @OutputRows(RowFormat.CSV)
  @Aggregate(Orders.class)
  @MapReduceJob
  static class CountOrc extends Mapper<NullWritable, Status, NullWritable, Status> {}

  @CombineSmallFiles
  @InputRows(RowFormat.PARQUET)
  @OutputRows(RowFormat.ORC)
  @PartitionBy("custkey")
  @MapReduceJob(reducers = 0)
  static class ScatterOrders extends Mapper<NullWritable, Order, NullWritable, Order> {}
}
