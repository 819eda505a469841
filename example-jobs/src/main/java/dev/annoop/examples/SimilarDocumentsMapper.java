package dev.annoop.examples;

import dev.annoop.CacheFile;
import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.TotalOrder;
import dev.annoop.WholeFile;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Scores each file by the share of words that it has in common with a reference (Jaccard). */
@WholeFile
@CombineSmallFiles(mapperPerFile = false)
@TotalOrder(descending = true)
@MapReduceJob(description = "Ranks files by their likeness to a reference document.")
public class SimilarDocumentsMapper extends Mapper<Text, Text, DoubleWritable, Text> {
  @CacheFile(description = "The document to compare with.")
  String reference;

  private Set<String> referenceWords;

  @Override
  protected void setup(Context context) {
    referenceWords = new HashSet<>(Words.in(reference));
  }

  @Override
  protected void map(Text path, Text document, Context context)
      throws IOException, InterruptedException {
    Set<String> words = new HashSet<>(Words.in(document));
    long common = words.stream().filter(referenceWords::contains).count();
    long all = words.size() + referenceWords.size() - common;
    context.write(new DoubleWritable(all == 0 ? 0 : common / (double) all), path);
  }
}
