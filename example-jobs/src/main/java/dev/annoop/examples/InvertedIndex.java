package dev.annoop.examples;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputDelimiter;
import dev.annoop.TotalOrder;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** Lists, for each word, the files that hold it. */
@CombineSmallFiles
@TotalOrder
@OutputDelimiter("\t")
@MapReduceJob(description = "Lists the files that hold each word.")
public final class InvertedIndex {
  private InvertedIndex() {}

  /** Each file gets its own mapper, so what is set up here holds for one file. */
  static class FileWords extends Mapper<LongWritable, Text, Text, Text> {
    private final Set<String> seen = new HashSet<>();
    private final Text file = new Text();

    @Override
    protected void setup(Context context) {
      file.set(((FileSplit) context.getInputSplit()).getPath().toString());
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (String word : Words.in(line)) {
        if (seen.add(word)) {
          context.write(new Text(word), file);
        }
      }
    }
  }

  /** A set is written as one column for each file. */
  static class WordFiles extends Reducer<Text, Text, Text, Set<String>> {
    @Override
    protected void reduce(Text word, Iterable<Text> files, Context context)
        throws IOException, InterruptedException {
      Set<String> sorted = new TreeSet<>();
      files.forEach(file -> sorted.add(file.toString()));
      context.write(word, sorted);
    }
  }
}
