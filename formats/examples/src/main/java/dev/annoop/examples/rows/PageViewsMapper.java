package dev.annoop.examples.rows;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.PartitionBy;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@Aggregate(PageViewsMapper.PageViews.class)
@OutputRows(RowFormat.PARQUET)
@PartitionBy("day")
@MapReduceJob(description = "Counts the clicks on each page, day by day.")
class PageViewsMapper
    extends Mapper<NullWritable, ClicksMapper.Click, NullWritable, PageViewsMapper.View> {
  @Row
  record View(LocalDate day, String path) {}

  @Row
  record PageViews(LocalDate day, String path, @Count long views) {}

  @Override
  protected void map(NullWritable none, ClicksMapper.Click click, Context context)
      throws IOException, InterruptedException {
    context.write(none, new View(LocalDate.ofInstant(click.time(), ZoneOffset.UTC), click.path()));
  }
}
