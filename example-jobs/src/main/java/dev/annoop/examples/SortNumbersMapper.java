package dev.annoop.examples;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.TotalOrder;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Parses one integer a line. With no reducer, {@code @TotalOrder} makes a plain sort. */
@CombineSmallFiles
@TotalOrder
@MapReduceJob(description = "Sorts integers, one a line.")
public class SortNumbersMapper extends Mapper<LongWritable, Text, LongWritable, NullWritable> {
  private final LongWritable number = new LongWritable();

  @Override
  protected void map(LongWritable offset, Text line, Context context)
      throws IOException, InterruptedException {
    String text = line.toString().trim();
    if (!text.isEmpty()) {
      number.set(Long.parseLong(text));
      context.write(number, NullWritable.get());
    }
  }
}
