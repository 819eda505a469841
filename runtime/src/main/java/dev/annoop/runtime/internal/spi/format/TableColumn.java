package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.rows.RowField;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The column of a table that a field is written to. Its type may be wider than the field's. */
public final class TableColumn implements Serializable {

  private static final long serialVersionUID = 1L;

  public final int id;

  public final boolean required;

  /** Its name and, unless it is nested, its type. */
  public final RowField field;

  /** The length of all values of a column of bytes, or 0 if they may differ. */
  public final int length;

  /**
   * For a row, one for each of its fields. For a list its element, and for a map its key and value.
   */
  public final List<TableColumn> parts;

  public TableColumn(
      int id, boolean required, RowField field, int length, List<TableColumn> parts) {
    this.id = id;
    this.required = required;
    this.field = field;
    this.length = length;
    this.parts = new ArrayList<>(parts);
  }
}
