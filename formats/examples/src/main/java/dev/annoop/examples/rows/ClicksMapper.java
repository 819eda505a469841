package dev.annoop.examples.rows;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.MergeBy;
import dev.annoop.OutputRows;
import dev.annoop.PartitionBy;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import java.time.Instant;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@CombineSmallFiles
@InputRows(RowFormat.JSON)
@OutputRows(RowFormat.PARQUET)
@PartitionBy("day(time)")
@MergeBy(key = "eventId")
@MapReduceJob(description = "Keeps each click once, in an Iceberg table.")
class ClicksMapper
    extends Mapper<NullWritable, ClicksMapper.Click, NullWritable, ClicksMapper.Click> {
  @Row
  record Click(String eventId, Instant time, Long user, String path) {}
}
