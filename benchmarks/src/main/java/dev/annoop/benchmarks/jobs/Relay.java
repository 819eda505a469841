package dev.annoop.benchmarks.jobs;

import dev.annoop.MapReduceJob;
import dev.annoop.Param;
import dev.annoop.Step;
import dev.annoop.Workflow;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.Records;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Passes a few records through many steps, to show what a step costs. */
@Workflow
public class Relay {
  @Param int steps;

  void run(Flow flow) {
    Records<Text, LongWritable> counts = flow.run(new CountPrefixesDriver(), flow.input());
    for (int step = 0; step < steps; step++) {
      counts = flow.run(new PassDriver(), counts);
    }
    flow.finish(new PassDriver(), counts);
  }

  @Step
  @MapReduceJob(reducer = LongSumReducer.class)
  static class PassMapper extends Mapper<Text, LongWritable, Text, LongWritable> {}
}
