package dev.annoop.examples;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.TotalOrder;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Makes each line a key. */
@CombineSmallFiles
@TotalOrder
@MapReduceJob(description = "Sorts lines by their bytes.")
public class SortLinesMapper extends Mapper<LongWritable, Text, Text, NullWritable> {
  @Override
  protected void map(LongWritable offset, Text line, Context context)
      throws IOException, InterruptedException {
    context.write(line, NullWritable.get());
  }
}
