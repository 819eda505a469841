package dev.annoop.it.iceberg;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.PartitionBy;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import dev.annoop.aggregate.Sum;
import java.time.LocalDate;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@PartitionBy("day")
@Aggregate(RollupMapper.Total.class)
class RollupMapper
    extends Mapper<NullWritable, OnlyChangedIT.Stored, NullWritable, OnlyChangedIT.Stored> {
  @Row
  record Total(LocalDate day, @Count long clicks, @Sum("id") long ids) {}
}
