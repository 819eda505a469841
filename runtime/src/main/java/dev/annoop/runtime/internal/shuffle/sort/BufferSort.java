package dev.annoop.runtime.internal.shuffle.sort;

import static java.util.Objects.requireNonNull;

import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * One sort of a buffer: by partition, then by the keys' bytes where they allow it, then by the
 * comparator. Equal keys keep their order.
 */
public final class BufferSort {
  private static final int INSERTION_SORT_LIMIT = 40;

  /** Past this many equal bytes, the comparator is quicker. */
  private static final int MAX_RADIX_DEPTH = 64;

  /** The records in order. */
  private final int[] records;

  /** Where each partition starts among them, and where the last ends. */
  private final int[] starts;

  private final SortBuffer buffer;
  private final RawComparator<?> order;
  private final @Nullable KeyBytes keys;
  private final Progressable progress;
  private final int[] spareRecords;
  private final long[] prefixes;
  private final long[] sparePrefixes;

  /** The most bytes that count in any key. */
  private int longest;

  public BufferSort(
      SortBuffer buffer,
      int partitions,
      RawComparator<?> order,
      @Nullable KeyBytes keys,
      Progressable progress) {
    this.buffer = buffer;
    this.order = order;
    this.keys = keys;
    this.progress = progress;
    records = new int[buffer.count];
    spareRecords = new int[buffer.count];
    prefixes = new long[keys == null ? 0 : buffer.count];
    sparePrefixes = new long[prefixes.length];
    starts = new int[partitions + 1];
    int depth = keys == null ? 0 : sharedLength(keys);
    distribute(depth);
    for (int partition = 0; partition < partitions; partition++) {
      if (keys == null) {
        byComparator(starts[partition], starts[partition + 1]);
      } else {
        byPrefix(starts[partition], starts[partition + 1], depth);
      }
    }
  }

  /** Returns each partition's sorted records. The runs keep none of the sort's working arrays. */
  public MemoryRun[] runs() {
    MemoryRun[] runs = new MemoryRun[starts.length - 1];
    for (int partition = 0; partition < runs.length; partition++) {
      runs[partition] = new MemoryRun(buffer, records, starts[partition], starts[partition + 1]);
    }
    return runs;
  }

  /** How many bytes all keys start with, as ids and dates do. */
  private int sharedLength(KeyBytes keys) {
    byte[] bytes = buffer.records.array;
    int first = SortBuffer.HEADER + keys.header(bytes, SortBuffer.HEADER);
    int shared = Integer.MAX_VALUE;
    for (int i = 0, record = SortBuffer.HEADER;
        i < records.length && shared > 0;
        i++, record = buffer.next(record)) {
      int header = keys.header(bytes, record);
      int most = Math.min(shared, keys.size(bytes, record, buffer.keyLength(record)));
      shared = 0;
      while (shared < most && bytes[first + shared] == bytes[record + header + shared]) {
        shared++;
      }
    }
    return shared;
  }

  private void distribute(int depth) {
    for (int i = 0, record = SortBuffer.HEADER;
        i < records.length;
        i++, record = buffer.next(record)) {
      starts[buffer.partition(record) + 1]++;
    }
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    int[] next = starts.clone();
    for (int i = 0, record = SortBuffer.HEADER;
        i < records.length;
        i++, record = buffer.next(record)) {
      int place = next[buffer.partition(record)]++;
      records[place] = record;
      if (keys != null) {
        int size = keys.size(buffer.records.array, record, buffer.keyLength(record));
        longest = Math.max(longest, size);
        prefixes[place] = keys.prefix(buffer.records.array, record, size, depth);
      }
    }
  }

