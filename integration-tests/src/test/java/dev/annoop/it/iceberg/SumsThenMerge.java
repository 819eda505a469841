package dev.annoop.it.iceberg;

import dev.annoop.InputRows;
import dev.annoop.MergeBy;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.Workflow;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import dev.annoop.runtime.Flow;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Adds the rows up, and then keeps one row for each id. */
@Workflow
class SumsThenMerge {
  @InputRows(RowFormat.PARQUET)
  @OutputRows(RowFormat.PARQUET)
  @MergeBy(key = "id")
  static class KeepMapper
      extends Mapper<NullWritable, SumMapper.Total, NullWritable, SumMapper.Total> {}

  @InputRows(RowFormat.PARQUET)
  @Aggregate(SumMapper.Total.class)
  static class SumMapper
      extends Mapper<NullWritable, OnlyChangedIT.Numbered, NullWritable, OnlyChangedIT.Numbered> {
    @Row
    record Total(long id, @Count long clicks) {}
  }

  void run(Flow flow) {
    flow.finish(new KeepDriver(), flow.run(new SumDriver(), flow.input()));
  }
}
