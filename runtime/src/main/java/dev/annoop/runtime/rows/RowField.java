package dev.annoop.runtime.rows;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * One field of a {@link RowCodec}, with the attributes of its {@link dev.annoop.Column} and {@link
 * dev.annoop.Descending}.
 */
public final class RowField implements Serializable {

  private static final long serialVersionUID = 1L;

  /** The field's name in Java. */
  public final String javaName;

  /** The field's class and, for a list or a map, those of its elements. */
  public final List<Class<?>> classes;

  private String name;
  private List<String> aliases = Collections.emptyList();
  private boolean optional;
  private String pattern = "";
  private int precision = -1;
  private int scale = -1;
  private boolean decimalComma;
  private boolean descending;
  private boolean json;
  private boolean rest;
  private List<RowField> inner = Collections.emptyList();

  RowField(String javaName, List<Class<?>> classes) {
    this.javaName = javaName;
    this.name = javaName;
    this.classes = classes;
  }

  /** Sets the column's name. */
  public RowField name(String value) {
    name = value;
    return this;
  }

  /** Gives the column's name. */
  public String name() {
    return name;
  }

  /** Sets the column's earlier names. */
  public RowField aliases(String... value) {
    aliases = Arrays.asList(value.clone());
    return this;
  }

  /** Gives the column's earlier names. */
  public List<String> aliases() {
    return aliases;
  }

  /** Sets whether a file may lack the column. */
  public RowField optional(boolean value) {
    optional = value;
    return this;
  }

  /** Gives whether a file may lack the column. */
  public boolean optional() {
    return optional;
  }

  /** Sets the pattern of a date or time. */
  public RowField pattern(String value) {
    pattern = value;
    return this;
  }

  /** Gives the pattern of a date or time. */
  public String pattern() {
    return pattern;
  }

  /** Sets the most digits. */
  public RowField precision(int value) {
    precision = value;
    return this;
  }

  /** Gives the most digits. */
  public int precision() {
    return precision;
  }

  /** Sets the digits after the point. */
  public RowField scale(int value) {
    scale = value;
    return this;
  }

  /** Gives the digits after the point. */
  public int scale() {
    return scale;
  }

  /** Sets whether delimited text has a decimal comma. */
  public RowField decimalComma(boolean value) {
    decimalComma = value;
    return this;
  }

  /** Gives whether delimited text has a decimal comma. */
  public boolean decimalComma() {
    return decimalComma;
  }

  /** Sets whether the field's order is reversed. */
  public RowField descending(boolean value) {
    descending = value;
    return this;
  }

  /** Gives whether the field's order is reversed. */
  public boolean descending() {
    return descending;
  }

  /** Sets whether the text is a JSON value. */
  public RowField json(boolean value) {
    json = value;
    return this;
  }

  /** Gives whether the text is a JSON value. */
  public boolean json() {
    return json;
  }

  /** Sets whether the text is a JSON object of what no other field has taken. */
  public RowField rest(boolean value) {
    rest = value;
    return this;
  }

  /** Gives whether the text is a JSON object of what no other field has taken. */
  public boolean rest() {
    return rest;
  }

  /** Sets the fields of an inner row that has no class, and is an {@code Object[]}. */
  public RowField inner(List<RowField> value) {
    inner = new ArrayList<>(value);
    return this;
  }

  /** Gives the fields of an inner row that has no class. */
  public List<RowField> inner() {
    return inner;
  }
}
