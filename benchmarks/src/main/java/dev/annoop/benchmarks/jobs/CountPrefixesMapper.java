package dev.annoop.benchmarks.jobs;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Counts lines by their first three bytes. The stock driver runs this same mapper. */
@CombineSmallFiles
@MapReduceJob(combiner = LongSumReducer.class, reducer = LongSumReducer.class)
public class CountPrefixesMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
  private final Text prefix = new Text();
  private final LongWritable one = new LongWritable(1);

  @Override
  protected void map(LongWritable offset, Text line, Context context)
      throws IOException, InterruptedException {
    prefix.set(line.getBytes(), 0, Math.min(3, line.getLength()));
    context.write(prefix, one);
  }
}
