package dev.annoop.runtime.internal.spi.row;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.rows.FieldReader;
import dev.annoop.runtime.rows.FieldWriter;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A row, a plain type, or the type of a field: all that the shuffle and the formats know of users'
 * types. That of a row is its schema.
 */
public final class DataType {
  /** One field of a row. */
  public static final class Field {
    /** Its place among all of the row's fields. */
    public final int index;

    /** The column's name in files. */
    public final String name;

    public final DataType type;

    private Field(int index, RowField column) {
      this.index = index;
      this.name = column.name();
      this.type = new DataType(column, 0);
    }

    /** The column's name, and then those that it had earlier. */
    public List<String> names() {
      List<String> names = new ArrayList<>(type.column.aliases());
      names.add(0, name);
      return names;
    }

    public String javaName() {
      return type.column.javaName;
    }
  }

  private static final ClassValue<Optional<DataType>> OF_CLASS =
      new ClassValue<Optional<DataType>>() {
        @Override
        protected Optional<DataType> computeValue(Class<?> type) {
          Kind kind = Kind.of(type);
          return kind.isNested() && (kind != Kind.ROW || RowCodecs.generatedFor(type) == null)
              ? Optional.empty()
              : Optional.of(new DataType(RowCodec.field("", type), 0));
        }
      };

  private static final FieldWriter LEFT_OUT =
      new FieldWriter() {
        @Override
        public void write(@Nullable Object value) {}
      };

  public final Kind kind;
  public final Class<?> javaClass;
  public final boolean nullable;

  /** The attributes of the field that this is the type of. */
  public final RowField column;

  /** Empty but for a row. */
  public final List<Field> fields;

  public final @Nullable DateTimeFormatter pattern;

  /** As {@link RowRules#epochDigits} gives it. */
  public final int epochDigits;

  /** Empty but for an enum. */
  final List<Object> constants;

  private final Class<?> boxed;
  private final @Nullable DataType element;
  private final @Nullable RowCodec<Object> codec;
  private volatile @Nullable Boolean plain;

  /** The depth is how many lists and maps of the field lie around this type. */
  private DataType(RowField column, int depth) {
    this(column, depth, codecOf(column, column.classes.get(depth)), null);
  }

  private DataType(
      RowField column,
      int depth,
      @Nullable RowCodec<Object> codec,
      @Nullable List<Field> someFields) {
    this.column = column;
    this.codec = codec;
    javaClass = column.classes.get(depth);
    kind = Kind.of(javaClass);
    nullable = !javaClass.isPrimitive();
    boxed = MethodType.methodType(javaClass).wrap().returnType();
    epochDigits = RowRules.epochDigits(column.pattern());
    pattern =
        column.pattern().isEmpty() || epochDigits >= 0
            ? null
            : RowRules.formatter(column.pattern());
    constants =
        kind == Kind.ENUM
            ? Arrays.<Object>asList(javaClass.getEnumConstants())
            : Collections.emptyList();
    element = kind == Kind.LIST || kind == Kind.MAP ? new DataType(column, depth + 1) : null;
    List<RowField> all = codec == null ? Collections.emptyList() : codec.fields();
    fields =
        someFields != null
            ? someFields
            : IntStream.range(0, all.size())
                .mapToObj(i -> new Field(i, all.get(i)))
                .collect(toList());
  }

  private static @Nullable RowCodec<Object> codecOf(RowField column, Class<?> type) {
    if (type == Object[].class) {
      return RowCodecs.ofArrays(column.inner());
    }
    return Kind.of(type) == Kind.ROW ? RowCodecs.of(type) : null;
  }

  /** Empty unless the class is a row or a plain type. */
  public static Optional<DataType> of(Class<?> type) {
    return OF_CLASS.get(type);
  }

  /** Null unless the class is a row. */
  public static @Nullable DataType rowOrNull(Class<?> type) {
    return of(type).filter(found -> found.kind == Kind.ROW).orElse(null);
  }

  public static DataType ofRow(Class<?> type) throws Refusal {
    DataType row = rowOrNull(type);
    if (row == null) {
      throw new Refusal(RowCodecs.explainMissing(type));
    }
    return row;
  }

  /** A schema that no class declares. Its rows are arrays, with a value for each field. */
  public static DataType ofFields(RowField... fields) {
    return new DataType(RowCodec.field("", Object[].class).inner(Arrays.asList(fields)), 0);
  }

  /** A schema of arrays with some of this row's fields, each perhaps followed by {@code desc}. */
  public DataType select(List<String> entries) {
    return ofFields(
        entries.stream()
            .map(
                entry -> {
                  RowField source = field(RowRules.sortField(entry)).get().type.column;
                  return RowCodec.field(source.javaName, source.classes.toArray(new Class<?>[0]))
                      .descending(RowRules.sortsDescending(entry));
                })
            .toArray(RowField[]::new));
  }

  /** All that its encoding depends on, as text. */
  public String layout() {
    return kind
        + " "
        + column.descending()
        + constants
        + (element == null ? "" : element.layout())
        + fields.stream()
            .map(field -> field.javaName() + " " + field.type.layout())
            .collect(toList());
  }

  /** Compares two scalars as their encodings do. */
  public int compare(Object a, Object b) {
    return kind.compare(a, b);
  }

  /** This row as the files of a partition hold it. It writes rows, but cannot read them. */
  public DataType without(Collection<Field> leftOut) {
    return new DataType(
        column,
        0,
        codec,
        fields.stream().filter(field -> !leftOut.contains(field)).collect(toList()));
  }

