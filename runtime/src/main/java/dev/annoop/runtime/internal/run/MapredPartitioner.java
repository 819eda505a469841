package dev.annoop.runtime.internal.run;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.task.JobRuntime;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Partitioner;

/** Runs a partitioner of the {@code mapred} API. */
public final class MapredPartitioner extends Partitioner<Object, Object> implements Configurable {
  private Configuration conf;
  private org.apache.hadoop.mapred.Partitioner<Object, Object> partitioner;

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
    partitioner =
        Classes.instance(JobRuntime.replaced(MRJobConfig.PARTITIONER_CLASS_ATTR, conf), conf);
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public int getPartition(Object key, Object value, int parts) {
    return partitioner.getPartition(key, value, parts);
  }
}
