package dev.annoop.runtime.internal.shuffle;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.row.OrderedWriter;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Puts a mapper's or a combiner's output in the form that the shuffle takes. Each call reuses its
 * result.
 */
public final class Packer {
  private final ShuffleSpec shuffle;
  private final Side keys;
  private final Side values;
  private final Packet.Key key = new Packet.Key();
  private final Packet.Value value = new Packet.Value();

  /** The value's fields to sort by, and whether each is reversed. */
  private final int[] sortFields;

  private final boolean[] reversed;

  /** Whether this packs the first side of a join, whose values are not sorted. */
  private final boolean held;

  /** Takes the place of the mapper's input among the job's. */
  public Packer(ShuffleSpec shuffle, int input, Configuration conf) throws IOException {
    this.shuffle = shuffle;
    held = shuffle.held != null && input == 0;
    keys = new Side(shuffle.key, shuffle.plainKey, conf);
    values =
        held
            ? new Side(requireNonNull(shuffle.held), conf)
            : new Side(shuffle.value, shuffle.plainValue, conf);
    List<String> entries =
        shuffle.sortValues == null || held ? Collections.emptyList() : shuffle.sortValues;
    sortFields = new int[entries.size()];
    reversed = new boolean[entries.size()];
    for (int i = 0; i < sortFields.length; i++) {
      sortFields[i] = requireNonNull(values.shape).indexOf(RowRules.sortField(entries.get(i)));
      reversed[i] = RowRules.sortsDescending(entries.get(i));
    }
  }

  public Object key(Object source, Object itsValue) throws IOException {
    if (!shuffle.packsKeys()) {
      return source;
    }
    OrderedWriter out = key.out;
    out.reset();
    keys.write(source, out);
    key.source = source;
    key.keyLength = out.length;
    int scales = out.scaleCount;
    writeSide(out);
    if (sortFields.length > 0) {
      Shape row = requireNonNull(values.shape);
      for (int i = 0; i < sortFields.length; i++) {
        out.write(
            row.columns.get(sortFields[i]).shape,
            itsValue == null ? null : row.get(itsValue, sortFields[i]),
            reversed[i]);
      }
    } else if (shuffle.sortValues != null && !held) {
      values.write(itsValue, out);
    }
    int sortLength = out.length - key.keyLength;
    // Only the key is read back from here.
    out.scaleCount = scales;
    out.appendScales();
    key.appendLength(sortLength);
    key.appendLength(key.keyLength);
    return key;
  }

  private void writeSide(OrderedWriter out) {
    if (shuffle.held != null) {
      out.write(held ? Packet.HELD : Packet.STREAMED);
    }
  }

  public Object value(Object source) throws IOException {
    if (!shuffle.packsValues()) {
      return source;
    }
    value.out.reset();
    writeSide(value.out);
    values.writeLast(source, value.out);
    value.source = source;
    return value;
  }

  /**
   * The same in every JVM , unlike the {@code hashCode()} of an enum or of a row that holds one.
   */
  public static int hash(Packet.Key key) {
    long hash = 1;
    for (int i = 0; i < key.keyLength; i++) {
      hash = (hash + key.out.array[i]) * 0x9E3779B97F4A7C15L;
    }
    return (int) (((hash ^ (hash >>> 32)) * 0xD6E8FEB86659FD93L) >>> 33);
  }
}
