package dev.annoop.runtime.internal.shuffle;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.Serial;
import dev.annoop.runtime.internal.row.OrderedWriter;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.jspecify.annotations.Nullable;

/**
 * Packs what a combiner emits. Under {@code @SortValues} it also puts each key's output back in
 * order.
 */
public final class CombinerOutput {
  private final TaskInputOutputContext<?, ?, Object, Object> task;
  private final Packer packer;
  private final @Nullable RawComparator<?> order;
  private final @Nullable Serial values;
  private final List<Held> held = new ArrayList<>();

  private static final class Held {
    final Packet.Key key = new Packet.Key();
    final Object value;

    Held(Object value) {
      this.value = value;
    }
  }

  public CombinerOutput(TaskInputOutputContext<?, ?, Object, Object> task, ShuffleSpec shuffle)
      throws IOException {
    this.task = task;
    this.packer = new Packer(shuffle, 0, task.getConfiguration());
    this.order = shuffle.sortValues == null ? null : task.getSortComparator();
    this.values = shuffle.plainValue ? null : new Serial(task.getConfiguration(), shuffle.value);
  }

  public void write(Object key, Object value) throws IOException, InterruptedException {
    Object packedKey = packer.key(key, value);
    Object packedValue = packer.value(value);
    if (order == null) {
      task.write(packedKey, packedValue);
    } else {
      Held record =
          new Held(
              values != null ? values.copy(value, null) : copy(packedValue, new Packet.Value()));
      copy(packedKey, record.key);
      held.add(record);
    }
  }

  private static Packet copy(Object packet, Packet target) {
    OrderedWriter bytes = ((Packet) packet).out;
    target.out.write(bytes.array, 0, bytes.length);
    return target;
  }

  /** Called after each key. */
  public void flush() throws IOException, InterruptedException {
    held.sort(
        (a, b) ->
            requireNonNull(order)
                .compare(
                    a.key.out.array, 0, a.key.out.length, b.key.out.array, 0, b.key.out.length));
    for (Held record : held) {
      task.write(record.key, record.value);
    }
    held.clear();
  }
}
