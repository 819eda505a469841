package dev.annoop.benchmarks.jobs;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.TotalOrder;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;

/** Sorts lines by the text before their tab. */
@CombineSmallFiles
@TotalOrder
@MapReduceJob(mapper = Mapper.class, inputFormat = KeyValueTextInputFormat.class)
public interface SortPairs {}
