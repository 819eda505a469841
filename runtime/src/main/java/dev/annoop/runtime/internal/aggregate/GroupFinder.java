package dev.annoop.runtime.internal.aggregate;

import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.spi.batch.Batch;
import dev.annoop.runtime.internal.spi.batch.ColumnValues;
import dev.annoop.runtime.internal.spi.batch.ScalarVector;
import dev.annoop.runtime.internal.spi.batch.Vector;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the groups of rows in the table of their totals, and adds those that are new. */
final class GroupFinder {
  /** The most combinations of dictionaries' entries whose groups are remembered. */
  private static final int MOST_CODES = 1 << 18;

  private final Totals totals;
  private final KeyBatch keys = new KeyBatch();
  private final FieldWriter[] writers;
  private final FewGroups few;

  /** The index in the mapper's row of each of the group's fields. */
  private final int[] fields;

  private final Vector[] vectors;

  /** For each selected row, where its group's key starts in the table. */
  final int[] groups = new int[Batch.MOST_ROWS];

  // While each of the group's fields comes from a dictionary, a row's entries there make a code.
  // A group is never 0, so that stands for a code that has not been seen.
  private final @Nullable ColumnValues[] dictionaries;
  private final int[] codes = new int[Batch.MOST_ROWS];
  private int[] groupsByCode = {};
  private boolean remembers;
  private boolean hasCodes;

  GroupFinder(Totals totals) {
    this.totals = totals;
    few = new FewGroups(totals);
    List<DataType.Field> group = totals.group.fields;
    fields =
        group.stream().mapToInt(each -> totals.row.field(each.javaName()).get().index).toArray();
    vectors = new Vector[fields.length];
    dictionaries = new ColumnValues[fields.length];
    FieldWriter[] plain = keys.bytes.out.startRow(totals.group);
    keys.bytes.out.reset();
    writers =
        group.stream()
            .map(each -> normalizingZero(each.type, plain[each.index]))
            .toArray(FieldWriter[]::new);
  }

  /** The two zeros of a float are equal in SQL, but not in their encoding. */
  static FieldWriter normalizingZero(DataType type, FieldWriter out) {
    if (type.kind != Kind.FLOAT && type.kind != Kind.DOUBLE) {
      return out;
    }
    return new FieldWriter() {
      @Override
      public void write(@Nullable Object value) throws IOException {
        if (value instanceof Float) {
          out.write((Float) value + 0f);
        } else {
          out.write(value == null ? null : (Object) ((Double) value + 0d));
        }
      }
    };
  }

  /** Returns where the group's key starts in the table. */
  int find(Object row) throws IOException {
    int known = few.find(row);
    return known != 0 ? known : findByKey(row);
  }

  private int findByKey(Object row) throws IOException {
    // A row that could not be encoded may have left a part of its key.
    keys.bytes.out.reset();
    keys.bytes.out.startRow(totals.group);
    totals.aggregator.group(row, writers);
    endKey();
    keys.findIn(totals.table, groups, 0);
    few.add(row, groups[0]);
    return groups[0];
  }

  void start(Batch batch) {
    Arrays.setAll(vectors, i -> batch.vector(fields[i]));
    hasCodes = startCodes(batch);
  }

  /**
   * Finds the {@link #groups} of some of the selected rows from this one on, and returns their end.
   */
  int find(Batch batch, int from) throws IOException {
    int count = batch.count();
    if (hasCodes) {
      for (int i = from; i < count; i++) {
        if (groupsByCode[codes[i]] == 0) {
          addKey(batch.row(i));
          keys.findIn(totals.table, groupsByCode, codes[i]);
        }
        groups[i] = groupsByCode[codes[i]];
      }
      return count;
    }
    int end = from;
    while (end < count && !keys.isFull()) {
      addKey(batch.row(end++));
    }
    keys.findIn(totals.table, groups, from);
    return end;
  }

  private void addKey(int row) throws IOException {
    keys.bytes.out.startRow(totals.group);
    for (int i = 0; i < vectors.length; i++) {
      vectors[i].copy(row, writers[i]);
    }
    endKey();
  }

  private void endKey() {
    Encoded.Key key = keys.bytes;
    int length = key.out.length - keys.start();
    key.out.appendScales();
    key.appendLength(0);
    key.appendLength(length);
    keys.endKey();
  }

  /** Gives each selected row its code. Returns false if the batch has none. */
  private boolean startCodes(Batch batch) {
    long combinations = 1;
    for (int i = 0; i < vectors.length; i++) {
      ColumnValues dictionary =
          vectors[i] instanceof ScalarVector ? ((ScalarVector) vectors[i]).dictionary() : null;
      remembers &= dictionary == dictionaries[i];
      dictionaries[i] = dictionary;
      if (dictionary == null) {
        return false;
      }
      combinations *= ((ScalarVector) vectors[i]).codes();
      if (combinations > MOST_CODES) {
        return false;
      }
    }
    if (!remembers) {
      groupsByCode =
          groupsByCode.length < combinations ? new int[(int) combinations] : groupsByCode;
      Arrays.fill(groupsByCode, 0, (int) combinations, 0);
      remembers = true;
    }
    Arrays.fill(codes, 0, batch.count(), 0);
    for (Vector vector : vectors) {
      ((ScalarVector) vector).appendCodes(batch, codes);
    }
    return true;
  }

  /** Forgets the groups that it knows, since the table has been emptied. */
  void forget() {
    remembers = false;
    few.giveUp();
  }
}
