package dev.annoop.runtime.internal.avro;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.format.Converter;
import dev.annoop.runtime.internal.format.DataType;
import dev.annoop.runtime.internal.format.Kind;
import dev.annoop.runtime.internal.format.RowBuilder;
import dev.annoop.runtime.internal.format.WritersCalendar;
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

/** Decodes a file's records into rows. No class that a schema names is ever loaded. */
final class AvroValues {
  private final Map<DataType, Map<Schema, Binding>> bindings = new HashMap<>();
  private final Schema schema;
  private final WritersCalendar calendar;
  private final RowBuilder rows;

  /** No value can be longer than its block. */
  private int blockLength;

  AvroValues(Schema schema, RowBuilder rows, WritersCalendar calendar) throws IOException {
    this.schema = schema;
    this.rows = rows;
    this.calendar = calendar;
    if (schema.getType() == Schema.Type.RECORD) {
      bind(schema, rows.row);
    } else if (!schema.isUnion()) {
      throw new IOException("it holds values of the type " + schema.getName() + ", not records");
    }
  }

  Object read(Decoder in, int lengthOfBlock) throws IOException {
    blockLength = lengthOfBlock;
    Schema record = schema.isUnion() ? schema.getTypes().get(in.readIndex()) : schema;
    if (record.getType() != Schema.Type.RECORD) {
      throw new IOException("it holds values that are not records");
    }
    return bind(record, rows.row).read(in).build();
  }

  private Binding bind(Schema record, DataType wanted) throws IOException {
    Map<Schema, Binding> known =
        bindings.computeIfAbsent(wanted, unused -> new IdentityHashMap<>());
    Binding binding = known.get(record);
    if (binding == null) {
      binding = new Binding(record, wanted == rows.row ? rows : new RowBuilder(wanted));
      known.put(record, binding);
    }
    return binding;
  }

  /** The columns of one of the file's record types, each with the converter of its field. */
  private final class Binding {
    private final List<Schema.Field> columns;
    private final RowBuilder builder;
    private final int[] fields;

    Binding(Schema record, RowBuilder builder) throws IOException {
      this.columns = record.getFields();
      this.builder = builder;
      this.fields = builder.resolve(columns.stream().map(Schema.Field::name).collect(toList()));
    }

    RowBuilder read(Decoder in) throws IOException {
      builder.clear();
      for (int i = 0; i < fields.length; i++) {
        if (fields[i] < 0) {
          GenericDatumReader.skip(columns.get(i).schema(), in);
        } else {
          read(columns.get(i).schema(), builder.converters[fields[i]], in);
        }
      }
      return builder;
    }

    private void read(Schema column, Converter converter, Decoder in) throws IOException {
      Schema type = column.isUnion() ? column.getTypes().get(in.readIndex()) : column;
      if (converter.type.kind.isIntegral()
          && (type.getType() == Schema.Type.LONG || type.getType() == Schema.Type.INT)
          && !type.hasProps()) {
        converter.setLong(in.readLong());
      } else if (converter.type.kind == Kind.DOUBLE && type.getType() == Schema.Type.DOUBLE) {
        converter.setDouble(in.readDouble());
      } else {
        converter.set(value(type, converter.type, in));
      }
    }
  }

  private @Nullable Object value(Schema type, DataType wanted, Decoder in) throws IOException {
    Schema.Type kind = type.getType();
    if (kind == Schema.Type.UNION) {
      return value(type.getTypes().get(in.readIndex()), wanted, in);
    }
    Kind nested =
        kind == Schema.Type.RECORD
            ? Kind.ROW
            : kind == Schema.Type.ARRAY ? Kind.LIST : kind == Schema.Type.MAP ? Kind.MAP : null;
    if (kind != Schema.Type.NULL && nested != (wanted.kind.isNested() ? wanted.kind : null)) {
      GenericDatumReader.skip(type, in);
      return Converter.Fault.mismatch("Avro's " + kind.getName(), wanted);
    }
    switch (kind) {
      case RECORD:
        return bind(type, wanted).read(in).buildOrFault();
      case ARRAY:
        List<@Nullable Object> list = new ArrayList<>();
        for (long left = in.readArrayStart();
            left > 0;
            left = left > 1 ? left - 1 : in.arrayNext()) {
          list.add(value(type.getElementType(), wanted.element(), in));
        }
        return list;
      case MAP:
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
          Converter.put(map, bytes(in), value(type.getValueType(), wanted.element(), in));
        }
        return map;
      case STRING:
      case BYTES:
        return binary(type, bytes(in), wanted);
      case FIXED:
        return binary(type, fixed(type.getFixedSize(), in), wanted);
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

  private Object binary(Schema type, byte[] bytes, DataType wanted) throws IOException {
    String logical = type.getProp("logicalType");
    if ("decimal".equals(logical)) {
      Object scale = type.getObjectProp("scale");
      return new BigDecimal(new BigInteger(bytes), scale == null ? 0 : ((Number) scale).intValue());
    }
    if ("big-decimal".equals(logical)) {
      Decoder parts = DecoderFactory.get().binaryDecoder(bytes, null);
      return new BigDecimal(new BigInteger(bytes(parts)), parts.readInt());
    }
    if ("duration".equals(logical) && wanted.kind != Kind.BYTES) {
      return Converter.Fault.mismatch("Avro's duration", wanted);
    }
    return "uuid".equals(logical) && type.getType() == Schema.Type.FIXED
        ? Converter.uuid(bytes)
        : Converter.bytesOrText(bytes, wanted);
  }

  private Object whole(@Nullable String logical, long value) {
    if (logical == null || !(logical.startsWith("time-") || logical.contains("timestamp-"))) {
      return "date".equals(logical) ? calendar.date((int) value) : (Object) value;
    }
    long perSecond =
        logical.endsWith("millis") ? 1000 : logical.endsWith("micros") ? 1_000_000 : 1_000_000_000;
    return logical.startsWith("time-")
        ? WritersCalendar.timeOfDay(value, perSecond)
        : logical.equals("timestamp-millis")
            ? calendar.millis(value)
            : calendar.time(value, perSecond, !logical.startsWith("local"));
  }
}
