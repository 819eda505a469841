package dev.annoop.runtime.internal.orc;

import dev.annoop.runtime.internal.spi.batch.CollectionVector;
import dev.annoop.runtime.internal.spi.batch.ColumnValues;
import dev.annoop.runtime.internal.spi.batch.RowVector;
import dev.annoop.runtime.internal.spi.batch.ScalarVector;
import dev.annoop.runtime.internal.spi.batch.Vector;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.jspecify.annotations.Nullable;

/** Shows one of the library's vectors as one of Annoop's, batch after batch. */
final class OrcVector {
  final Vector vector;

  /** Makes the vector show so many rows, which the library has just read. */
  final IntConsumer fill;

  private OrcVector(Vector vector, IntConsumer fill) {
    this.vector = vector;
    this.fill = fill;
  }

  static OrcVector of(TypeDescription type, ColumnVector stored, DataType wanted, OrcValues values)
      throws IOException {
    if (stored instanceof UnionColumnVector) {
      return union(type, (UnionColumnVector) stored, wanted, values);
    }
    if (stored instanceof StructColumnVector && wanted.kind == Kind.ROW) {
      RowBuilder inner = values.rows.inner(wanted);
      Fields fields = new Fields(type, ((StructColumnVector) stored).fields, inner, values);
      RowVector rows = new RowVector(inner, fields.vectors);
      return new OrcVector(
          rows,
          count -> {
            fields.fill(count);
            rows.set(count, nullsOf(stored, count));
          });
    }
    List<TypeDescription> parts = type.getChildren();
    if (stored instanceof ListColumnVector && wanted.kind == Kind.LIST) {
      ListColumnVector lists = (ListColumnVector) stored;
      return repeated(lists, wanted, null, of(parts.get(0), lists.child, wanted.element(), values));
    }
    if (stored instanceof MapColumnVector && wanted.kind == Kind.MAP) {
      MapColumnVector maps = (MapColumnVector) stored;
      return repeated(
          maps,
          wanted,
          of(parts.get(0), maps.keys, DataType.mapKey(), values),
          of(parts.get(1), maps.values, wanted.element(), values));
    }
    return scalar(stored, wanted, values.of(type, stored, wanted));
  }

  /** The columns of a struct that fill a row's fields. */
  static final class Fields {
    /** For each column, the index of its field, or -1. */
    final int[] indexes;

    /** By field. */
    final @Nullable Vector[] vectors;

    private final List<OrcVector> read = new ArrayList<>();

    Fields(TypeDescription struct, ColumnVector[] columns, RowBuilder rows, OrcValues values)
        throws IOException {
      indexes =
          rows.resolve(
              struct.getFieldNames(), i -> OrcColumns.fieldId(struct.getChildren().get(i)));
      vectors = new Vector[rows.converters.length];
      for (int i = 0; i < indexes.length; i++) {
        if (indexes[i] >= 0) {
          DataType wanted = rows.converters[indexes[i]].type;
          OrcVector column = of(struct.getChildren().get(i), columns[i], wanted, values);
          read.add(column);
          vectors[indexes[i]] = column.vector;
        }
      }
    }

    void fill(int count) {
      read.forEach(column -> column.fill.accept(count));
    }
  }

  private static boolean @Nullable [] nullsOf(ColumnVector stored, int count) {
    if (stored.noNulls || !stored.isRepeating) {
      return stored.noNulls ? null : stored.isNull;
    }
    boolean[] nulls = new boolean[count];
    Arrays.fill(nulls, stored.isNull[0]);
    return nulls;
  }

  private static OrcVector scalar(
      ColumnVector stored, DataType wanted, IntFunction<ColumnValues> values) {
    ScalarVector vector = new ScalarVector(wanted);
    return new OrcVector(
        vector,
        count -> {
          if (count == 0 || (stored.noNulls && !stored.isRepeating)) {
            vector.set(values.apply(count));
            return;
          }
          int[] places = new int[count];
          for (int row = 0; row < count; row++) {
            int place = stored.isRepeating ? 0 : row;
            places[row] = OrcValues.isNull(stored, row) ? ScalarVector.NULL : place;
          }
          // A repeated value is shared, as a dictionary's is.
          ColumnValues all =
              stored.isRepeating ? values.apply(1).asDictionary() : values.apply(count);
          vector.set(all, places, count, !stored.noNulls);
        });
  }

  private static OrcVector union(
      TypeDescription type, UnionColumnVector stored, DataType wanted, OrcValues values)
      throws IOException {
    List<OrcVector> branches = new ArrayList<>();
    for (ColumnVector branch : stored.fields) {
      branches.add(of(type.getChildren().get(branches.size()), branch, wanted, values));
    }
    IntFunction<@Nullable Object> raw =
        row ->
            OrcValues.isNull(stored, row) ? null : branches.get(stored.tags[row]).vector.get(row);
    ScalarVector vector = new ScalarVector(wanted);
    return new OrcVector(
        vector,
        count -> {
          branches.forEach(branch -> branch.fill.accept(count));
          vector.set(ColumnValues.of(wanted, count, raw));
        });
  }

  /** The library reads the elements of one row after those of another, with no gaps. */
  private static OrcVector repeated(
      MultiValuedColumnVector stored,
      DataType wanted,
      @Nullable OrcVector keys,
      OrcVector elements) {
    CollectionVector vector =
        new CollectionVector(wanted, keys == null ? null : keys.vector, elements.vector);
    return new OrcVector(
        vector,
        count -> {
          int[] starts = new int[count + 1];
          for (int row = 0; row < count; row++) {
            long length = OrcValues.isNull(stored, row) ? 0 : stored.lengths[row];
            starts[row + 1] = Math.toIntExact(starts[row] + length);
          }
          if (keys != null) {
            keys.fill.accept(starts[count]);
          }
          elements.fill.accept(starts[count]);
          vector.set(count, starts, nullsOf(stored, count));
        });
  }
}
