package dev.annoop.testjobs;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import org.apache.hadoop.examples.SecondarySort;
import org.apache.hadoop.examples.WordCount;
import org.apache.hadoop.examples.WordMean;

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
}
