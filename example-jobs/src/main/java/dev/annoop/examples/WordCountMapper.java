package dev.annoop.examples;

import dev.annoop.CacheFile;
import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.Param;
import java.io.IOException;
import java.util.Collections;
import java.util.Set;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Emits each word with a count of one. */
@CombineSmallFiles
@MapReduceJob(description = "Counts words, in sorted order.", combiner = WordCountReducer.class)
public class WordCountMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
  @CacheFile(required = false, description = "Words to leave out: lower case, one a line.")
  Set<String> stopWords = Collections.emptySet();

  @Param(description = "Leave out shorter words.")
  int minLength = 1;

  private final Text word = new Text();
  private final LongWritable one = new LongWritable(1);

  @Override
  protected void map(LongWritable offset, Text line, Context context)
      throws IOException, InterruptedException {
    for (String next : Words.in(line)) {
      if (next.length() >= minLength && !stopWords.contains(next)) {
        word.set(next);
        context.write(word, one);
      }
    }
  }
}
