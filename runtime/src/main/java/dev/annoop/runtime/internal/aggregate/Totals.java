package dev.annoop.runtime.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.rows.Aggregator;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The running totals of many groups, side by side in two arrays, and the accumulators that work on
 * those of one.
 */
final class Totals {
  final Aggregator<Object> aggregator;

  /** The row that the mapper emits, and its fields that are the group. */
  final DataType row;

  final DataType group;

  /** The accumulator of each field of the result, or null for a group field or a distinct count. */
  final @Nullable Accumulator[] byField;

  private final Accumulator[] accumulators;

  long[] longs = {};
  @Nullable Object[] objects = {};

  /** The offset of the selected group in {@code longs}. */
  int longsAt;

  int objectsAt;

  /** About what the objects take in the heap. */
  long objectBytes;

  /** How many longs each group has. Each accumulator raises this when it is created. */
  int longWidth;

  int objectWidth;
  private int capacity;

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
  }

  /** Groups are numbered in turn, from 0. */
  void select(int number) {
    if (number == capacity) {
      capacity = Math.max(1, 2 * capacity);
      longs = Arrays.copyOf(longs, capacity * longWidth);
      objects = Arrays.copyOf(objects, capacity * objectWidth);
    }
    longsAt = number * longWidth;
    objectsAt = number * objectWidth;
  }

  /** Forgets all groups, and selects an empty one. */
  void clear() {
    if (capacity == 1) {
      Arrays.fill(longs, 0);
      Arrays.fill(objects, null);
    } else {
      capacity = 0;
      longs = new long[0];
      objects = new Object[0];
    }
    objectBytes = 0;
    select(0);
  }

  long size() {
    return (long) Long.BYTES * (longs.length + objects.length) + objectBytes;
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
