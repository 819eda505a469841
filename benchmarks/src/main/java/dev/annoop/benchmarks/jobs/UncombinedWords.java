package dev.annoop.benchmarks.jobs;

import dev.annoop.MapReduceJob;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** The word count without its combiner. */
@MapReduceJob(mapper = CountWordsMapper.class, reducer = IntSumReducer.class)
public interface UncombinedWords {}
