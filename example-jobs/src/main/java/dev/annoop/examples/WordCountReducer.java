package dev.annoop.examples;

import dev.annoop.OutputDelimiter;
import dev.annoop.TotalOrder;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Reducer;

/** Adds up each word's counts. */
@TotalOrder(samples = 1000)
@OutputDelimiter("----")
public class WordCountReducer extends Reducer<Text, LongWritable, Text, LongWritable> {
  private final LongWritable total = new LongWritable();

  @Override
  protected void reduce(Text word, Iterable<LongWritable> counts, Context context)
      throws IOException, InterruptedException {
    long sum = 0;
    for (LongWritable count : counts) {
      sum += count.get();
    }
    total.set(sum);
    context.write(word, total);
  }
}
