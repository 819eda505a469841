package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.job.TaskPlan;
import dev.annoop.runtime.internal.output.OutputWiring;
import dev.annoop.runtime.internal.sample.RangePartitioner;
import dev.annoop.runtime.internal.sample.Sampler;
import dev.annoop.runtime.internal.sample.SamplerMapper;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.task.PlannedJob;
import dev.annoop.runtime.internal.task.TaskCombiner;
import dev.annoop.runtime.internal.task.TaskMapper;
import dev.annoop.runtime.internal.task.TaskReducer;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;

/** Writes Hadoop's keys for the classes that run in place of the user's. */
public final class TaskWiring {
  private TaskWiring() {}

  /** A job that carries its splits, so that the listing is neither repeated nor put in job.xml. */
  public static Job newJob(Configuration conf, List<CombinedSplit> splits) throws IOException {
    return new PlannedJob(conf, splits);
  }

  /** What the real job and the sampling job have in common. */
  public static void input(Job job, TaskPlan tasks) {
    job.setInputFormatClass(PlannedJob.Format.class);
    if (job.getConfiguration().get(MultithreadedMapper.MAP_CLASS) != null) {
      tasks.replace(
          job.getConfiguration(), MultithreadedMapper.MAP_CLASS, TaskMapper.Threaded.class);
    }
  }

  public static void sampling(Job job, OutputWiring output) {
    job.setMapperClass(SamplerMapper.class);
    job.setNumReduceTasks(0);
    job.setOutputFormatClass(Sampler.NoRecords.class);
    output.dropNamedOutputs(Sampler.NoRecords.class);
  }

  public static void mainJob(Job job, ShuffleSpec shuffle, boolean byRange) {
    job.setMapperClass(TaskMapper.class);
    job.setReducerClass(TaskReducer.class);
    if (shuffle.combiner != null) {
      job.setCombinerClass(TaskCombiner.class);
    }
    if (byRange) {
      job.setPartitionerClass(RangePartitioner.class);
    }
  }
}
