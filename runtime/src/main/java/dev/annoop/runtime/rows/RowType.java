package dev.annoop.runtime.rows;

import dev.annoop.runtime.internal.row.ColumnSpec;
import dev.annoop.runtime.internal.row.RowAccess;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The base of the class that is generated for each {@link dev.annoop.Row}. The shuffle and every
 * file format work through it.
 *
 * @param <R> the row
 */
public abstract class RowType<R> implements RowAccess<R> {
  private final List<ColumnSpec> columns = new ArrayList<>();

  /** Takes the row's fields, in the order declared. */
  protected RowType(RowField... fields) {
    for (RowField field : fields) {
      columns.add(field.spec);
    }
  }

  /**
   * A field. For a list or a map, the classes that follow are those of its elements, from the
   * outside in.
   */
  protected static RowField field(String name, Class<?>... classes) {
    return new RowField(new ColumnSpec(name, Arrays.asList(classes)));
  }

  /**
   * Internal.
   *
   * @hidden
   */
  @Override
  public final List<ColumnSpec> columns() {
    return columns;
  }
}
