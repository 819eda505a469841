package dev.annoop.runtime.internal.row;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Classes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A row, a plain type, or the type of a field: all that the shuffle and the formats know of users'
 * types.
 */
public final class Shape {
  private static final ClassValue<Optional<Shape>> OF_CLASS =
      new ClassValue<Optional<Shape>>() {
        @Override
        protected Optional<Shape> computeValue(Class<?> type) {
          Kind kind = Kind.of(type);
          return kind.isNested() && (kind != Kind.ROW || generated(type) == null)
              ? Optional.empty()
              : Optional.of(new Shape(new ColumnSpec("", Collections.singletonList(type)), 0));
        }
      };

  public final Kind kind;
  public final Class<?> type;
  public final boolean nullable;

  /** Empty but for a row. */
  public final List<RowColumn> columns;

  /** Each is -1 unless it is stated. */
  public final int precision;

  public final int scale;

  /** Of a number in delimited text. */
  public final boolean decimalComma;

  /** The field that this is the type of. */
  final ColumnSpec spec;

  final @Nullable DateTimeFormatter pattern;
  private final Object[] constants;
  private final @Nullable Shape element;
  private final @Nullable RowAccess<Object> access;
  private final int[] places;

  Shape(ColumnSpec spec, int depth) {
    this.spec = spec;
    decimalComma = spec.decimalComma;
    type = spec.classes.get(depth);
    kind = Kind.of(type);
    nullable = !type.isPrimitive();
    precision = spec.precision;
    scale = spec.scale;
    pattern = spec.pattern.isEmpty() ? null : RowRules.formatter(spec.pattern);
    constants = kind == Kind.ENUM ? type.getEnumConstants() : new Object[0];
    element = kind == Kind.LIST || kind == Kind.MAP ? new Shape(spec, depth + 1) : null;
    access = kind == Kind.ROW ? requireNonNull(generated(type), () -> notGenerated(type)) : null;
    columns =
        access == null
            ? Collections.emptyList()
            : access.columns().stream().map(RowColumn::new).collect(toList());
    places = IntStream.range(0, columns.size()).toArray();
  }

  /** A row as some files hold it. */
  private Shape(Shape row, List<RowColumn> columns) {
    spec = row.spec;
    decimalComma = false;
    kind = row.kind;
    type = row.type;
    nullable = row.nullable;
    precision = row.precision;
    scale = row.scale;
    pattern = null;
    constants = row.constants;
    element = null;
    access = row.access;
    this.columns = columns;
    places = columns.stream().mapToInt(column -> row.indexOf(column.field)).toArray();
  }

  /** This row less the fields at these places. It takes rows apart, but cannot create one. */
  public Shape without(Collection<Integer> fields) {
    return new Shape(
        this,
        columns.stream()
            .filter(column -> !fields.contains(indexOf(column.field)))
            .collect(toList()));
  }

  /** This row, for files that may lack the fields at these places. */
  public Shape mayLack(Collection<Integer> fields) {
    return new Shape(
        this,
        columns.stream()
            .map(column -> fields.contains(indexOf(column.field)) ? column.asOptional() : column)
            .collect(toList()));
  }

  /** The place of the field with this name in Java, or -1. */
  public int indexOf(String field) {
    return columns.stream().map(column -> column.field).collect(toList()).indexOf(field);
  }

  /** Whether this comes from {@link #without}, and lacks a field. */
  public boolean isPartial() {
    return access != null && columns.size() < access.columns().size();
  }

  /** Where one of the {@link #columns} is among the fields of the whole row. */
  public int placeOf(int column) {
    return places[column];
  }

  /** Empty unless the class is a row or a plain type. */
  public static Optional<Shape> of(Class<?> type) {
    return OF_CLASS.get(type);
  }

  public static Shape ofRow(Class<?> type) throws Refusal {
    return of(type)
        .filter(shape -> shape.kind == Kind.ROW)
        .orElseThrow(() -> new Refusal(notGenerated(type)));
  }

  private static String notGenerated(Class<?> type) {
    return type.getName()
        + " is not a @Row, or the job's jar lacks its generated class "
        + RowRules.generatedName(type.getName())
        + ".";
  }

  private static @Nullable RowAccess<Object> generated(Class<?> row) {
    try {
      return Classes.erased(
          Classes.create(
              Class.forName(RowRules.generatedName(row.getName()), true, row.getClassLoader())));
    } catch (ClassNotFoundException e) {
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Of a list's elements or a map's values. */
  public Shape element() {
    return requireNonNull(element);
  }

  public Object constant(int ordinal) {
    return constants[ordinal];
  }

  List<Object> constants() {
    return Arrays.asList(constants);
  }

  public @Nullable Object get(Object row, int field) {
    // A subclass's own fields would be lost.
    if (row.getClass() != type) {
      throw new IllegalArgumentException(
          "A row must be exactly a "
              + type.getName()
              + ", not a "
              + row.getClass().getName()
              + ".");
    }
    return requireNonNull(access).get(row, places[field]);
  }

  public Object create(@Nullable Object[] values) {
    return requireNonNull(access).create(values);
  }

  /** Whether this, or anything in it, is of that kind. */
  public boolean holds(Kind wanted) {
    return kind == wanted
        || (element != null && element.holds(wanted))
        || columns.stream().anyMatch(column -> column.shape.holds(wanted));
  }

  /** Whether Avro and Parquet hold a time in nanoseconds, and not in microseconds. */
  public boolean keepsNanos() {
    return precision == 9;
  }

  /** About what a value takes in the heap, with all that it refers to. */
  public long heapBytes(@Nullable Object value) {
    if (value == null || !nullable) {
      return 0;
    }
    long bytes = 0;
    switch (kind) {
      case ROW:
        for (int i = 0; i < columns.size(); i++) {
          bytes += Long.BYTES + columns.get(i).shape.heapBytes(get(value, i));
        }
        return 16 + bytes;
      case LIST:
        for (Object each : (List<?>) value) {
          bytes += Long.BYTES + element().heapBytes(each);
        }
        return 80 + bytes;
      case MAP:
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          bytes +=
              104 + 2L * entry.getKey().toString().length() + element().heapBytes(entry.getValue());
        }
        return 136 + bytes;
      case STRING:
        return 48 + 2L * ((String) value).length();
      case BYTES:
        return 24L + ((byte[]) value).length;
      case DECIMAL:
        return 104L + ((BigDecimal) value).precision();
      case DATE_TIME:
        return 72;
      default:
        return 32;
    }
  }

  /** Whether its text is a date and a time with a T between them. */
  public boolean isIsoDateTime() {
    return kind == Kind.DATE_TIME && pattern == null;
  }

  /**
   * Whether Avro and Parquet can hold this decimal only as text. A job's output must have a scale,
   * but the rows that the test kit writes as input need none.
   */
  public boolean isDecimalAsText() {
    return kind == Kind.DECIMAL && scale < 0;
  }
}
