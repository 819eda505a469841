package dev.annoop.it.iceberg;

import dev.annoop.InputRows;
import dev.annoop.RowFormat;
import dev.annoop.Workflow;
import dev.annoop.runtime.Flow;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Both steps read the input, but only the second has a field for its time. */
@Workflow
class TwoFollowers {
  @InputRows(RowFormat.PARQUET)
  static class IdsMapper
      extends Mapper<NullWritable, OnlyChangedIT.Numbered, NullWritable, OnlyChangedIT.Numbered> {}

  void run(Flow flow) {
    flow.run(new IdsDriver(), flow.input());
    flow.finish(new DaysDriver(), flow.input());
  }
}
