package dev.annoop.runtime.internal.row;

/** One field of a row. */
public final class RowColumn {
  public final String field;

  /** In files. */
  public final String name;

  public final boolean optional;
  public final boolean descending;
  public final Shape shape;

  private final ColumnSpec spec;

  RowColumn(ColumnSpec spec) {
    this(spec, spec.optional);
  }

  RowColumn asOptional() {
    return new RowColumn(spec, true);
  }

  private RowColumn(ColumnSpec spec, boolean optional) {
    this.spec = spec;
    field = spec.field;
    name = spec.name;
    this.optional = optional;
    descending = spec.descending;
    shape = new Shape(spec, 0);
  }
}
