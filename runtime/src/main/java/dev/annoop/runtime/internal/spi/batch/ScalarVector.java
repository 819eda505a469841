package dev.annoop.runtime.internal.spi.batch;

import dev.annoop.runtime.internal.spi.read.Condition;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A vector in which each row has a place among some {@link ColumnValues}, or is null. */
public final class ScalarVector extends Vector {
  /** The place of a null. */
  public static final int NULL = -1;

  private final @Nullable Object ofNull;
  private ColumnValues values;
  private int[] places = {};
  private boolean hasNulls;
  private int[] counting = {};

  /** Set where a primitive field can take each row's number as it is. */
  private long @Nullable [] unboxed;

  /** For each condition, what it says of each entry of the dictionary: 1, -1, or 0 if untried. */
  private final IdentityHashMap<Condition, byte[]> verdicts = new IdentityHashMap<>(2);

  public ScalarVector(DataType type) {
    super(type);
    values = ColumnValues.of(type, 0, place -> null);
    ofNull = type.nullable ? null : Converter.convertOrFault(type, null);
  }

  /** Starts a batch in which each row has the value of its own place. */
  public void set(ColumnValues next) {
    if (counting.length < next.count) {
      counting = new int[Math.max(next.count, 2 * counting.length)];
      Arrays.setAll(counting, place -> place);
    }
    set(next, counting, next.count, false);
  }

  /** Starts a batch. The places are not copied. */
  public void set(ColumnValues next, int[] itsPlaces, int rows, boolean anyNull) {
    if (next != values && !verdicts.isEmpty()) {
      verdicts.clear();
    }
    values = next;
    places = itsPlaces;
    size = rows;
    hasNulls = anyNull;
    unboxed =
        !type.nullable && !anyNull && next instanceof NumberValues && next.isSound()
            ? ((NumberValues) next).numbers
            : null;
  }

  @Override
  public @Nullable Object get(int row) {
    int place = places[row];
    return place == NULL ? ofNull : values.get(place);
  }

  /** The same as the inherited one, but here the compiler can inline {@link #get}. */
  @Override
  public @Nullable Object read() throws IOException {
    return checked(get(cursor.row));
  }

  @Override
  public long readLong() throws IOException {
    return unboxed != null ? unboxed[places[cursor.row]] : super.readLong();
  }

  @Override
  public double readDouble() throws IOException {
    return unboxed != null
        ? Double.longBitsToDouble(unboxed[places[cursor.row]])
        : super.readDouble();
  }

  @Override
  boolean isSound(boolean @Nullable [] absent) {
    for (int row = 0; hasNulls && !type.nullable && row < size; row++) {
      if (places[row] == NULL && (absent == null || !absent[row])) {
        return false;
      }
    }
    return values.isSound();
  }

  @Override
  public void copy(int row, FieldWriter out) throws IOException {
    int place = places[row];
    if (place == NULL) {
      out.write(null);
    } else if (values instanceof NumberValues) {
      // The compiler can inline these two calls, but not one that may go to any class.
      ((NumberValues) values).copy(place, out);
    } else if (values instanceof TextValues) {
      ((TextValues) values).copy(place, out);
    } else {
      out.write(values.get(place));
    }
  }

  /** Null unless the rows have their values from a dictionary. Another batch may have the same. */
  public @Nullable ColumnValues dictionary() {
    return values.isDictionary() ? values : null;
  }

  /** How many values a row can have: those of the dictionary, and null. */
  public int codes() {
    return values.count + 1;
  }

  /** Adds each selected row's value to its code, as one more digit in the base {@link #codes}. */
  public void appendCodes(Batch batch, int[] codes) {
    int base = codes();
    int[] selection = batch.selection;
    for (int i = 0, count = batch.count(); i < count; i++) {
      codes[i] = codes[i] * base + places[selection[i]] + 1;
    }
  }

  /** Keeps those of the first so many rows that match, and returns how many that is. */
  int select(Condition condition, int[] rows, int count) {
    IntPredicate matcher =
        condition.values().isEmpty()
            ? place -> condition.matches(values.get(place))
            : values.matcher(condition);
    if (values.isDictionary()) {
      return selectByEntry(condition, matcher, rows, count);
    }
    boolean takesNull = condition.matches(null);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int place = places[rows[i]];
      rows[kept] = rows[i];
      kept += (place == NULL ? takesNull : matcher.test(place)) ? 1 : 0;
    }
    return kept;
  }

  private int selectByEntry(Condition condition, IntPredicate matcher, int[] rows, int count) {
    byte[] known = verdicts.computeIfAbsent(condition, unused -> new byte[codes()]);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int place = places[row];
      int verdict = known[place + 1];
      if (verdict == 0) {
        verdict = (place == NULL ? condition.matches(null) : matcher.test(place)) ? 1 : -1;
        known[place + 1] = (byte) verdict;
      }
      rows[kept] = row;
      kept += (verdict + 1) >> 1;
    }
    return kept;
  }
}
