package dev.annoop.runtime.internal.shuffle.sort;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.encode.Encoded;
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
public final class KeyBytes {
  static final KeyBytes OF_TEXT = new KeyBytes(Text.class, false, Extent.ALL);

  /** Which of a shuffle key's bytes sort as they stand. */
  private enum Extent {
    ALL,
    ALL_BUT_LENGTHS,
    KEY_ALONE
  }

  /** Whether keys are equal if all of their prefixes are, so that no comparator need be asked. */
  final boolean isDecisive;

  private final Class<?> type;
  private final Extent extent;
  private final long signBit;
  private final long flip;

  private KeyBytes(Class<?> type, boolean descending, Extent extent) {
    this.type = type;
    this.extent = extent;
    this.signBit = type == LongWritable.class || type == IntWritable.class ? Long.MIN_VALUE : 0;
    this.flip = descending ? -1 : 0;
    this.isDecisive = extent == Extent.ALL_BUT_LENGTHS || (extent == Extent.ALL && signBit != 0);
  }

  /** Null where only the comparator knows the order. */
  public static @Nullable KeyBytes of(JobConf job) throws IOException {
    ShuffleSpec shuffle = JobRuntime.planOf(job).spec.shuffle;
    Class<?> type = shuffle.encodesKeys() ? shuffle.key : job.getMapOutputKeyClass();
    if (shuffle.plainKey ? shuffle.sortComparator != null : !sortsAsItsBytes(type, shuffle, job)) {
      return null;
    }
    Extent encoded = shuffle.sortsAsBytes() ? Extent.ALL_BUT_LENGTHS : Extent.KEY_ALONE;
    return new KeyBytes(type, shuffle.descending, shuffle.encodesKeys() ? encoded : Extent.ALL);
  }

  private static boolean sortsAsItsBytes(Class<?> type, ShuffleSpec shuffle, JobConf job)
      throws IOException {
    if (!Arrays.<Class<?>>asList(
                Text.class, BytesWritable.class, LongWritable.class, IntWritable.class)
            .contains(type)
        || !SerDe.isUsual(job, type)) {
      return false;
    }
    Class<?> comparator =
        shuffle.sortComparator != null
            ? shuffle.sortComparator
            : WritableComparator.get(type.asSubclass(WritableComparable.class), job).getClass();
    return comparator.getName().equals(type.getName() + "$Comparator");
  }

  /** The length of a key's header, which plays no part in the order. */
  int header(byte[] bytes, int key) {
    if (type == Text.class) {
      return WritableUtils.decodeVIntSize(bytes[key]);
    }
    return type == BytesWritable.class ? Integer.BYTES : 0;
  }

  /** How many of a key's bytes decide its order. */
  int size(byte[] bytes, int key, int length) {
    if (extent == Extent.KEY_ALONE) {
      return Encoded.Key.lengthBefore(bytes, key + length) - header(bytes, key);
    }
    return (extent == Extent.ALL ? length : length - 2) - header(bytes, key);
  }

  /**
   * Eight of the {@link #size} bytes from {@code depth} on, padded with zeros, to be compared as
   * unsigned.
   */
  long prefix(byte[] bytes, int key, int size, int depth) {
    int from = key + header(bytes, key) + depth;
    int count = Math.min(Long.BYTES, size - depth);
    long prefix = 0;
    if (count > 0 && from + Long.BYTES <= bytes.length) {
      prefix = WritableComparator.readLong(bytes, from) & (-1L << (Long.SIZE - 8 * count));
    } else {
      for (int i = 0; i < count; i++) {
        prefix |= (bytes[from + i] & 0xFFL) << (56 - 8 * i);
      }
    }
    return prefix ^ flip ^ (depth == 0 ? signBit : 0);
  }
}
