package dev.annoop.runtime.internal.shuffle;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.hadoop.Settings;
import dev.annoop.runtime.internal.task.JobRuntime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.IndexedSorter;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.QuickSort;

/**
 * Sorts Hadoop's map output buffer by a few bytes of each key at a time, as plain numbers, and
 * compares only the ties. Under total order, key order is also partition order.
 *
 * <p>Hadoop shows a sorter no keys, so it asks for a record to be compared with itself, and {@link
 * ShuffleOrder} passes the key on. If no key arrives, all records tie and Hadoop's own sort does
 * the work.
 */
public final class PrefixSorter extends Configured implements IndexedSorter {
  private static final ThreadLocal<Sorting> SORTING = new ThreadLocal<>();
  private static final List<Class<?>> KEY_TYPES =
      Collections.unmodifiableList(
          Arrays.asList(Text.class, BytesWritable.class, LongWritable.class, IntWritable.class));

  /** Fewer ties than this, or ties after so many rounds, are quicker to compare. */
  private static final int FEW = 32;

  private static final int MOST_ROUNDS = 3;

  /** Whether the job's keys are of a type that this knows, in their own order. */
  public static boolean suits(Job job) {
    Configuration conf = job.getConfiguration();
    Class<?> key = job.getMapOutputKeyClass();
    return KEY_TYPES.contains(key)
        && job.getSortComparator().getClass().getName().equals(key.getName() + "$Comparator")
        && conf.get(MRJobConfig.GROUP_COMPARATOR_CLASS) == null
        && !Settings.isSetByUser(conf, MRJobConfig.MAP_SORT_CLASS)
        && !Settings.isSetByUser(conf, MRJobConfig.IO_SORT_MB);
  }

  static void show(byte[] bytes, int start, int length) {
    Sorting sorting = SORTING.get();
    if (sorting != null) {
      sorting.readPrefix(bytes, start, start + length);
    }
  }

  @Override
  public void sort(IndexedSortable records, int from, int to) {
    sort(records, from, to, () -> {});
  }

  @Override
  public void sort(IndexedSortable records, int from, int to, Progressable progress) {
    Sorting sorting = new Sorting(Classes.jobConf(getConf()), records, from, to - from, progress);
    SORTING.set(sorting);
    try {
      sorting.sort(0, to - from, 0);
    } finally {
      SORTING.remove();
    }
  }

  /**
   * One sort. A prefix has a head, which an entry holds above its record's position, and a tail.
   */
  private static final class Sorting {
    private final IndexedSorter comparing = new QuickSort();
    private final IndexedSortable records;
    private final int base;
    private final Progressable progress;
    private final Class<?> keyType;
    private final int flip;
    private final long[] entries;
    private final int[] tails;
    private final int positionBits;
    private final long positionMask;
    private final int headBytes;

    // Where in the key readPrefix is to start, and what it found.
    private int offset;
    private long head;
    private int tail;

    Sorting(JobConf conf, IndexedSortable records, int base, int count, Progressable progress) {
      this.records = records;
      this.base = base;
      this.progress = progress;
      keyType = conf.getMapOutputKeyClass();
      flip = JobRuntime.of(conf).plan.spec.shuffle.descending ? 0xFF : 0;
      entries = new long[count];
      tails = new int[count];
      positionBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
      positionMask = (1L << positionBits) - 1;
      headBytes = (Long.SIZE - 1 - positionBits) / 8;
    }

    void readPrefix(byte[] bytes, int start, int end) {
      boolean number = keyType == LongWritable.class || keyType == IntWritable.class;
      int from =
          start
              + offset
              + (number
                  ? 0
                  : keyType == Text.class
                      ? WritableUtils.decodeVIntSize(bytes[start])
                      : Integer.BYTES);
      long signBit = number && offset == 0 ? 0x80L << (8 * (headBytes - 1)) : 0;
      head = read(bytes, from, headBytes, end) ^ signBit;
      tail = (int) read(bytes, from + headBytes, Integer.BYTES, end);
    }

    private long read(byte[] bytes, int from, int count, int end) {
      long read = 0;
      for (int i = from; i < from + count; i++) {
        read = (read << 8) | ((i < end ? bytes[i] & 0xFF : 0) ^ flip);
      }
      return read;
    }

    void sort(int from, int to, int round) {
      // Where the ends are equal, all may well be, and quicksort sees that in one pass.
      if (to - from < FEW
          || round == MOST_ROUNDS
          || (round > 0 && records.compare(base + from, base + to - 1) == 0)) {
        comparing.sort(records, base + from, base + to, progress);
        return;
      }
      offset = round * (headBytes + Integer.BYTES);
      for (int i = from; i < to; i++) {
        records.compare(base + i, base + i);
        entries[i] = (head << positionBits) | i;
        tails[i] = tail;
      }
      Arrays.sort(entries, from, to);
      BitSet tiesWithNext = new BitSet();
      for (int start = from; start < to; ) {
        start = sortByTail(start, to, tiesWithNext, from);
      }
      moveRecords(from, to);
      for (int first = tiesWithNext.nextSetBit(0); first >= 0; ) {
        int last = tiesWithNext.nextClearBit(first);
        sort(from + first, from + last + 1, round + 1);
        first = tiesWithNext.nextSetBit(last);
      }
    }

    /**
     * Sorts the entries that have the same head as the one at {@code start}, and returns their end.
     */
    private int sortByTail(int start, int to, BitSet tiesWithNext, int origin) {
      int end = start + 1;
      while (end < to && ties(start, end)) {
        end++;
      }
      if (end - start > 1) {
        for (int i = start; i < end; i++) {
          entries[i] = (Integer.toUnsignedLong(tails[position(i)]) << positionBits) | position(i);
        }
        Arrays.sort(entries, start, end);
        for (int i = start; i + 1 < end; i++) {
          if (ties(i, i + 1)) {
            tiesWithNext.set(i - origin);
          }
        }
      }
      return end;
    }

    private boolean ties(int i, int j) {
      return (entries[i] ^ entries[j]) <= positionMask;
    }

    private int position(int i) {
      return (int) (entries[i] & positionMask);
    }

    /** Follows each cycle of the permutation, so that every record moves once. */
    private void moveRecords(int from, int to) {
      for (int start = from; start < to; start++) {
        int place = start;
        for (int source = position(place); source != start; source = position(place)) {
          records.swap(base + place, base + source);
          entries[place] = place;
          place = source;
        }
        entries[place] = place;
      }
    }
  }
}
