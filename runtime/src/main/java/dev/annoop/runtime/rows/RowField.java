package dev.annoop.runtime.rows;

import dev.annoop.runtime.internal.row.ColumnSpec;

/**
 * One field of a {@link RowType}. Its methods stand for {@link dev.annoop.Column} and {@link
 * dev.annoop.Descending}.
 */
public final class RowField {
  final ColumnSpec spec;

  RowField(ColumnSpec spec) {
    this.spec = spec;
  }

  /** Sets the column's name. */
  public RowField name(String name) {
    spec.name = name;
    return this;
  }

  /** Lets a file lack the column. */
  public RowField optional() {
    spec.optional = true;
    return this;
  }

  /** Sets the pattern of a date or time. */
  public RowField pattern(String pattern) {
    spec.pattern = pattern;
    return this;
  }

  /** Sets the most digits. */
  public RowField precision(int digits) {
    spec.precision = digits;
    return this;
  }

  /** Sets the digits after the point. */
  public RowField scale(int digits) {
    spec.scale = digits;
    return this;
  }

  /** Reverses the field's order, as {@link dev.annoop.Descending} does. */
  public RowField descending() {
    spec.descending = true;
    return this;
  }

  /** Gives a number a decimal comma in delimited text. */
  public RowField decimalComma() {
    spec.decimalComma = true;
    return this;
  }
}
