package dev.annoop.runtime.internal.aggregate;

import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Knows a few groups by their fields' values, for rows that come one at a time. That spares
 * encoding a key, and text from a dictionary has its hash already. It gives up once it has met too
 * many.
 */
final class FewGroups {
  private static final int SLOTS = 1 << 14;
  private static final int MOST_GROUPS = SLOTS / 2;
  private static final int MOST_FIELDS = 8;
  private static final int LONGEST_KEY = 256;

  // What a pass does with each of a row's fields. These are numbers, and the fields are not kept
  // between passes, because each reference that is stored costs the garbage collector's barrier.
  private static final int HASH = 0;
  private static final int COMPARE = 1;
  private static final int KEEP = 2;

  private final Totals totals;
  private final FieldWriter[] writers;

  /** Each is 0, or the high bits of a hash above the number of an entry. Those count from 1. */
  private int[] slots = {};

  // By entry, and the last two then by field.
  private int[] groups = {};
  private @Nullable Object[] objects = {};
  private long[] numbers = {};

  private boolean on;
  private int count;
  private int pass;
  private int hash;
  private int slot;

  /** Where the fields start of the entry that a pass is about. */
  private int first;

  private boolean equal;

  FewGroups(Totals totals) {
    this.totals = totals;
    writers = totals.group.bind(field -> new Field(field.index));
    // The mapper may change an array, a list or an inner row later.
    boolean immutable =
        totals.group.fields.stream()
            .noneMatch(field -> field.type.kind.isNested() || field.type.kind == Kind.BYTES);
    on = immutable && writers.length <= MOST_FIELDS;
  }

  /** Returns the row's group, or 0. */
  int find(Object row) throws IOException {
    if (!on) {
      return 0;
    }
    if (slots.length == 0) {
      slots = new int[SLOTS];
      groups = new int[MOST_GROUPS + 1];
      objects = new Object[groups.length * writers.length];
      numbers = new long[objects.length];
    }
    hash = 0;
    visit(row, HASH, 0);
    for (slot = hash >>> Integer.numberOfLeadingZeros(SLOTS - 1);
        slots[slot] != 0;
        slot = (slot + 1) & (SLOTS - 1)) {
      int entry = slots[slot] ^ (hash & -SLOTS);
      if ((entry & -SLOTS) == 0 && visit(row, COMPARE, entry)) {
        return groups[entry];
      }
    }
    return 0;
  }

  /** Remembers the group of the row that it has just not found. */
  void add(Object row, int group) throws IOException {
    if (on) {
      visit(row, KEEP, ++count);
      groups[count] = group;
      slots[slot] = (hash & -SLOTS) | count;
      on = count < MOST_GROUPS && totals.table.lengthAt(group) <= LONGEST_KEY;
    }
  }

  /** Stops for good once the table has been emptied, which a few groups would not have needed. */
  void giveUp() {
    on = false;
  }

  private boolean visit(Object row, int purpose, int entry) throws IOException {
    pass = purpose;
    first = entry * writers.length;
    equal = true;
    totals.aggregator.group(row, writers);
    return equal;
  }

  private final class Field extends FieldWriter {
    private final int index;

    Field(int index) {
      this.index = index;
    }

    @Override
    public void write(@Nullable Object value) {
      if (pass == HASH) {
        // Text has a call of its own, which the compiler can inline.
        mix(value instanceof String ? value.hashCode() : Objects.hashCode(value));
      } else if (pass == COMPARE) {
        Object known = objects[first + index];
        equal &= value instanceof String ? value.equals(known) : Objects.equals(value, known);
      } else {
        objects[first + index] = value;
      }
    }

    @Override
    public void writeLong(long value) {
      if (pass == HASH) {
        mix(Long.hashCode(value));
      } else if (pass == COMPARE) {
        equal &= numbers[first + index] == value;
      } else {
        numbers[first + index] = value;
      }
    }

    private void mix(int part) {
      hash = (Integer.rotateLeft(hash, 5) ^ part) * 0x9E3779B9;
    }
  }
}
