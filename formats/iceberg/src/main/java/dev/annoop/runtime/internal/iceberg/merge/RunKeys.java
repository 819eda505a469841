package dev.annoop.runtime.internal.iceberg.merge;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.iceberg.schema.Filters;
import dev.annoop.runtime.internal.iceberg.schema.Pruning;
import dev.annoop.runtime.internal.iceberg.schema.Values;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What the client knows of a run's keys: their range, and each of them if they are few. Only the
 * files that can hold one are read.
 */
final class RunKeys {
  private static final long FEW_ROWS = 250_000;
  private static final long FEW_BYTES = 64 * Sizes.MB;

  /** Iceberg compares a file's bounds with no longer list. */
  private static final int MOST_LISTED = 200;

  /** Null unless the keys are few. */
  final @Nullable RoaringBitmap hashes;

  /**
   * By the id of each column whose values Iceberg sorts as Annoop does: all of them if they are
   * few, and else the least and the greatest.
   */
  private final Map<Integer, NavigableSet<Object>> values = new HashMap<>();

  private final List<Types.NestedField> columns;
  private final DataType row;
  private final List<Values.ForTable> converters = new ArrayList<>();
  private final BitSet uuidTexts = new BitSet();

  RunKeys(List<Staged> staged, MergeFields fields, Configuration conf)
      throws IOException, InterruptedException {
    row = fields.comparedRow();
    columns = fields.compared.columns().subList(0, fields.rule.key.size());
    for (int i = 0; i < columns.size(); i++) {
      Type type = columns.get(i).type();
      converters.add(new Values.ForTable(row.fields.get(i).type, type));
      uuidTexts.set(i, fields.isUuidText(i));
      if (Filters.sortsAlike(type)) {
        values.put(
            columns.get(i).fieldId(),
            new TreeSet<>(Comparators.<Object>forType(type.asPrimitiveType())));
      }
    }
    boolean areFew =
        staged.stream().mapToLong(Staged::rows).sum() <= FEW_ROWS
            && staged.stream().mapToLong(Staged::length).sum()
                <= Math.min(FEW_BYTES, Heap.ofThisProcess().bytes / 8);
    hashes = areFew ? new RoaringBitmap() : null;
    OrderedDecoder decoder = new OrderedDecoder();
    DataType stored = fields.storedRow();
    MergeFields.Extractor extractor = fields.new Extractor(stored);
    Version version = new Version();
    Version.Encoder encoder = new Version.Encoder(fields, row);
    for (Staged file : staged) {
      add((Object[]) requireNonNull(decoder.read(row, file.least(), 0, file.least().length)));
      add((Object[]) requireNonNull(decoder.read(row, file.greatest(), 0, file.greatest().length)));
      if (hashes != null) {
        file.read(
            conf,
            (key, value) -> {
              version.set(value);
              Object[] compared = extractor.of(version.row(stored, decoder));
              encoder.setKey(compared);
              requireNonNull(hashes).add(encoder.hash());
              add(compared);
            });
      }
    }
  }

  private void add(Object[] compared) throws IOException {
    for (int i = 0; i < columns.size(); i++) {
      Set<Object> known = values.get(columns.get(i).fieldId());
      if (known != null) {
        known.add(converters.get(i).of(compared[i]));
        if (uuidTexts.get(i)) {
          known.add(compared[i].toString().toUpperCase(Locale.ROOT));
        }
      }
    }
  }

  /**
   * It holds for every row that has one of the keys. A column may have another name in each of a
   * table's schemas.
   */
  Expression filter(Table table) {
    Expression all = Expressions.alwaysTrue();
    for (Types.NestedField column : columns) {
      String name = table.schema().findColumnName(column.fieldId());
      NavigableSet<Object> known = values.get(column.fieldId());
      if (name == null || (known != null && known.isEmpty())) {
        return Expressions.alwaysFalse();
      }
      if (known != null) {
        all =
            Expressions.and(
                all,
                Expressions.greaterThanOrEqual(name, known.first()),
                Expressions.lessThanOrEqual(name, known.last()));
        boolean isPartitioned = !table.spec().getFieldsBySourceId(column.fieldId()).isEmpty();
        all =
            hashes != null && (isPartitioned || known.size() <= MOST_LISTED)
                ? Expressions.and(all, Expressions.in(name, known))
                : all;
      }
    }
    return all;
  }

  /** False if the file's bounds lie between two of the keys. */
  boolean mayBeIn(DataFile file, Table table) {
    for (Types.NestedField column : columns) {
      NavigableSet<Object> known = values.get(column.fieldId());
      ByteBuffer lower =
          file.lowerBounds() == null ? null : file.lowerBounds().get(column.fieldId());
      ByteBuffer upper =
          file.upperBounds() == null ? null : file.upperBounds().get(column.fieldId());
      if (hashes != null
          && known != null
          && lower != null
          && upper != null
          && Pruning.hasTrueBounds(column, table)) {
        Object next = known.ceiling(Conversions.fromByteBuffer(column.type(), lower));
        if (next == null
            || requireNonNull(known.comparator())
                    .compare(next, Conversions.fromByteBuffer(column.type(), upper))
                > 0) {
          return false;
        }
      }
    }
    return true;
  }
}
