package dev.annoop.examples.rows;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.RowFormat;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@CombineSmallFiles
@InputRows(RowFormat.CSV)
class SessionsMapper extends Mapper<NullWritable, Event, String, Event> {
  @Override
  protected void map(NullWritable none, Event event, Context context)
      throws IOException, InterruptedException {
    context.write(event.user(), event);
  }
}
