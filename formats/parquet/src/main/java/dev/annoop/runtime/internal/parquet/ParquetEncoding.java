package dev.annoop.runtime.internal.parquet;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.annoop.runtime.internal.format.DataType;
import dev.annoop.runtime.internal.format.Kind;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * The schema of a row, and the writer of each of its columns. The logical types are those that
 * Spark, Hive and DuckDB all read, so enums and UUIDs are text.
 */
final class ParquetEncoding extends WriteSupport<Object> {
  private interface Encoding {
    void write(Object value) throws IOException;
  }

  private final class Column extends FieldWriter {
    final Type type;
    private final int index;
    private final Encoding present;
    private final boolean narrow;

    Column(Type type, int index, Encoding present) {
      this.type = type;
      this.index = index;
      this.present = present;
      this.narrow = type.isPrimitive() && type.asPrimitiveType().getPrimitiveTypeName() == INT32;
    }

    @Override
    public void write(@Nullable Object value) throws IOException {
      if (value != null) {
        out.startField(type.getName(), index);
        present.write(value);
        out.endField(type.getName(), index);
      }
    }

    @Override
    public void writeLong(long value) {
      out.startField(type.getName(), index);
      if (narrow) {
        out.addInteger((int) value);
      } else {
        out.addLong(value);
      }
      out.endField(type.getName(), index);
    }

    @Override
    public void writeDouble(double value) {
      out.startField(type.getName(), index);
      out.addDouble(value);
      out.endField(type.getName(), index);
    }
  }

  final MessageType schema;

  private final DataType row;
  private final FieldWriter[] columns;

  @SuppressWarnings("NullAway.Init") // Parquet sets it before the first row.
  private RecordConsumer out;

  ParquetEncoding(DataType row) {
    List<Type> types = new ArrayList<>();
    this.row = row;
    this.columns = bind(row, types);
    this.schema =
        new MessageType(row.javaClass.isArray() ? "Row" : row.javaClass.getSimpleName(), types);
  }

  @Override
  @SuppressWarnings("deprecation") // Still abstract.
  public WriteContext init(Configuration conf) {
    return context();
  }

  @Override
  public WriteContext init(ParquetConfiguration conf) {
    return context();
  }

  private WriteContext context() {
    // Tells Hive that old dates are not in the Julian calendar.
    return new WriteContext(schema, Collections.singletonMap("writer.date.proleptic", "true"));
  }

  @Override
  public void prepareForWrite(RecordConsumer consumer) {
    out = consumer;
  }

