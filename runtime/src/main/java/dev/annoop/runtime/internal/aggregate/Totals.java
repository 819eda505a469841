package dev.annoop.runtime.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.KeyTable;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.rows.Aggregator;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The running totals of many groups, and the accumulators that work on those of one. A group's
 * numbers lie beside its key, and its objects in an array of their own.
 */
final class Totals {
  final Aggregator<Object> aggregator;

  /** The row that the mapper emits, and its fields that are the group. */
  final DataType row;

  final DataType group;

  /** The accumulator of each field of the result, or null for a group field or a distinct count. */
  final @Nullable Accumulator[] byField;

  private final Accumulator[] accumulators;

  KeyTable table;

  /** Where the selected group's key starts in the table. */
  int selected;

  /** The table's bytes, and where the selected group's numbers start among them. */
  private Bytes bytes;

  private int numbersAt;

  private @Nullable Object[] objects = {};

  /** About what the objects take in the heap. */
  long objectBytes;

  /** How many longs each group has, and how many objects. */
  private int longWidth;

  private int objectWidth;

  Totals(ShuffleSpec shuffle) throws IOException {
    aggregator = Classes.erased(Classes.create(requireNonNull(shuffle.aggregator)));
    row = DataType.ofRow(shuffle.value);
    group = row.select(requireNonNull(shuffle.keyFields));
    byField =
        aggregator.terms().stream()
            .map(
                term ->
                    Accumulator.of(
                        term.function,
                        row.field(term.source).map(field -> field.type).orElse(row),
                        this))
            .toArray(Accumulator[]::new);
    accumulators = Arrays.stream(byField).filter(Objects::nonNull).toArray(Accumulator[]::new);
    table = new KeyTable(Long.BYTES * longWidth);
    bytes = table.keys;
  }

  /** Gives each group room for a new accumulator's numbers, and returns the index of the first. */
  int reserveLongs(int count) {
    longWidth += count;
    return longWidth - count;
  }

  int reserveObject() {
    return objectWidth++;
  }

  /** Selects the group whose key starts here in the table. */
  void select(int start) {
    selected = start;
    numbersAt = table.roomAt(start);
  }

  /** One of the selected group's numbers. */
  long number(int index) {
    return bytes.longAt(numbersAt + Long.BYTES * index);
  }

  void setNumber(int index, long value) {
    bytes.setLong(numbersAt + Long.BYTES * index, value);
  }

  @Nullable Object object(int index) {
    if (objects.length == 0) {
      return null;
    }
    int place = table.numberAt(selected) * objectWidth + index;
    return place < objects.length ? objects[place] : null;
  }

  void setObject(int index, Object value) {
    int place = table.numberAt(selected) * objectWidth + index;
    if (place >= objects.length) {
      objects = Arrays.copyOf(objects, 2 * place + 1);
    }
    objects[place] = value;
  }

  /** Forgets all groups. */
  void clear(boolean keepMemory) {
    if (keepMemory) {
      table.clear();
      Arrays.fill(objects, null);
    } else {
      table = new KeyTable(Long.BYTES * longWidth);
      bytes = table.keys;
      objects = new Object[0];
    }
    objectBytes = 0;
  }

  /** Selects a group with no key and no rows, for a reducer, which has one group at a time. */
  void startOnlyGroup() {
    select(table.count > 0 ? selected : table.startOf(0, 0, bytes, 0, 0));
    for (int i = 0; i < longWidth; i++) {
      setNumber(i, 0);
    }
    Arrays.fill(objects, null);
  }

  long size() {
    return table.size() + (long) Long.BYTES * objects.length + objectBytes;
  }

  /** Writes the selected group's totals, for {@link #merge}. */
  void save(OrderedEncoder out) {
    out.reset();
    for (Accumulator each : accumulators) {
      each.save(out);
    }
    out.appendScales();
  }

  void merge(OrderedDecoder in) {
    for (Accumulator each : accumulators) {
      each.merge(in);
    }
  }
}
