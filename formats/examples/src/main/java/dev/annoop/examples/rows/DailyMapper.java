package dev.annoop.examples.rows;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.PartitionBy;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SideOutput;
import dev.annoop.runtime.Output;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@CombineSmallFiles
@OutputRows(RowFormat.PARQUET)
@PartitionBy("day")
@MapReduceJob(description = "Files log lines by day, as Parquet.", reducers = 0)
class DailyMapper extends Mapper<Long, String, NullWritable, DailyMapper.Hit> {
  @Row
  record Hit(LocalDate day, Instant time, int status, String path) {}

  @SideOutput Output<String> rejects;

  @Override
  protected void map(Long offset, String line, Context context)
      throws IOException, InterruptedException {
    String[] parts = line.split(" ", 3);
    try {
      Instant time = Instant.parse(parts[0]).truncatedTo(ChronoUnit.MICROS);
      LocalDate day = LocalDate.ofInstant(time, ZoneOffset.UTC);
      context.write(NullWritable.get(), new Hit(day, time, Integer.parseInt(parts[1]), parts[2]));
    } catch (DateTimeException | NumberFormatException | IndexOutOfBoundsException e) {
      rejects.write(line);
    }
  }
}