  @Override
  public void write(Object value) {
    out.startMessage();
    try {
      row.write(value, columns);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.endMessage();
  }

  /** Adds the type of each of the row's columns to the list. */
  private FieldWriter[] bind(DataType type, List<Type> types) {
    return type.bind(
        field -> {
          Column column = column(field.name, types.size(), field.type);
          types.add(column.type);
          return column;
        });
  }

  private Column column(String name, int index, DataType type) {
    if (!type.kind.isNested()) {
      return scalar(name, index, type);
    }
    List<Type> types = new ArrayList<>();
    Encoding content;
    if (type.kind == Kind.ROW) {
      FieldWriter[] writers = bind(type, types);
      content = value -> type.write(value, writers);
    } else if (type.kind == Kind.LIST) {
      Column element = column("element", 0, type.element());
      types.add(new GroupType(Type.Repetition.REPEATED, "list", element.type));
      content = value -> repeat("list", (List<?>) value, element::write);
    } else {
      Column key =
          new Column(
              Types.required(BINARY).as(LogicalTypeAnnotation.stringType()).named("key"),
              0,
              text -> out.addBinary(Binary.fromString((String) text)));
      Column element = column("value", 1, type.element());
      types.add(new GroupType(Type.Repetition.REPEATED, "key_value", key.type, element.type));
      content =
          value ->
              repeat(
                  "key_value",
                  ((Map<?, ?>) value).entrySet(),
                  entry -> {
                    key.write(DataType.keyText(((Map.Entry<?, ?>) entry).getKey()));
                    element.write(((Map.Entry<?, ?>) entry).getValue());
                  });
    }
    LogicalTypeAnnotation logical =
        type.kind == Kind.ROW
            ? null
            : type.kind == Kind.LIST
                ? LogicalTypeAnnotation.listType()
                : LogicalTypeAnnotation.mapType();
    return new Column(
        Types.optionalGroup().as(logical).addFields(types.toArray(new Type[0])).named(name),
        index,
        value -> inGroup(content, value));
  }

  private void inGroup(Encoding content, Object value) throws IOException {
    out.startGroup();
    content.write(value);
    out.endGroup();
  }

  private void repeat(String name, Collection<?> entries, Encoding content) throws IOException {
    if (!entries.isEmpty()) {
      out.startField(name, 0);
      for (Object entry : entries) {
        inGroup(content, entry);
      }
      out.endField(name, 0);
    }
  }

  private Column scalar(String name, int index, DataType type) {
    BiFunction<PrimitiveTypeName, @Nullable LogicalTypeAnnotation, Type> stored =
        (physical, logical) ->
            Types.primitive(
                    physical, type.nullable ? Type.Repetition.OPTIONAL : Type.Repetition.REQUIRED)
                .as(logical)
                .length(physical == FIXED_LEN_BYTE_ARRAY ? decimalBytes(type) : 0)
                .named(name);
    LogicalTypeAnnotation.TimeUnit unit =
        type.keepsNanos()
            ? LogicalTypeAnnotation.TimeUnit.NANOS
            : LogicalTypeAnnotation.TimeUnit.MICROS;
    Encoding integer = value -> out.addInteger(((Number) value).intValue());
    Encoding ticks = value -> out.addLong(type.ticks(value));
    switch (type.isDecimalAsText() ? Kind.STRING : type.kind) {
      case BOOLEAN:
        return new Column(
            stored.apply(PrimitiveTypeName.BOOLEAN, null),
            index,
            value -> out.addBoolean((Boolean) value));
      case BYTE:
        return new Column(
            stored.apply(INT32, LogicalTypeAnnotation.intType(Byte.SIZE, true)), index, integer);
      case SHORT:
        return new Column(
            stored.apply(INT32, LogicalTypeAnnotation.intType(Short.SIZE, true)), index, integer);
      case INT:
        return new Column(stored.apply(INT32, null), index, integer);
      case LONG:
        return new Column(stored.apply(INT64, null), index, value -> out.addLong((Long) value));
      case FLOAT:
        return new Column(
            stored.apply(PrimitiveTypeName.FLOAT, null),
            index,
            value -> out.addFloat((Float) value));
      case DOUBLE:
        return new Column(
            stored.apply(PrimitiveTypeName.DOUBLE, null),
            index,
            value -> out.addDouble((Double) value));
      case BYTES:
        // The user may change an array afterwards, and Parquet keeps some values.
        return new Column(
            stored.apply(BINARY, null),
            index,
            value -> out.addBinary(Binary.fromReusedByteArray((byte[]) value)));
      case DECIMAL:
        int width = decimalBytes(type);
        return new Column(
            stored.apply(
                FIXED_LEN_BYTE_ARRAY,
                LogicalTypeAnnotation.decimalType(type.column.scale(), type.precision())),
            index,
            value -> out.addBinary(padded(type.unscaled(value).toByteArray(), width)));
      case DATE:
        return new Column(
            stored.apply(INT32, LogicalTypeAnnotation.dateType()),
            index,
            value -> out.addInteger((int) type.ticks(value)));
      case TIME:
        return new Column(
            stored.apply(INT64, LogicalTypeAnnotation.timeType(false, unit)), index, ticks);
      case DATE_TIME:
      case INSTANT:
        return new Column(
            stored.apply(
                INT64, LogicalTypeAnnotation.timestampType(type.kind == Kind.INSTANT, unit)),
            index,
            ticks);
      default:
        return new Column(
            stored.apply(BINARY, LogicalTypeAnnotation.stringType()),
            index,
            value -> out.addBinary(Binary.fromString(type.text(value))));
    }
  }

  /**
   * Hive reads decimals in no other form than the fewest bytes that hold the precision and a sign.
   */
  private static int decimalBytes(DataType type) {
    return (int) Math.ceil((type.precision() * Math.log(10) / Math.log(2) + 1) / Byte.SIZE);
  }

  private static Binary padded(byte[] digits, int width) {
    byte[] padded = new byte[width];
    Arrays.fill(padded, (byte) (digits[0] < 0 ? -1 : 0));
    System.arraycopy(digits, 0, padded, width - digits.length, digits.length);
    return Binary.fromConstantByteArray(padded);
  }
}
