package dev.annoop.runtime.task;

import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.mapred.MapredPartitioner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;

/** Puts Annoop's task classes between Hadoop and the user's. */
public final class Tasks {
  /** Counters of the time that mappers took before their first record, and in all. */
  public static final String SETUP_MILLIS = "Mapper setup time (ms)";

  public static final String MAPPER_MILLIS = "Mapper time (ms)";

  private Tasks() {}

  public static void install(Job job) {
    Configuration conf = job.getConfiguration();
    conf.setIfUnset(MRJobConfig.MAP_CLASS_ATTR, Mapper.class.getName());
    conf.setIfUnset(MRJobConfig.REDUCE_CLASS_ATTR, Reducer.class.getName());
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
