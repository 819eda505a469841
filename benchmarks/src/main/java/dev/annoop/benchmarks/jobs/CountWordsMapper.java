package dev.annoop.benchmarks.jobs;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** The classic word count, with Writables. The stock driver runs this same mapper. */
@CombineSmallFiles
@MapReduceJob(combiner = IntSumReducer.class, reducer = IntSumReducer.class)
public class CountWordsMapper extends Mapper<LongWritable, Text, Text, IntWritable> {
  private final Text word = new Text();
  private final IntWritable one = new IntWritable(1);

  @Override
  protected void map(LongWritable offset, Text line, Context context)
      throws IOException, InterruptedException {
    for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens(); ) {
      word.set(words.nextToken());
      context.write(word, one);
    }
  }
}
