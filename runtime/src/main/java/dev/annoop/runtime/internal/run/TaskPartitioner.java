package dev.annoop.runtime.internal.run;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.shuffle.Packer;
import dev.annoop.runtime.internal.shuffle.Packet;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.task.JobRuntime;
import java.util.Objects;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Partitioner;
import org.jspecify.annotations.Nullable;

/**
 * Stands in where Hadoop could not call the job's partitioner: it is of the older API, or the
 * records are packed.
 */
public final class TaskPartitioner extends Partitioner<Object, Object> implements Configurable {
  private Configuration conf;
  private @Nullable Object own;
  private boolean byBytes;

  @Override
  public void setConf(Configuration configuration) {
    conf = configuration;
    ShuffleSpec shuffle = JobRuntime.planOf(conf).spec.shuffle;
    byBytes = shuffle.hashesBytes();
    own =
        shuffle.partitioner == null
            ? null
            : Classes.instance(shuffle.partitioner.getName(), Classes.jobConf(conf));
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public int getPartition(Object packedKey, Object packedValue, int parts) {
    if (byBytes) {
      return Packer.hash((Packet.Key) packedKey) % parts;
    }
    Object key = Packet.unwrap(packedKey);
    Object value = Packet.unwrap(packedValue);
    if (own == null) {
      return (Objects.hashCode(key) & Integer.MAX_VALUE) % parts;
    }
    return own instanceof Partitioner
        ? Classes.<Partitioner<@Nullable Object, @Nullable Object>>erased(own)
            .getPartition(key, value, parts)
        : Classes.<org.apache.hadoop.mapred.Partitioner<@Nullable Object, @Nullable Object>>erased(
                own)
            .getPartition(key, value, parts);
  }
}
