package dev.annoop.runtime.internal.sample;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.sample.KeySample.Slot;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Partitioner;
import org.jspecify.annotations.Nullable;

/** Sends each record to the part whose range holds its key, by the shuffle's own comparator. */
public final class RangePartitioner extends Partitioner<Object, Object> implements Configurable {
  private JobConf conf;
  private Slot[] points;
  private RawComparator<?> order;
  private @Nullable RawComparator<?> grouping;
  private SerDe keys;
  private SerDe values;

  /** Sets the map tasks evenly apart, so that even identical records are spread. */
  private double taskShift;

  @Override
  public void setConf(Configuration configuration) {
    conf = Classes.jobConf(configuration);
    order = conf.getOutputKeyComparator();
    grouping =
        conf.get(MRJobConfig.GROUP_COMPARATOR_CLASS) == null
            ? null
            : conf.getOutputValueGroupingComparator();
    taskShift =
        conf.getInt(MRJobConfig.TASK_PARTITION, 0) / (double) Math.max(1, conf.getNumMapTasks());
    try {
      String file = requireNonNull(JobRuntime.of(conf).plan.splitPoints);
      points = KeySample.read(new FileInputStream(file)).toArray(new Slot[0]);
      keys = new SerDe(conf, conf.getMapOutputKeyClass());
      values = new SerDe(conf, conf.getMapOutputValueClass());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public int getPartition(Object key, Object value, int parts) {
    try {
      Bytes bytes = keys.write(key);
      int part = pointsUpTo(bytes, value);
      // A group that holds a split point belongs, whole, to the part that the point starts.
      return grouping != null && part < points.length && compare(grouping, bytes, points[part]) == 0
          ? part + 1
          : part;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int pointsUpTo(Bytes key, Object value) throws IOException {
    double rank = -1;
    int low = 0;
    int high = points.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      Slot point = points[middle];
      int side = compare(order, key, point);
      if (side == 0 && point.weight > 0) {
        rank = rank < 0 ? rankAmongEquals(value) : rank;
        side = Double.compare(rank, point.weight);
      }
      if (side < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** The rank is from 0 to 1. It depends only on the record and the task, so a retry agrees. */
  private double rankAmongEquals(Object value) throws IOException {
    Bytes bytes = values.write(value);
    byte[] data = bytes.array;
    long hash = 1;
    for (int i = 0; i < bytes.length; i++) {
      hash = (hash + data[i]) * 0x9E3779B97F4A7C15L;
    }
    hash = (hash ^ hash >>> 32) * 0xD6E8FEB86659FD93L;
    return ((hash >>> 11) * 0x1p-53 + taskShift) % 1;
  }

  private static int compare(RawComparator<?> comparator, Bytes key, Slot point) {
    return comparator.compare(key.array, 0, key.length, point.key, 0, point.key.length);
  }
}
