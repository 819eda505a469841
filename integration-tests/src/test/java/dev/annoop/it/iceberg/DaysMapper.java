package dev.annoop.it.iceberg;

import dev.annoop.CacheFile;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.Param;
import dev.annoop.PartitionBy;
import dev.annoop.RowFormat;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Set;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Works the day out from the time, and may shift it. */
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@PartitionBy("day")
class DaysMapper
    extends Mapper<NullWritable, OnlyChangedIT.Timed, NullWritable, OnlyChangedIT.Stored> {
  @Param int shift;

  @CacheFile(required = false)
  Set<String> ignored = Set.of();

  @Override
  protected void map(NullWritable none, OnlyChangedIT.Timed click, Context context)
      throws IOException, InterruptedException {
    if (!ignored.contains(Long.toString(click.id()))) {
      context.write(
          none,
          new OnlyChangedIT.Stored(
              click.id(), LocalDate.ofInstant(click.time(), ZoneOffset.UTC).plusDays(shift)));
    }
  }
}
