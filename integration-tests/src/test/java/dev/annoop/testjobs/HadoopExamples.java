package dev.annoop.testjobs;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.Param;
import dev.annoop.Step;
import dev.annoop.Workflow;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.Records;
import org.apache.hadoop.examples.SecondarySort;
import org.apache.hadoop.examples.WordCount;
import org.apache.hadoop.examples.WordMean;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.map.InverseMapper;
import org.apache.hadoop.mapreduce.lib.map.RegexMapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Classes of Hadoop's own examples jar, wired as their stock drivers wire them. */
final class HadoopExamples {
  private HadoopExamples() {}

  @CombineSmallFiles
  @MapReduceJob(
      mapper = WordCount.TokenizerMapper.class,
      combiner = WordCount.IntSumReducer.class,
      reducer = WordCount.IntSumReducer.class)
  interface WiredWordCount {}

  @MapReduceJob(
      mapper = WordMean.WordMeanMapper.class,
      combiner = WordMean.WordMeanReducer.class,
      reducer = WordMean.WordMeanReducer.class)
  interface WiredWordMean {}

  @MapReduceJob(
      mapper = SecondarySort.MapClass.class,
      reducer = SecondarySort.Reduce.class,
      partitioner = SecondarySort.FirstPartitioner.class,
      groupingComparator = SecondarySort.FirstGroupingComparator.class)
  interface WiredSecondarySort {}

  /** Two jobs: one counts the matches, and one sorts them by their count. */
  @Workflow
  static class WiredGrep {
    @Param String regex = "";

    void run(Flow flow) {
      Records<Text, LongWritable> counts =
          flow.run(new MatchDriver().withSetting(RegexMapper.PATTERN, regex), flow.input());
      flow.finish(new RankDriver(), counts);
    }

    @MapReduceJob(combiner = LongSumReducer.class, reducer = LongSumReducer.class)
    static class MatchMapper extends RegexMapper<LongWritable> {}

    @Step
    @MapReduceJob(reducers = 1, sortComparator = LongWritable.DecreasingComparator.class)
    static class RankMapper extends InverseMapper<Text, LongWritable> {}
  }
}
