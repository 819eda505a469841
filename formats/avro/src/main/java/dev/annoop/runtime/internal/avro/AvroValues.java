package dev.annoop.runtime.internal.avro;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.row.ColumnMatch;
import dev.annoop.runtime.internal.row.Fit;
import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.row.Times;
import dev.annoop.runtime.internal.row.WritersCalendar;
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
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a file's records into the raw form of a row. No class that a schema names is ever loaded.
 */
final class AvroValues {
  private final Map<Shape, IdentityHashMap<Schema, int[]>> matches = new HashMap<>();
  private final Schema schema;
  private final WritersCalendar calendar;
  private final Shape row;

  /** No value can be longer than its block. */
  private int blockLength;

  AvroValues(Schema schema, Shape wanted, WritersCalendar calendar) throws IOException {
    this.schema = schema;
    this.row = wanted;
    this.calendar = calendar;
    if (schema.getType() == Schema.Type.RECORD) {
      fields(schema, wanted);
    } else if (!schema.isUnion()) {
      throw new IOException("it holds values of the type " + schema.getName() + ", not records");
    }
  }

  @Nullable Object[] read(Decoder in, int lengthOfBlock) throws IOException {
    blockLength = lengthOfBlock;
    Object value = value(schema, row, in);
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
        return binary(type, fixed(type.getFixedSize(), in), shape);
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

  private byte[] bytes(Decoder in) throws IOException {
    return fixed(in.readLong(), in);
  }

  private byte[] fixed(long length, Decoder in) throws IOException {
    if (length < 0 || length > blockLength) {
      throw AvroBlocks.damaged();
    }
    byte[] bytes = new byte[(int) length];
    in.readFixed(bytes);
    return bytes;
  }

  private Object binary(Schema type, byte[] bytes, Shape shape) throws IOException {
    String logical = type.getProp("logicalType");
    if ("decimal".equals(logical)) {
      Object scale = type.getObjectProp("scale");
      return new BigDecimal(new BigInteger(bytes), scale == null ? 0 : ((Number) scale).intValue());
    }
    if ("big-decimal".equals(logical)) {
      Decoder parts = DecoderFactory.get().binaryDecoder(bytes, null);
      return new BigDecimal(new BigInteger(bytes(parts)), parts.readInt());
    }
    if ("duration".equals(logical) && shape.kind != Kind.BYTES) {
      return Fit.Fault.mismatch("Avro's duration", shape);
    }
    return "uuid".equals(logical) && type.getType() == Schema.Type.FIXED
        ? Fit.uuid(bytes)
        : Fit.bytesOrText(bytes, shape);
  }

  private Object whole(@Nullable String logical, long value) {
    if (logical == null || !(logical.startsWith("time-") || logical.contains("timestamp-"))) {
      return "date".equals(logical) ? calendar.date((int) value) : (Object) value;
    }
    long perSecond =
        logical.endsWith("millis") ? 1000 : logical.endsWith("micros") ? 1_000_000 : 1_000_000_000;
    return logical.startsWith("time-")
        ? Times.timeOfDay(value, perSecond)
        : logical.equals("timestamp-millis")
            ? calendar.millis(value)
            : calendar.time(value, perSecond, !logical.startsWith("local"));
  }
}
