package dev.annoop.runtime.internal.shuffle.collect;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.shuffle.encode.RecordEncoder;
import dev.annoop.runtime.internal.shuffle.encode.TaskOutput;
import dev.annoop.runtime.internal.spi.Bytes;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.QuickSort;
import org.jspecify.annotations.Nullable;

/**
 * Encodes what a combiner emits. Under {@code @SortValues} it also puts each key's output back in
 * order, and holds it as bytes meanwhile.
 */
public final class CombinerOutput extends TaskOutput implements IndexedSortable {
  private static final int HEADER = 2 * Integer.BYTES;

  private final TaskInputOutputContext<?, ?, Object, Object> task;
  private final RecordEncoder encoder;
  private final @Nullable RawComparator<?> order;
  private final @Nullable SerDe writables;
  private final Encoded.Key key = new Encoded.Key();
  private final Encoded.Value value = new Encoded.Value();

  /** For each record, the two lengths, the key and the value. */
  private final Bytes held = new Bytes();

  private int[] starts = new int[16];
  private int count;

  public CombinerOutput(TaskInputOutputContext<?, ?, Object, Object> task, ShuffleSpec shuffle)
      throws IOException {
    this.task = task;
    this.encoder = new RecordEncoder(shuffle, 0, task.getConfiguration());
    this.order = shuffle.sortValues == null ? null : task.getSortComparator();
    this.writables = shuffle.plainValue ? null : new SerDe(task.getConfiguration(), shuffle.value);
  }

  @Override
  public void write(Object givenKey, Object givenValue) throws IOException, InterruptedException {
    Object encodedKey = encoder.key(givenKey, givenValue);
    Object encodedValue = encoder.value(givenValue);
    if (order == null) {
      task.write(encodedKey, encodedValue);
      return;
    }
    Bytes keyBytes = ((Encoded) encodedKey).out;
    Bytes valueBytes =
        writables != null ? writables.write(givenValue) : ((Encoded) encodedValue).out;
    starts = count < starts.length ? starts : Arrays.copyOf(starts, 2 * count);
    starts[count++] = held.length;
    held.writeInt(keyBytes.length);
    held.writeInt(valueBytes.length);
    held.write(keyBytes.array, 0, keyBytes.length);
    held.write(valueBytes.array, 0, valueBytes.length);
  }

  @Override
  public int compare(int i, int j) {
    int a = starts[i];
    int b = starts[j];
    int byKey =
        requireNonNull(order)
            .compare(held.array, a + HEADER, held.intAt(a), held.array, b + HEADER, held.intAt(b));
    return byKey != 0 ? byKey : Integer.compare(a, b);
  }

  @Override
  public void swap(int i, int j) {
    int first = starts[i];
    starts[i] = starts[j];
    starts[j] = first;
  }

  @Override
  public void endGroup() throws IOException, InterruptedException {
    if (IntStream.range(1, count).anyMatch(i -> compare(i - 1, i) > 0)) {
      new QuickSort().sort(this, 0, count, task);
    }
    for (int i = 0; i < count; i++) {
      int keyLength = held.intAt(starts[i]);
      int valueLength = held.intAt(starts[i] + Integer.BYTES);
      int valueStart = starts[i] + HEADER + keyLength;
      key.out.reset();
      key.out.write(held.array, starts[i] + HEADER, keyLength);
      value.out.reset();
      value.out.write(held.array, valueStart, valueLength);
      task.write(
          key,
          writables != null ? writables.read(held.array, valueStart, valueLength, null) : value);
    }
    count = 0;
    held.length = 0;
  }
}
