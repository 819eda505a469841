package dev.annoop.examples.rows;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Param;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.Step;
import dev.annoop.WholeFile;
import dev.annoop.Workflow;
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
  record Count(String word, long count) {}

  @Row
  record Score(String word, String document, double score) {}

  void run(Flow flow) {
    Records<Term, Long> counts = flow.run(new TermsDriver(), flow.input());
    Records<String, Score> shares = flow.run(new SharesDriver(), counts);
    flow.finish(new ScoresDriver().withDocuments(counts.counter(Stat.DOCUMENTS)), shares);
  }

  @CombineSmallFiles
  @WholeFile
  @MapReduceJob(description = "The first step of tf-idf.", combiner = TermsReducer.class)
  static class TermsMapper extends Mapper<String, String, Term, Long> {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");

    @Override
    protected void map(String path, String text, Context context)
        throws IOException, InterruptedException {
      context.getCounter(Stat.DOCUMENTS).increment(1);
      for (Matcher word = WORD.matcher(text); word.find(); ) {
        context.write(new Term(word.group().toLowerCase(Locale.ROOT), path), 1L);
      }
    }
  }

  static class TermsReducer extends Reducer<Term, Long, Term, Long> {
    @Override
    protected void reduce(Term term, Iterable<Long> counts, Context context)
        throws IOException, InterruptedException {
      long sum = 0;
      for (long count : counts) {
        sum += count;
      }
      context.write(term, sum);
    }
  }

  @Step
  static class SharesMapper extends Mapper<Term, Long, String, Count> {
    @Override
    protected void map(Term term, Long count, Context context)
        throws IOException, InterruptedException {
      context.write(term.document(), new Count(term.word(), count));
    }
  }

  static class SharesReducer extends Reducer<String, Count, String, Score> {
    @Override
    protected void reduce(String document, Iterable<Count> values, Context context)
        throws IOException, InterruptedException {
      List<Count> counts = new ArrayList<>();
      values.forEach(counts::add);
      double words = counts.stream().mapToLong(Count::count).sum();
      for (Count each : counts) {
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
