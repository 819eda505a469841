package dev.annoop.runtime.internal.shuffle;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.model.ShuffleSpec;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** Reads sort prefixes from serialised keys, for the types whose bytes sort as they do. */
final class KeyBytes {
  static final KeyBytes OF_TEXT = new KeyBytes(Text.class, false);

  private final Class<?> type;
  private final long signBit;
  private final long flip;

  private KeyBytes(Class<?> type, boolean descending) {
    this.type = type;
    this.signBit = type == LongWritable.class || type == IntWritable.class ? Long.MIN_VALUE : 0;
    this.flip = descending ? -1 : 0;
  }

  /** Null where only the comparator knows the order. */
  static @Nullable KeyBytes of(JobConf job) throws IOException {
    ShuffleSpec shuffle = JobRuntime.planOf(job).spec.shuffle;
    Class<?> type = job.getMapOutputKeyClass();
    if (shuffle.encodesKeys()) {
      return shuffle.sortsAsBytes() ? new KeyBytes(type, false) : null;
    }
    if (!Arrays.<Class<?>>asList(
                Text.class, BytesWritable.class, LongWritable.class, IntWritable.class)
            .contains(type)
        || !SerDe.isUsual(job, type)) {
      return null;
    }
    Class<?> comparator =
        shuffle.sortComparator != null
            ? shuffle.sortComparator
            : WritableComparator.get(type.asSubclass(WritableComparable.class), job).getClass();
    return comparator.getName().equals(type.getName() + "$Comparator")
        ? new KeyBytes(type, shuffle.descending)
        : null;
  }

  /** How many bytes come before those that count. */
  int header(byte[] bytes, int key) {
    return type == Text.class
        ? WritableUtils.decodeVIntSize(bytes[key])
        : type == BytesWritable.class ? Integer.BYTES : 0;
  }

  /** Eight bytes from {@code depth} on, padded with zeros, to be compared as unsigned. */
  long prefix(byte[] bytes, int key, int length, int depth) {
    int from = key + header(bytes, key) + depth;
    int count = Math.max(0, Math.min(Long.BYTES, key + length - from));
    long prefix = 0;
    for (int i = 0; i < count; i++) {
      prefix |= (bytes[from + i] & 0xFFL) << (56 - 8 * i);
    }
    return prefix ^ flip ^ (depth == 0 ? signBit : 0);
  }
}