  /** A radix sort, on the eight bits from the highest in which the prefixes differ. */
  private void byPrefix(int from, int to, int depth) {
    if (to - from < INSERTION_SORT_LIMIT) {
      byInsertion(from, to, depth);
      return;
    }
    long differing = 0;
    for (int i = from; i < to; i++) {
      differing |= prefixes[i] ^ prefixes[from];
    }
    if (differing == 0) {
      byLaterBytes(from, to, depth + Long.BYTES);
      return;
    }
    progress.progress();
    int shift = Math.max(0, Long.SIZE - Byte.SIZE - Long.numberOfLeadingZeros(differing));
    int[] next = new int[257];
    for (int i = from; i < to; i++) {
      next[((int) (prefixes[i] >>> shift) & 0xFF) + 1]++;
    }
    next[0] = from;
    for (int digit = 1; digit < next.length; digit++) {
      next[digit] += next[digit - 1];
    }
    for (int i = from; i < to; i++) {
      int place = next[(int) (prefixes[i] >>> shift) & 0xFF]++;
      sparePrefixes[place] = prefixes[i];
      spareRecords[place] = records[i];
    }
    System.arraycopy(sparePrefixes, from, prefixes, from, to - from);
    System.arraycopy(spareRecords, from, records, from, to - from);
    for (int digit = 0, start = from; digit < 256; start = next[digit++]) {
      if (next[digit] - start > 1) {
        byPrefix(start, next[digit], depth);
      }
    }
  }

  private void byLaterBytes(int from, int to, int depth) {
    if (depth < Math.min(longest, MAX_RADIX_DEPTH) && load(from, to, depth)) {
      byPrefix(from, to, depth);
    } else if (depth >= MAX_RADIX_DEPTH || !requireNonNull(keys).isDecisive) {
      byComparator(from, to);
    }
  }

  /** Returns whether any key goes on that far. */
  private boolean load(int from, int to, int depth) {
    KeyBytes known = requireNonNull(keys);
    boolean any = false;
    // A short loop of its own lets the CPU fetch many of the scattered records at once.
    for (int i = from; i < to; i++) {
      spareRecords[i] = buffer.keyLength(records[i]);
    }
    for (int i = from; i < to; i++) {
      int size = known.size(buffer.records.array, records[i], spareRecords[i]);
      prefixes[i] = known.prefix(buffer.records.array, records[i], size, depth);
      any |= size > depth;
    }
    return any;
  }

  private void byInsertion(int from, int to, int depth) {
    for (int i = from + 1; i < to; i++) {
      long prefix = prefixes[i];
      int record = records[i];
      int place = i;
      for (; place > from && Long.compareUnsigned(prefixes[place - 1], prefix) > 0; place--) {
        prefixes[place] = prefixes[place - 1];
        records[place] = records[place - 1];
      }
      prefixes[place] = prefix;
      records[place] = record;
    }
    for (int start = from, end = from + 1; start < to; start = end++) {
      while (end < to && prefixes[end] == prefixes[start]) {
        end++;
      }
      if (end - start > 1) {
        byLaterBytes(start, end, depth + Long.BYTES);
      }
    }
  }

  /** A merge sort, which needs few comparisons, and one for each record that is in order. */
  private void byComparator(int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    byComparator(from, middle);
    byComparator(middle, to);
    if (to - from > 10_000) {
      progress.progress();
    }
    if (buffer.compare(order, records[middle - 1], records[middle]) > 0) {
      System.arraycopy(records, from, spareRecords, from, middle - from);
      for (int left = from, right = middle, place = from; left < middle; place++) {
        records[place] =
            right < to && buffer.compare(order, spareRecords[left], records[right]) > 0
                ? records[right++]
                : spareRecords[left++];
      }
    }
  }

  /** Whether enough neighbours are equal to repay running a combiner. A large sort is sampled. */
  public boolean hasRepeats(RawComparator<?> grouping) {
    int step = Math.max(1, records.length / 2000);
    int equal = 0;
    for (int i = 1; i < records.length; i += step) {
      equal += buffer.compare(grouping, records[i - 1], records[i]) == 0 ? 1 : 0;
    }
    return equal > (step == 1 ? 0 : 100);
  }
}
