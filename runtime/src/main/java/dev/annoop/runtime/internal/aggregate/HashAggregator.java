package dev.annoop.runtime.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.LostWrite;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.shuffle.encode.TaskOutput;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.KeyTable;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.rows.FieldWriter;
import dev.annoop.runtime.rows.Term;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates a map task's rows by hash, and passes on each group's totals whenever its memory is
 * full. For a distinct count, each value goes to the shuffle at once, as part of the key, unless it
 * has been seen before.
 */
public final class HashAggregator extends TaskOutput {
  private final TaskOutput next;
  private final Totals totals;
  private final FieldWriter[] groupWriters;
  private final FieldWriter[] accumulators;
  private final SeenKeys groups;
  private final SeenKeys values;
  private final Encoded.Key group = new Encoded.Key();
  private final Encoded.Key sent = new Encoded.Key();
  private final Encoded.Value saved = new Encoded.Value();
  private final LostWrite loss = new LostWrite("A row could not be aggregated");

  /**
   * The keys so far. After a table in which few have repeated, {@link #BYPASS_FACTOR} times as many
   * rows pass without being hashed.
   */
  private static final class SeenKeys {
    private static final int BYPASS_FACTOR = 32;

    final long budget;
    KeyTable table = new KeyTable();
    private long lookups;
    private long bypassing;

    SeenKeys(long budget) {
      this.budget = budget;
    }

    /** Returns -1 while rows bypass the table. */
    int numberOf(Bytes key) {
      if (bypassing > 0) {
        bypassing--;
        return -1;
      }
      lookups++;
      return table.numberOf(KeyTable.hash(0, key, 0, key.length), 0, key, 0, key.length);
    }

    void clear() {
      bypassing = table.count < 0.9 * lookups ? 0 : BYPASS_FACTOR * lookups;
      table = new KeyTable();
      lookups = 0;
    }
  }

  public HashAggregator(ShuffleSpec shuffle, TaskOutput next, long budget) throws IOException {
    this.next = next;
    totals = new Totals(shuffle);
    List<Term> terms = totals.aggregator.terms();
    accumulators = Arrays.copyOf(totals.byField, terms.size(), FieldWriter[].class);
    // A table may pass its budget by doubling once more.
    long share = budget / 2;
    for (int i = 0; i < terms.size(); i++) {
      if (terms.get(i).function == Term.Function.COUNT_DISTINCT) {
        DataType type = totals.row.field(terms.get(i).source).get().type;
        accumulators[i] = normalizingZero(type, new Distinct(i, type));
        share = budget / 4;
      }
    }
    groups = new SeenKeys(share);
    values = new SeenKeys(share);
    groupWriters = group.out.startRow(totals.group).clone();
    totals.group.fields.forEach(
        field ->
            groupWriters[field.index] = normalizingZero(field.type, groupWriters[field.index]));
  }

  /** The two zeros of a float are equal in SQL, but not in their encoding. */
  private static FieldWriter normalizingZero(DataType type, FieldWriter out) {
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

  @Override
  public void write(Object none, Object row) throws IOException, InterruptedException {
    requireNonNull(row, "A row cannot be null.");
    try {
      add(row);
    } catch (IOException | RuntimeException e) {
      // Some of the row's fields may have been added.
      loss.note(e);
      throw e;
    }
  }

  private void add(Object row) throws IOException, InterruptedException {
    OrderedEncoder out = group.out;
    out.reset();
    out.startRow(totals.group);
    totals.aggregator.group(row, groupWriters);
    group.keyLength = out.length;
    out.appendScales();
    group.appendLength(0);
    group.appendLength(group.keyLength);
    int number = groups.numberOf(out);
    totals.select(Math.max(0, number));
    totals.aggregator.add(row, accumulators);
    if (number < 0) {
      send(group);
      totals.clear();
    } else if (groups.table.size() + totals.size() > groups.budget) {
      finish();
    }
  }

  private void send(Encoded.Key key) throws IOException, InterruptedException {
    totals.save(saved.out);
    next.write(key, saved);
  }

  @Override
  public void finish() throws IOException, InterruptedException {
    loss.check();
    KeyTable table = groups.table;
    for (int number = 0; number < table.count; number++) {
      sent.out.reset();
      sent.out.write(table.keys.array, table.start(number), table.length(number));
      sent.keyLength = Encoded.Key.lengthBefore(sent.out.array, sent.out.length);
      totals.select(number);
      send(sent);
    }
    groups.clear();
    totals.clear();
  }

  /**
   * Sends a value for a distinct count. The key's sort fields are the count's index and the value.
   */
  private final class Distinct extends FieldWriter {
    private final int field;
    private final DataType type;

    Distinct(int field, DataType type) {
      this.field = field;
      this.type = type;
    }

    @Override
    public void write(@Nullable Object value) throws IOException {
      if (value != null) {
        start().write(type, value, false);
        end();
      }
    }

    @Override
    public void writeLong(long value) throws IOException {
      start().integer(value);
      end();
    }

    private OrderedEncoder start() {
      sent.out.reset();
      sent.out.write(group.out.array, 0, group.keyLength);
      sent.out.integer(field);
      return sent.out;
    }

    private void end() throws IOException {
      int sortLength = sent.out.length - group.keyLength;
      sent.keyLength = group.keyLength;
      sent.out.write(
          group.out.array,
          group.keyLength,
          Encoded.Key.scalesEnd(group.out.array, group.out.length) - group.keyLength);
      sent.appendLength(sortLength);
      sent.appendLength(sent.keyLength);
      int known = values.table.count;
      int number = values.numberOf(sent.out);
      if (number >= 0 && number < known) {
        return;
      }
      if (values.table.size() > values.budget) {
        values.clear();
      }
      saved.out.reset();
      try {
        next.write(sent, saved);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException(e);
      }
    }
  }
}
