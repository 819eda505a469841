package dev.annoop.it.iceberg;

import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.PartitionBy;
import dev.annoop.RowFormat;
import dev.annoop.SideOutput;
import dev.annoop.runtime.Output;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@PartitionBy("day")
class AuditedMapper
    extends Mapper<NullWritable, OnlyChangedIT.Stored, NullWritable, OnlyChangedIT.Stored> {
  @SideOutput Output<String> audit;

  @Override
  protected void map(NullWritable none, OnlyChangedIT.Stored row, Context context)
      throws IOException, InterruptedException {
    audit.write(row.toString());
    context.write(none, row);
  }
}
