package dev.annoop.runtime.internal.row;

/** One field of a row. */
public final class RowColumn {
  public final String field;

  /** In files. */
  public final String name;

  public final boolean optional;
  public final boolean descending;
  public final Shape shape;

  RowColumn(ColumnSpec spec) {
    field = spec.field;
    name = spec.name;
    optional = spec.optional;
    descending = spec.descending;
    shape = new Shape(spec, 0);
  }
}
