package dev.annoop.runtime.internal.row;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a row apart and puts one together. */
public interface RowAccess<R> {
  List<ColumnSpec> columns();

  /** The field at this place. */
  @Nullable Object get(R row, int field);

  /** A new row from a value for each field. It keeps no hold on the array. */
  R create(@Nullable Object[] values);
}
