package dev.annoop.processor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A valid job is never refused: Hadoop's own examples, wired as their drivers wire them. */
class HadoopExamplesTest {
  @ParameterizedTest
  @EnumSource
  void allCompile(Build.Tool tool) {
    String jobs =
        """
        package org.apache.hadoop.examples;
        @MapReduceJob(mapper = WordCount.TokenizerMapper.class, combiner = WordCount.IntSumReducer.class, reducer = WordCount.IntSumReducer.class) class A {}
        @MapReduceJob(mapper = WordMean.WordMeanMapper.class, combiner = WordMean.WordMeanReducer.class, reducer = WordMean.WordMeanReducer.class) class B {}
        @MapReduceJob(mapper = WordMedian.WordMedianMapper.class, combiner = WordMedian.WordMedianReducer.class, reducer = WordMedian.WordMedianReducer.class) class C {}
        @MapReduceJob(mapper = WordStandardDeviation.WordStandardDeviationMapper.class, reducer = WordStandardDeviation.WordStandardDeviationReducer.class) class D {}
        @MapReduceJob(mapper = SecondarySort.MapClass.class, reducer = SecondarySort.Reduce.class, partitioner = SecondarySort.FirstPartitioner.class,
            groupingComparator = SecondarySort.FirstGroupingComparator.class) class E {}
        @MapReduceJob(mapper = MultiFileWordCount.MapClass.class, reducer = IntSumReducer.class, inputFormat = MultiFileWordCount.MyInputFormat.class) class F {}
        @MapReduceJob(mapper = QuasiMonteCarlo.QmcMapper.class, reducer = QuasiMonteCarlo.QmcReducer.class, inputFormat = SequenceFileInputFormat.class,
            outputFormat = SequenceFileOutputFormat.class, reducers = 1) class G {}
        @MapReduceJob(mapper = BaileyBorweinPlouffe.BbpMapper.class, reducer = BaileyBorweinPlouffe.BbpReducer.class,
            inputFormat = BaileyBorweinPlouffe.BbpInputFormat.class) class H {}
        @MapReduceJob(mapper = RandomWriter.RandomMapper.class, inputFormat = RandomWriter.RandomInputFormat.class,
            outputFormat = SequenceFileOutputFormat.class, reducers = 0) class I {}
        @MapReduceJob(mapper = RandomTextWriter.RandomTextMapper.class, inputFormat = RandomWriter.RandomInputFormat.class, reducers = 0) class J {}
        @MapReduceJob(mapper = DBCountPageView.PageviewMapper.class, combiner = LongSumReducer.class, reducer = DBCountPageView.PageviewReducer.class,
            inputFormat = org.apache.hadoop.mapreduce.lib.db.DBInputFormat.class, outputFormat = org.apache.hadoop.mapreduce.lib.db.DBOutputFormat.class) class K {}
        @MapReduceJob(mapper = InverseMapper.class, reducer = Reducer.class, inputFormat = KeyValueTextInputFormat.class,
            sortComparator = Text.Comparator.class) class L {}
        package org.apache.hadoop.examples.dancing;
        @MapReduceJob(mapper = DistributedPentomino.PentMap.class, reducer = Reducer.class) class M {}
        package org.apache.hadoop.examples.terasort;
        @MapReduceJob(mapper = TeraGen.SortGenMapper.class, inputFormat = TeraGen.RangeInputFormat.class, outputFormat = TeraOutputFormat.class, reducers = 0) class N {}
        @MapReduceJob(mapper = Mapper.class, reducer = Reducer.class, partitioner = TeraSort.TotalOrderPartitioner.class, inputFormat = TeraInputFormat.class,
            outputFormat = TeraOutputFormat.class) class O {}
        @MapReduceJob(mapper = TeraValidate.ValidateMapper.class, reducer = TeraValidate.ValidateReducer.class, inputFormat = TeraInputFormat.class) class P {}
        @MapReduceJob(mapper = TeraChecksum.ChecksumMapper.class, reducer = TeraChecksum.ChecksumReducer.class, inputFormat = TeraInputFormat.class) class Q {}
        package org.apache.hadoop.examples.pi;
        @MapReduceJob(mapper = DistSum.MapSide.SummingMapper.class, inputFormat = DistSum.MapSide.PartitionInputFormat.class,
            outputFormat = SequenceFileOutputFormat.class, reducers = 0) class R {}
        @MapReduceJob(mapper = DistSum.ReduceSide.PartitionMapper.class, reducer = DistSum.ReduceSide.SummingReducer.class,
            partitioner = DistSum.ReduceSide.IndexPartitioner.class, inputFormat = DistSum.ReduceSide.SummationInputFormat.class) class S {}
        """;
    assertThat(Build.of(tool, jobs).services()).hasSize(19);
  }
}
