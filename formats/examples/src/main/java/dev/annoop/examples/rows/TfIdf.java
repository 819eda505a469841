package dev.annoop.examples.rows;

import dev.annoop.CombineSmallFiles;
import dev.annoop.OutputRows;
import dev.annoop.Param;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.Step;
import dev.annoop.WholeFile;
import dev.annoop.Workflow;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/**
 * Scores a word by its share of a document, times the logarithm of how rare it is among documents.
 */
@Workflow(description = "Scores the words of each document, in three steps.")
class TfIdf {
  enum Stat {
    DOCUMENTS
  }

  @Row
  record Term(String word, String document) {}

  @Row
  record Uses(String word, String document, @Count long count) {}

  @Row
  record Score(String word, String document, double score) {}

  void run(Flow flow) {
    Records<NullWritable, Uses> counts = flow.run(new TermsDriver(), flow.input());
    Records<String, Score> shares = flow.run(new SharesDriver(), counts);
    flow.finish(new ScoresDriver().withDocuments(counts.counter(Stat.DOCUMENTS)), shares);
  }

  @CombineSmallFiles
  @WholeFile
  @Aggregate(Uses.class)
  static class TermsMapper extends Mapper<String, String, NullWritable, Term> {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");

    @Override
    protected void map(String path, String text, Context context)
        throws IOException, InterruptedException {
      context.getCounter(Stat.DOCUMENTS).increment(1);
      for (Matcher word = WORD.matcher(text); word.find(); ) {
        context.write(NullWritable.get(), new Term(word.group().toLowerCase(Locale.ROOT), path));
      }
    }
  }

  @Step
  static class SharesMapper extends Mapper<NullWritable, Uses, String, Uses> {
    @Override
    protected void map(NullWritable none, Uses uses, Context context)
        throws IOException, InterruptedException {
      context.write(uses.document(), uses);
    }
  }

  static class SharesReducer extends Reducer<String, Uses, String, Score> {
    @Override
    protected void reduce(String document, Iterable<Uses> values, Context context)
        throws IOException, InterruptedException {
      List<Uses> counts = new ArrayList<>();
      values.forEach(counts::add);
      double words = counts.stream().mapToLong(Uses::count).sum();
      for (Uses each : counts) {
        context.write(each.word(), new Score(each.word(), document, each.count() / words));
      }
    }
  }

  @Step
  static class ScoresMapper extends Mapper<String, Score, String, Score> {}

  @OutputRows(RowFormat.CSV)
  static class ScoresReducer extends Reducer<String, Score, NullWritable, Score> {
    @Param(required = true)
    long documents;

    @Override
    protected void reduce(String word, Iterable<Score> values, Context context)
        throws IOException, InterruptedException {
      List<Score> shares = new ArrayList<>();
      values.forEach(shares::add);
      double rarity = Math.log(documents / (double) shares.size());
      for (Score share : shares) {
        context.write(
            NullWritable.get(), new Score(word, share.document(), share.score() * rarity));
      }
    }
  }
}
