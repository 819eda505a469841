package dev.annoop.runtime.internal.shuffle;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.shuffle.encode.RecordEncoder;
import dev.annoop.runtime.internal.spi.Classes;
import java.util.Objects;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Partitioner;
import org.jspecify.annotations.Nullable;

/** Adapts the job's partitioner, if it is of the older API or the records are encoded. */
final class TaskPartitioner extends Partitioner<Object, Object> implements Configurable {
  private Configuration conf;
  private @Nullable Object userPartitioner;
  private boolean byBytes;

  @Override
  public void setConf(Configuration configuration) {
    conf = configuration;
    ShuffleSpec shuffle = JobRuntime.planOf(conf).spec.shuffle;
    byBytes = shuffle.hashesBytes();
    userPartitioner =
        shuffle.partitioner == null
            ? null
            : Classes.instance(shuffle.partitioner.getName(), Classes.jobConf(conf));
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public int getPartition(Object encodedKey, Object encodedValue, int parts) {
    if (byBytes) {
      return RecordEncoder.hash((Encoded.Key) encodedKey) % parts;
    }
    Object key = Encoded.unwrap(encodedKey);
    Object value = Encoded.unwrap(encodedValue);
    if (userPartitioner == null) {
      return (Objects.hashCode(key) & Integer.MAX_VALUE) % parts;
    }
    if (userPartitioner instanceof Partitioner) {
      Partitioner<@Nullable Object, @Nullable Object> current = Classes.erased(userPartitioner);
      return current.getPartition(key, value, parts);
    }
    org.apache.hadoop.mapred.Partitioner<@Nullable Object, @Nullable Object> older =
        Classes.erased(userPartitioner);
    return older.getPartition(key, value, parts);
  }
}
