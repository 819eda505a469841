package dev.annoop.runtime.internal.aggregate;

import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.shuffle.encode.TaskOutput;
import dev.annoop.runtime.internal.spi.KeyTable;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Sends the values of distinct counts to the shuffle, unless they have been seen before. A value
 * goes in its group's key, whose sort fields are the count's index and the value.
 */
final class DistinctValues {
  private final Totals totals;
  private final TaskOutput next;
  private final long budget;
  private final Bypass bypass = new Bypass();
  private final Encoded.Key key = new Encoded.Key();
  private final Encoded.Value nothing = new Encoded.Value();
  private KeyTable seen = new KeyTable();

  DistinctValues(Totals totals, TaskOutput next, long budget) {
    this.totals = totals;
    this.next = next;
    this.budget = budget;
  }

  /** Returns what takes the values of one of the result's fields, for the selected group. */
  FieldWriter writer(int field, DataType type) {
    return GroupFinder.normalizingZero(
        type,
        new FieldWriter() {
          @Override
          public void write(@Nullable Object value) throws IOException {
            if (value != null) {
              start(field).write(type, value, false);
              end();
            }
          }

          @Override
          public void writeLong(long value) throws IOException {
            start(field).integer(value);
            end();
          }
        });
  }

  private int groupsEnd() {
    return totals.selected + totals.table.lengthAt(totals.selected);
  }

  private OrderedEncoder start(int field) {
    byte[] groups = totals.table.keys.array;
    key.keyLength = Encoded.Key.lengthBefore(groups, groupsEnd());
    key.out.reset();
    key.out.write(groups, totals.selected, key.keyLength);
    key.out.integer(field);
    return key.out;
  }

  private void end() throws IOException {
    byte[] groups = totals.table.keys.array;
    int sortLength = key.out.length - key.keyLength;
    int scales = totals.selected + key.keyLength;
    key.out.write(groups, scales, Encoded.Key.scalesEnd(groups, groupsEnd()) - scales);
    key.appendLength(sortLength);
    key.appendLength(key.keyLength);
    try {
      if (bypass.isOn() || isNew()) {
        next.write(key, nothing);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
    bypass.count(1);
  }

  private boolean isNew() {
    int known = seen.count;
    seen.startOf(KeyTable.hash(0, key.out, 0, key.out.length), 0, key.out, 0, key.out.length);
    boolean added = seen.count > known;
    if (seen.size() > budget) {
      bypass.tableWasFull(seen.count);
      seen = new KeyTable();
    }
    return added;
  }
}
