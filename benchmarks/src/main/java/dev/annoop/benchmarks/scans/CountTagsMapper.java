package dev.annoop.benchmarks.scans;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Counts the items of each event's list, by a field of an inner row and the item. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@Aggregate(CountTagsMapper.Total.class)
class CountTagsMapper
    extends Mapper<NullWritable, CountTagsMapper.Event, NullWritable, CountTagsMapper.Tagged> {
  @Row
  record Event(Device device, List<String> tags) {}

  @Row
  record Device(String os) {}

  @Row
  record Tagged(String os, String tag) {}

  @Row
  record Total(String os, String tag, @Count long events) {}

  @Override
  protected void map(NullWritable none, Event event, Context context)
      throws IOException, InterruptedException {
    for (String tag : event.tags()) {
      context.write(none, new Tagged(event.device().os(), tag));
    }
  }
}
