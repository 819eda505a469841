package dev.annoop.runtime.mapred;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.Keys;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.util.ReflectionUtils;

/** Runs a partitioner of the {@code mapred} API. */
public final class MapredPartitioner extends Partitioner<Object, Object> implements Configurable {
  private Configuration conf;
  private org.apache.hadoop.mapred.Partitioner<Object, Object> partitioner;

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
    partitioner =
        Classes.erased(ReflectionUtils.newInstance(Classes.named(conf, Keys.PARTITIONER), conf));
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
