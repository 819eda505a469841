package dev.annoop.runtime.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.rows.FieldReader;
import dev.annoop.runtime.rows.Term;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Reducer;
import org.jspecify.annotations.Nullable;

/**
 * Merges the totals that map tasks have made of each group, and counts its distinct values, which
 * come in order.
 */
public final class AggregateReducer extends Reducer<Object, Object, Object, Object> {
  @Override
  public void run(Context context) throws IOException, InterruptedException {
    GroupResult result = new GroupResult(JobRuntime.planOf(context.getConfiguration()).spec);
    boolean wrote = false;
    for (; context.nextKey(); wrote = true) {
      result.start((Bytes) context.getCurrentKey());
      for (Object value : context.getValues()) {
        result.add((Bytes) context.getCurrentKey(), (Bytes) value);
      }
      context.write(NullWritable.get(), result.row());
    }
    if (!wrote && result.totals.group.fields.isEmpty()) {
      context.write(NullWritable.get(), result.row());
    }
  }

  private static final class GroupResult {
    final Totals totals;
    private final RowBuilder rows;
    private final FieldReader[] fields;
    private final long[] distinct;
    private final OrderedDecoder decoder = new OrderedDecoder();
    private final OrderedDecoder groupDecoder = new OrderedDecoder();
    private final Bytes group = new Bytes();

    /** The sort fields of the last distinct value. */
    private final Bytes last = new Bytes();

    GroupResult(ResolvedJob job) throws IOException {
      totals = new Totals(job.shuffle);
      rows = new RowBuilder(DataType.ofRow(job.mainOutput().value));
      fields = rows.readers();
      distinct = new long[fields.length];
      Iterator<FieldReader> ofGroup =
          Arrays.asList(groupDecoder.readersOf(totals.group)).iterator();
      for (int i = 0; i < fields.length; i++) {
        fields[i] =
            totals.aggregator.terms().get(i).function == Term.Function.GROUP
                ? fromKey(ofGroup.next(), rows.converters[i])
                : fromTotals(i, rows.converters[i]);
      }
      totals.startOnlyGroup();
    }

    private static FieldReader fromKey(FieldReader key, Converter field) {
      return new FieldReader() {
        @Override
        public @Nullable Object read() throws IOException {
          return field.fit(key.read());
        }

        @Override
        public long readLong() throws IOException {
          return key.readLong();
        }
      };
    }

    private FieldReader fromTotals(int index, Converter field) {
      Accumulator accumulator = totals.byField[index];
      return new FieldReader() {
        @Override
        public @Nullable Object read() throws IOException {
          return field.fit(
              accumulator == null ? (Object) distinct[index] : accumulator.result(field.type));
        }
      };
    }

    void start(Bytes key) {
      group.length = 0;
      group.write(key.array, 0, Encoded.Key.scalesEnd(key.array, key.length));
      totals.startOnlyGroup();
      Arrays.fill(distinct, 0);
      last.length = 0;
    }

    void add(Bytes key, Bytes value) {
      int from = Encoded.Key.lengthBefore(key.array, key.length);
      int length = Encoded.Key.sortLength(key.array, key.length);
      if (length == 0) {
        decoder.start(value.array, 0, value.length);
        totals.merge(decoder);
      } else if (WritableComparator.compareBytes(
              key.array, from, length, last.array, 0, last.length)
          != 0) {
        last.length = 0;
        last.write(key.array, from, length);
        decoder.start(last.array, 0, length);
        distinct[(int) decoder.integer()]++;
      }
    }

    Object row() throws IOException {
      groupDecoder.start(group.array, 0, group.length);
      groupDecoder.startRow(totals.group);
      try {
        return rows.build(fields);
      } catch (MalformedRecord e) {
        throw FatalException.of(
            "The result for the group %s does not fit %s: %s. Widen that field.",
            Escapes.show(
                group.length == 0
                    ? ""
                    : requireNonNull(decoder.read(totals.group, group.array, 0, group.length))),
            rows.row.javaClass.getSimpleName(),
            String.valueOf(e.getMessage()));
      }
    }
  }
}
