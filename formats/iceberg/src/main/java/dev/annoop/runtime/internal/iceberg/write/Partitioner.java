package dev.annoop.runtime.internal.iceberg.write;

import dev.annoop.runtime.internal.iceberg.schema.Values;
import dev.annoop.runtime.internal.spi.format.TableColumn;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Finds the partition of a row, by the table's transforms. */
final class Partitioner {
  /** One field of the partitioning. */
  private static final class Term {
    /**
     * From the row's own field to the one that the value is made from. Empty if the row lacks it.
     */
    private final List<DataType.Field> path = new ArrayList<>();

    private final DataType row;
    private final Values.@Nullable ForTable converter;
    private final Function<Object, ?> transform;

    @SuppressWarnings(
        "unchecked") // The converter gives what a transform takes for the column's type.
    Term(PartitionField field, DataType row, Layout layout) {
      this.row = row;
      Type type = layout.schema.findType(field.sourceId());
      boolean found = !field.transform().isVoid() && find(field.sourceId(), row, layout.columns);
      converter = found ? new Values.ForTable(path.get(path.size() - 1).type, type) : null;
      transform =
          found ? ((Transform<Object, ?>) field.transform()).bind(type) : Function.identity();
    }

    private boolean find(int id, DataType within, List<TableColumn> columns) {
      for (DataType.Field field : within.fields) {
        TableColumn column = columns.get(field.index);
        if (column.id == id || find(id, field.type, column.parts)) {
          path.add(0, field);
          return true;
        }
      }
      return false;
    }

    @Nullable Object of(Object whole) throws IOException {
      Object value = whole;
      for (int i = 0; i < path.size() && value != null; i++) {
        value = (i == 0 ? row : path.get(i - 1).type).get(value, path.get(i));
      }
      return converter == null || value == null ? null : transform.apply(converter.of(value));
    }
  }

  private final List<Term> terms = new ArrayList<>();
  private final List<Types.NestedField> types;

  /** Those of the last row, which the next often shares. */
  private final @Nullable Object[] values;

  private @Nullable String id;

  Partitioner(DataType row, Layout layout) {
    layout.spec.fields().forEach(field -> terms.add(new Term(field, row, layout)));
    types = layout.spec.partitionType().fields();
    values = new Object[terms.size()];
  }

  String idOf(Object row) throws IOException {
    for (int i = 0; i < values.length; i++) {
      Object value = terms.get(i).of(row);
      if (!Objects.equals(value, values[i])) {
        values[i] = value;
        id = null;
      }
    }
    if (id == null) {
      StringBuilder text = new StringBuilder();
      for (Object value : values) {
        String own =
            value instanceof ByteBuffer bytes
                ? HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes))
                : String.valueOf(value);
        text.append(value == null ? -1 : own.length()).append(' ').append(own);
      }
      id = text.toString();
    }
    return id;
  }

  /** Each of the partition's values as the library stores it. */
  List<byte @Nullable []> valuesOf(Object row) throws IOException {
    List<byte @Nullable []> stored = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      stored.add(
          ByteBuffers.toByteArray(
              Conversions.toByteBuffer(types.get(i).type(), terms.get(i).of(row))));
    }
    return stored;
  }
}
