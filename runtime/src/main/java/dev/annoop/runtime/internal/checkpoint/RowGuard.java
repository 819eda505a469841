package dev.annoop.runtime.internal.checkpoint;

import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.batch.Batch;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.source.PartitionKeys;
import java.io.IOException;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Fails a mapper that moves a row out of its input's partition. A field is taken for the
 * partition's if it has the same name and type. So is a key that is a date.
 */
final class RowGuard implements PartitionKeys.Guard {
  private final OutputTerm[] terms;

  /** For each term, the last value that has passed, and in which partition. */
  private final Object[] passed;

  private final String[] passedIn;

  RowGuard(OutputTerm[] terms) {
    this.terms = terms;
    passed = new Object[terms.length];
    passedIn = new String[terms.length];
  }

  @Override
  public void check(Object key, Object value, String partition) throws IOException {
    for (int term = 0; term < terms.length; term++) {
      if (terms[term].hasSize) {
        continue;
      }
      if (value instanceof Batch) {
        check((Batch) value, term, partition);
      } else {
        check(term, valueIn(key, value, term), partition);
      }
    }
  }

  private void check(Batch batch, int term, String partition) throws IOException {
    DataType.Field field = fieldIn(DataType.rowOrNull(batch.rowClass()), term);
    for (int i = 0; field != null && i < batch.count(); i++) {
      check(term, batch.vector(field.index).get(batch.row(i)), partition);
    }
  }

  private void check(int term, @Nullable Object own, String partition) throws IOException {
    if (own == null || (own.equals(passed[term]) && partition.equals(passedIn[term]))) {
      return;
    }
    String has = terms[term].pair(own);
    if (!has.equals(partition.split("/", -1)[term])) {
      throw FatalException.of(
          "it has written a row for %s from the input's partition %s. Under --only-changed, each"
              + " row must stay in the partition that it has come from, so partition the input by"
              + " what the job works out.",
          Escapes.show(has), Escapes.show(partition.replaceFirst("/$", "")));
    }
    passed[term] = own;
    passedIn[term] = partition;
  }

  private @Nullable Object valueIn(Object key, Object value, int term) {
    for (Object side : new Object[] {value, key}) {
      DataType row = side == null ? null : DataType.rowOrNull(side.getClass());
      DataType.Field field = fieldIn(row, term);
      if (row != null && field != null) {
        return row.get(side, field);
      }
    }
    return terms[term].type().kind == Kind.DATE && key instanceof LocalDate ? key : null;
  }

  private DataType.@Nullable Field fieldIn(@Nullable DataType row, int term) {
    DataType.Field field = row == null ? null : row.field(terms[term].field).orElse(null);
    return field != null && field.type.kind == terms[term].type().kind ? field : null;
  }
}
