package dev.annoop.runtime.internal.spi.batch;

import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.Converter;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A vector of rows, which has a vector for each field. */
public final class RowVector extends Vector {
  final RowBuilder builder;
  final Vector[] fields;
  private final Cursor current = new Cursor();

  /** The fields that have no column, with the one value of each. */
  private final Map<ScalarVector, ColumnValues> constants = new LinkedHashMap<>();

  private int[] zeros = {};
  private boolean @Nullable [] nulls;

  /** A field whose column is null gets what its converter gives where a file lacks one. */
  public RowVector(RowBuilder builder, @Nullable Vector[] columns) {
    super(builder.row);
    this.builder = builder;
    fields = new Vector[columns.length];
    for (int i = 0; i < fields.length; i++) {
      Vector column = columns[i];
      fields[i] = column != null ? column : constant(builder.converters[i]);
      fields[i].field = builder.converters[i];
      fields[i].cursor = current;
    }
  }

  private Vector constant(Converter converter) {
    ScalarVector vector = new ScalarVector(converter.type);
    Object value = converter.whenAbsent();
    IntFunction<@Nullable Object> copy =
        place -> value instanceof byte[] ? ((byte[]) value).clone() : value;
    constants.put(vector, ColumnValues.of(converter.type, 1, copy).asDictionary());
    return vector;
  }

  /** Starts a batch, after the columns have. The array is null if no row is. */
  public void set(int rows, boolean @Nullable [] nullRows) {
    size = rows;
    nulls = nullRows;
    zeros = constants.isEmpty() || rows <= zeros.length ? zeros : new int[2 * rows];
    constants.forEach((vector, value) -> vector.set(value, zeros, rows, false));
    for (Vector each : fields) {
      if (each.size != rows) {
        throw new IllegalStateException("The columns of a row differ in length.");
      }
    }
  }

  Object build(int row) throws IOException {
    current.row = row;
    return builder.build(fields);
  }

  @Override
  public @Nullable Object get(int row) {
    try {
      return nulls != null && nulls[row] ? null : build(row);
    } catch (IOException e) {
      return new Converter.Fault(e);
    }
  }

  @Override
  boolean isSound(boolean @Nullable [] absent) {
    for (Vector each : fields) {
      if (!each.isSound(nulls)) {
        return false;
      }
    }
    return true;
  }
}
