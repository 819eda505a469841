package dev.annoop.runtime.task;

import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.mapred.MapredPartitioner;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.DelegatingMapper;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;

/** Puts Annoop's task classes between Hadoop and the user's. */
public final class Tasks {
  /** Counters of the time that mappers took before their first record, and in all. */
  public static final String SETUP_MILLIS = "Mapper setup time (ms)";

  public static final String MAPPER_MILLIS = "Mapper time (ms)";

  /** Above zero if a task has left out some of the user's counters. */
  public static final String COUNTERS_DROPPED = "Tasks with too many counters";

  /** The keys whose classes Annoop creates, and so fills. */
  public static final List<String> FILLED =
      Collections.unmodifiableList(
          Arrays.asList(
              MRJobConfig.MAP_CLASS_ATTR,
              MRJobConfig.COMBINE_CLASS_ATTR,
              MRJobConfig.REDUCE_CLASS_ATTR,
              MultithreadedMapper.MAP_CLASS,
              MultipleInputs.DIR_MAPPERS));

  private Tasks() {}

  public static void install(Job job) {
    Configuration conf = job.getConfiguration();
    conf.setIfUnset(MRJobConfig.MAP_CLASS_ATTR, Mapper.class.getName());
    conf.setIfUnset(MRJobConfig.REDUCE_CLASS_ATTR, Reducer.class.getName());
    if (conf.get(MRJobConfig.MAP_CLASS_ATTR).equals(DelegatingMapper.class.getName())) {
      conf.set(MRJobConfig.MAP_CLASS_ATTR, InnerMapper.OfSplit.class.getName());
    }
    if (conf.get(MultithreadedMapper.MAP_CLASS) != null) {
      interpose(
          conf, MultithreadedMapper.MAP_CLASS, InnerMapper.THREADED, InnerMapper.Threaded.class);
    }
    interpose(conf, MRJobConfig.MAP_CLASS_ATTR, Keys.MAPPER, TaskMapper.class);
    interpose(conf, MRJobConfig.REDUCE_CLASS_ATTR, Keys.REDUCER, TaskReducer.class);
    if (conf.get(MRJobConfig.COMBINE_CLASS_ATTR) != null) {
      interpose(conf, MRJobConfig.COMBINE_CLASS_ATTR, Keys.COMBINER, TaskCombiner.class);
    }
    if (!Partitioner.class.isAssignableFrom(
        conf.getClass(MRJobConfig.PARTITIONER_CLASS_ATTR, Partitioner.class))) {
      interpose(
          conf, MRJobConfig.PARTITIONER_CLASS_ATTR, Keys.PARTITIONER, MapredPartitioner.class);
    }
  }

  private static void interpose(
      Configuration conf, String hadoopKey, String ownKey, Class<?> wrapper) {
    conf.set(ownKey, conf.get(hadoopKey));
    conf.set(hadoopKey, wrapper.getName());
  }
}
