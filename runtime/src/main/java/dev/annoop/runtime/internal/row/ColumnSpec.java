package dev.annoop.runtime.internal.row;

import java.util.List;

/** A field as its row declares it. */
public final class ColumnSpec {
  final String field;
  final List<Class<?>> classes;
  public String name;
  public boolean optional;
  public boolean descending;
  public boolean decimalComma;
  public String pattern = "";
  public int precision = -1;
  public int scale = -1;

  public ColumnSpec(String field, List<Class<?>> classes) {
    this.field = field;
    this.name = field;
    this.classes = classes;
  }
}
