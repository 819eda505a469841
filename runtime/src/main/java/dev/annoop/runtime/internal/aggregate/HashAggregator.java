package dev.annoop.runtime.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.LostWrite;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.shuffle.encode.TaskOutput;
import dev.annoop.runtime.internal.spi.KeyTable;
import dev.annoop.runtime.internal.spi.batch.Batch;
import dev.annoop.runtime.internal.spi.batch.Vector;
import dev.annoop.runtime.rows.FieldWriter;
import dev.annoop.runtime.rows.Term;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Aggregates a map task's rows by hash, singly or in batches, and passes on each group's totals
 * whenever its memory is full.
 */
public final class HashAggregator extends TaskOutput {
  private final TaskOutput next;
  private final Totals totals;
  private final GroupFinder finder;
  private final long budget;
  private final Bypass bypass = new Bypass();

  // By the result's field: what takes its values, and which of the row's fields those are.
  private final FieldWriter[] accumulators;
  private final int[] sources;

  private final Encoded.Key sent = new Encoded.Key();
  private final Encoded.Value saved = new Encoded.Value();
  private final LostWrite loss = new LostWrite("A row could not be aggregated");

  public HashAggregator(ShuffleSpec shuffle, TaskOutput next, long memory) throws IOException {
    this.next = next;
    totals = new Totals(shuffle);
    finder = new GroupFinder(totals);
    List<Term> terms = totals.aggregator.terms();
    accumulators = Arrays.copyOf(totals.byField, terms.size(), FieldWriter[].class);
    sources =
        terms.stream()
            .mapToInt(term -> totals.row.field(term.source).map(field -> field.index).orElse(-1))
            .toArray();
    boolean hasDistinct =
        terms.stream().anyMatch(term -> term.function == Term.Function.COUNT_DISTINCT);
    // A table may pass its budget by doubling once more.
    budget = memory / (hasDistinct ? 4 : 2);
    DistinctValues distinct = new DistinctValues(totals, next, budget);
    for (int i = 0; i < terms.size(); i++) {
      if (terms.get(i).function == Term.Function.COUNT_DISTINCT) {
        accumulators[i] = distinct.writer(i, totals.row.fields.get(sources[i]).type);
      }
    }
  }

  /** The value is a row, or a {@link Batch} of them. */
  @Override
  public void write(Object none, Object value) throws IOException, InterruptedException {
    requireNonNull(value, "A row cannot be null.");
    try {
      if (value instanceof Batch) {
        add((Batch) value);
      } else {
        totals.select(finder.find(value));
        totals.aggregator.add(value, accumulators);
        bypass.count(1);
      }
      sendIfFull();
    } catch (IOException | RuntimeException e) {
      // Some of the row's fields may have been added.
      loss.note(e);
      throw e;
    }
  }

  private void add(Batch batch) throws IOException {
    totals.row.checkClass(batch.rowClass());
    finder.start(batch);
    for (int from = 0, to; from < batch.count(); from = to) {
      to = finder.find(batch, from);
      for (int i = 0; i < accumulators.length; i++) {
        if (accumulators[i] != null && sources[i] >= 0) {
          add(batch, from, to, batch.vector(sources[i]), accumulators[i]);
        } else if (accumulators[i] != null) {
          count(from, to, accumulators[i]);
        }
      }
    }
    bypass.count(batch.count());
    batch.spend();
  }

  private void add(Batch batch, int from, int to, Vector values, FieldWriter out)
      throws IOException {
    for (int i = from; i < to; i++) {
      totals.select(finder.groups[i]);
      values.copy(batch.row(i), out);
    }
  }

  private void count(int from, int to, FieldWriter out) throws IOException {
    for (int i = from; i < to; i++) {
      totals.select(finder.groups[i]);
      out.writeLong(1);
    }
  }

  private void sendIfFull() throws IOException, InterruptedException {
    if (totals.size() > budget) {
      if (!bypass.isOn()) {
        bypass.tableWasFull(totals.table.count);
      }
      sendAll(false);
    } else if (bypass.isOn() && totals.table.count >= Batch.MOST_ROWS / 2) {
      sendAll(true);
    }
  }

  private void sendAll(boolean keepMemory) throws IOException, InterruptedException {
    loss.check();
    KeyTable table = totals.table;
    for (int number = 0; number < table.count; number++) {
      totals.select(table.start(number));
      sent.out.reset();
      sent.out.write(table.keys.array, totals.selected, table.length(number));
      sent.keyLength = Encoded.Key.lengthBefore(sent.out.array, sent.out.length);
      totals.save(saved.out);
      next.write(sent, saved);
    }
    totals.clear(keepMemory);
    finder.forget();
  }

  @Override
  public void finish() throws IOException, InterruptedException {
    sendAll(false);
  }
}
