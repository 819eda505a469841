package dev.annoop.runtime.internal.avro;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.row.ColumnMatch;
import dev.annoop.runtime.internal.row.Fit;
import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.OldCalendar;
import dev.annoop.runtime.internal.row.Shape;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a file's records into the raw form of a row. No class that a schema names is ever loaded.
 */
final class AvroValues implements DatumReader<@Nullable Object[]> {
  private final Map<Shape, IdentityHashMap<Schema, int[]>> matches = new HashMap<>();
  private Schema schema = Schema.create(Schema.Type.NULL);
  private OldCalendar calendar = new OldCalendar(key -> null);
  private @Nullable Shape row;

  @Override
  public void setSchema(Schema written) {
    schema = written;
  }

  void start(Shape wanted, OldCalendar filesCalendar) throws IOException {
    row = wanted;
    calendar = filesCalendar;
    if (schema.getType() == Schema.Type.RECORD) {
      fields(schema, wanted);
    } else if (!schema.isUnion()) {
      throw new IOException("it holds values of the type " + schema.getName() + ", not records");
    }
  }

  @Override
  public @Nullable Object[] read(@Nullable Object[] reuse, Decoder in) throws IOException {
    Shape wanted = requireNonNull(row);
    Object value = value(schema, wanted, in);
    if (value instanceof Object[]) {
      return (Object[]) value;
    }
    throw new IOException("it holds values that are not records");
  }

  private int[] fields(Schema record, Shape shape) throws IOException {
    IdentityHashMap<Schema, int[]> known =
        matches.computeIfAbsent(shape, unused -> new IdentityHashMap<>());
    int[] fields = known.get(record);
    if (fields == null) {
      fields =
          new ColumnMatch(
                  shape, record.getFields().stream().map(Schema.Field::name).collect(toList()))
              .checked()
              .fields;
      known.put(record, fields);
    }
    return fields;
  }

  private @Nullable Object value(Schema type, Shape shape, Decoder in) throws IOException {
    Schema.Type kind = type.getType();
    if (kind == Schema.Type.UNION) {
      return value(type.getTypes().get(in.readIndex()), shape, in);
    }
    Kind nested =
        kind == Schema.Type.RECORD
            ? Kind.ROW
            : kind == Schema.Type.ARRAY ? Kind.LIST : kind == Schema.Type.MAP ? Kind.MAP : null;
    if (kind != Schema.Type.NULL && nested != (shape.kind.isNested() ? shape.kind : null)) {
      GenericDatumReader.skip(type, in);
      return Fit.Fault.mismatch("Avro's " + kind.getName(), shape);
    }
    switch (kind) {
      case RECORD:
        return record(type, shape, in);
      case ARRAY:
        List<@Nullable Object> list = new ArrayList<>();
        for (long left = in.readArrayStart();
            left > 0;
            left = left > 1 ? left - 1 : in.arrayNext()) {
          list.add(value(type.getElementType(), shape.element(), in));
        }
        return list;
      case MAP:
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
          Fit.put(map, bytes(in), value(type.getValueType(), shape.element(), in));
        }
        return map;
      case STRING:
      case BYTES:
        return binary(type, bytes(in), shape);
      case FIXED:
        byte[] fixed = new byte[type.getFixedSize()];
        in.readFixed(fixed);
        return binary(type, fixed, shape);
      case ENUM:
        return type.getEnumSymbols().get(in.readEnum());
      case INT:
      case LONG:
        return whole(type.getProp("logicalType"), in.readLong());
      case FLOAT:
        return in.readFloat();
      case DOUBLE:
        return in.readDouble();
      case BOOLEAN:
        return in.readBoolean();
      default:
        return null;
    }
  }

  private Object record(Schema type, Shape shape, Decoder in) throws IOException {
    int[] fields = fields(type, shape);
    @Nullable Object[] values = new Object[shape.columns.size()];
    for (Schema.Field field : type.getFields()) {
      int place = fields[field.pos()];
      if (place < 0) {
        GenericDatumReader.skip(field.schema(), in);
      } else {
        values[place] = value(field.schema(), shape.columns.get(place).shape, in);
      }
    }
    return values;
  }

  private static byte[] bytes(Decoder in) throws IOException {
    return in.readBytes(null).array();
  }

  private static Object binary(Schema type, byte[] bytes, Shape shape) {
    String logical = type.getProp("logicalType");
    if ("decimal".equals(logical)) {
      Object scale = type.getObjectProp("scale");
      return new BigDecimal(new BigInteger(bytes), scale == null ? 0 : ((Number) scale).intValue());
    }
    return "uuid".equals(logical) && type.getType() == Schema.Type.FIXED
        ? Fit.uuid(bytes)
        : Fit.bytesOrText(bytes, shape);
  }

  private Object whole(@Nullable String logical, long value) {
    if (logical == null || !logical.contains("timestamp-")) {
      return "date".equals(logical) ? calendar.date((int) value) : (Object) value;
    }
    return calendar.time(
        value,
        logical.endsWith("millis") ? 1000 : logical.endsWith("micros") ? 1_000_000 : 1_000_000_000,
        !logical.startsWith("local"));
  }
}