  /** The field with this name in Java. */
  public Optional<Field> field(String javaName) {
    return fields.stream().filter(field -> field.javaName().equals(javaName)).findFirst();
  }

  /** The index of the field that takes what no other does, or -1. */
  public int restField() {
    return fields.stream()
        .filter(field -> field.type.column.rest())
        .mapToInt(field -> field.index)
        .findFirst()
        .orElse(-1);
  }

  /** The type of a list's elements or a map's values. */
  public DataType element() {
    return requireNonNull(element);
  }

  /** Whether a value has its class, or the box of that. */
  public boolean isInstance(Object value) {
    return boxed.isInstance(value);
  }

  /** Whether a value that a format has read needs no conversion. */
  boolean takesAsIs(@Nullable Object raw) {
    if (kind != Kind.DECIMAL || !(raw instanceof BigDecimal)) {
      return element == null && boxed.isInstance(raw);
    }
    BigDecimal decimal = (BigDecimal) raw;
    return (column.scale() < 0
            ? decimal.scale() >= 0 && decimal.scale() <= RowRules.MOST_DIGITS
            : decimal.scale() == column.scale())
        && (column.precision() < 0 || decimal.precision() <= column.precision());
  }

  /**
   * Whether each row in it gives back just what it was made from, so that work on its columns need
   * not build it.
   */
  public boolean isPlain() {
    Boolean known = plain;
    if (known == null) {
      known =
          plain =
              (element == null || element.isPlain())
                  && fields.stream().allMatch(field -> field.type.isPlain())
                  && (codec == null
                      || javaClass == Object[].class
                      || PlainRows.isPlain(this, codec.getClass()));
    }
    return known;
  }

  /** Whether this, or anything in it, is of that kind. */
  public boolean holds(Kind wanted) {
    return kind == wanted
        || (element != null && element.holds(wanted))
        || fields.stream().anyMatch(field -> field.type.holds(wanted));
  }

  /** Why a format with no nesting cannot hold this row. */
  public Optional<String> faultAsText(String format) {
    return fields.stream()
        .filter(field -> field.type.kind.isNested())
        .findFirst()
        .map(field -> RowRules.notFlat(format, field.javaName(), javaClass.getName()));
  }

  /** The writers that {@link #write} takes. The binding is asked for each field in turn. */
  public FieldWriter[] bind(Function<Field, FieldWriter> binding) {
    FieldWriter[] writers = new FieldWriter[requireNonNull(codec).fields().size()];
    Arrays.fill(writers, LEFT_OUT);
    fields.forEach(field -> writers[field.index] = binding.apply(field));
    return writers;
  }

  public void write(Object row, FieldWriter[] out) throws IOException {
    if (row instanceof RowView) {
      checkClass(((RowView) row).type());
      ((RowView) row).write(out);
    } else {
      checkClass(row.getClass());
      requireNonNull(codec).write(row, out);
    }
  }

  public Object read(FieldReader[] in) throws IOException {
    return requireNonNull(codec).read(in);
  }

  public @Nullable Object get(Object row, Field field) {
    if (row instanceof RowView) {
      checkClass(((RowView) row).type());
      return ((RowView) row).get(field.index);
    }
    checkClass(row.getClass());
    return requireNonNull(codec).get(row, field.index);
  }

  /** Refuses a row of any other class. A subclass's own fields would be lost. */
  public void checkClass(Class<?> given) {
    if (given != javaClass) {
      throw new IllegalArgumentException(
          String.format(
              "A row must be exactly a %s, not a %s.", javaClass.getName(), given.getName()));
    }
  }

  /** The text of a scalar, which reads back to the same value. */
  public String text(Object value) {
    return kind.text(this, value);
  }

  /** The text of a scalar in delimited files, where a number may have a decimal comma. */
  public String cell(Object value) {
    return column.decimalComma() ? text(value).replace('.', ',') : text(value);
  }

  /** Whether its text is a date and a time with a T between them. */
  public boolean isIsoDateTime() {
    return kind == Kind.DATE_TIME && pattern == null;
  }

  /** The text of a map's key. */
  public static String keyText(@Nullable Object key) {
    return Escapes.encodable(
        (String) requireNonNull(key, "A map in a row cannot have null as a key."));
  }

  /** About what a value takes in the heap, with all that it refers to. */
  public long heapBytes(@Nullable Object value) {
    return value == null || !nullable ? 0 : kind.heapBytes(this, value);
  }

  /** A decimal's most digits. */
  public int precision() {
    return column.precision() < 0 ? RowRules.MOST_DIGITS : column.precision();
  }

  /**
   * Whether Avro and Parquet can hold this decimal only as text. A job's output must have a scale,
   * but the rows that the test kit writes as input need none.
   */
  public boolean isDecimalAsText() {
    return kind == Kind.DECIMAL && column.scale() < 0;
  }

  /** The digits of a decimal as Avro and Parquet hold it. */
  public BigInteger unscaled(Object decimal) {
    return Numbers.stored(this, (BigDecimal) decimal).unscaledValue();
  }

  /** The same, where the precision is at most 18. */
  public long unscaledLong(Object decimal) {
    return Numbers.digits(Numbers.stored(this, (BigDecimal) decimal));
  }

  /** Whether Avro and Parquet hold a time in nanoseconds, and not in microseconds. */
  public boolean keepsNanos() {
    return column.precision() == 9;
  }

  /** A date or a time as Avro and Parquet hold it. */
  public long ticks(Object time) {
    return Times.ticks(this, time);
  }

  /** The type of every map's keys. */
  public static DataType mapKey() {
    return of(String.class).get();
  }
}
