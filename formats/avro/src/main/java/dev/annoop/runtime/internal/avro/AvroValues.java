package dev.annoop.runtime.internal.avro;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.Times;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Decodes a file's records into rows. No class that a schema names is ever loaded. */
final class AvroValues {
  /** Decodes the values of one of the file's types for one field. */
  private interface Value {
    @Nullable Object read(Decoder in) throws IOException;
  }

  private final Schema schema;
  private final WritersCalendar calendar;
  private final RowBuilder top;

  /** By the branch of the file's union, or the one record. */
  private final StoredRecord[] records;

  /** No value can be longer than its block. */
  private int blockLength;

  AvroValues(Schema schema, RowBuilder rows, WritersCalendar calendar) throws IOException {
    this.schema = schema;
    this.calendar = calendar;
    this.top = rows;
    this.records =
        (schema.isUnion() ? schema.getTypes().stream() : Stream.of(schema))
            .map(branch -> new StoredRecord(branch, rows))
            .toArray(StoredRecord[]::new);
    if (AvroColumns.records(schema).isEmpty()) {
      throw new IOException(AvroColumns.notRecords(schema));
    }
    if (!schema.isUnion()) {
      records[0].bind();
    }
  }

  /** Returns the builder, with its converters set. */
  RowBuilder read(Decoder in, int lengthOfBlock) throws IOException {
    blockLength = lengthOfBlock;
    return records[schema.isUnion() ? in.readIndex() : 0].read(in);
  }

  /** One of the file's record types. It need not fit the row unless the file has a value of it. */
  private final class StoredRecord {
    private final Schema type;
    private final RowBuilder builder;
    private int[] fields = {};
    private Value @Nullable [] columns;

    StoredRecord(Schema type, RowBuilder builder) {
      this.type = type;
      this.builder = builder;
    }

    Value[] bind() throws IOException {
      if (type.getType() != Schema.Type.RECORD) {
        throw new IOException("it holds values that are not records");
      }
      List<Schema.Field> stored = type.getFields();
      fields =
          builder.resolve(
              stored.stream().map(Schema.Field::name).collect(toList()),
              i -> AvroColumns.fieldId(stored.get(i)));
      columns =
          IntStream.range(0, fields.length)
              .mapToObj(
                  i ->
                      fields[i] < 0
                          ? skipping(stored.get(i).schema(), null)
                          : value(stored.get(i).schema(), builder.converters[fields[i]].type))
              .toArray(Value[]::new);
      return columns;
    }

    RowBuilder read(Decoder in) throws IOException {
      Value[] values = columns == null ? bind() : columns;
      builder.clear();
      for (int i = 0; i < values.length; i++) {
        Object value = values[i].read(in);
        if (fields[i] >= 0) {
          builder.converters[fields[i]].set(value);
        }
      }
      return builder;
    }
  }

  private static Value skipping(Schema type, Converter.@Nullable Fault fault) {
    return in -> {
      GenericDatumReader.skip(type, in);
      return fault;
    };
  }

  private Value value(Schema type, DataType wanted) {
    Schema.Type kind = type.getType();
    if (kind == Schema.Type.UNION) {
      Value[] branches =
          type.getTypes().stream().map(branch -> value(branch, wanted)).toArray(Value[]::new);
      return in -> branches[in.readIndex()].read(in);
    }
    if (wanted.kind == Kind.MAP && AvroColumns.isListOfEntries(type)) {
      return entries(type.getElementType().getFields(), wanted);
    }
    if (kind != Schema.Type.NULL && !hasShape(kind, wanted.kind)) {
      return skipping(type, Converter.Fault.mismatch("Avro's " + kind.getName(), wanted));
    }
    switch (kind) {
      case RECORD:
        StoredRecord record = new StoredRecord(type, top.inner(wanted));
        return in -> record.read(in).buildOrFault();
      case ARRAY:
        return list(value(type.getElementType(), wanted.element()));
      case MAP:
        return map(value(type.getValueType(), wanted.element()));
      case STRING:
      case BYTES:
      case FIXED:
        return binary(type, wanted);
      case ENUM:
        return in -> type.getEnumSymbols().get(in.readEnum());
      case INT:
      case LONG:
        return whole(type);
      case FLOAT:
        return Decoder::readFloat;
      case DOUBLE:
        return Decoder::readDouble;
      case BOOLEAN:
        return Decoder::readBoolean;
      default:
        return in -> null;
    }
  }

  private static boolean hasShape(Schema.Type stored, Kind wanted) {
    return (stored == Schema.Type.RECORD) == (wanted == Kind.ROW)
        && (stored == Schema.Type.ARRAY) == (wanted == Kind.LIST)
        && (stored == Schema.Type.MAP) == (wanted == Kind.MAP);
  }

  private static Value list(Value element) {
    return in -> {
      List<@Nullable Object> list = new ArrayList<>();
      for (long left = in.readArrayStart(); left > 0; left = left > 1 ? left - 1 : in.arrayNext()) {
        list.add(element.read(in));
      }
      return list;
    };
  }

  private Value map(Value element) {
    return in -> {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
        Converter.put(map, bytes(in), element.read(in));
      }
      return map;
    };
  }

  private Value entries(List<Schema.Field> entry, DataType wanted) {
    Value key = value(entry.get(0).schema(), DataType.mapKey());
    Value element = value(entry.get(1).schema(), wanted.element());
    return in -> {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      for (long left = in.readArrayStart(); left > 0; left = left > 1 ? left - 1 : in.arrayNext()) {
        Converter.put(map, requireNonNull(key.read(in)), element.read(in));
      }
      return map;
    };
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

  private byte[] stored(Schema type, Decoder in) throws IOException {
    return type.getType() == Schema.Type.FIXED ? fixed(type.getFixedSize(), in) : bytes(in);
  }

  private Value binary(Schema type, DataType wanted) {
    String logical = type.getProp("logicalType");
    if ("decimal".equals(logical)) {
      Object stated = type.getObjectProp("scale");
      int scale = stated == null ? 0 : ((Number) stated).intValue();
      return in -> Converter.decimal(stored(type, in), scale);
    }
    if ("big-decimal".equals(logical)) {
      return in -> {
        Decoder parts = DecoderFactory.get().binaryDecoder(stored(type, in), null);
        return Converter.decimal(bytes(parts), parts.readInt());
      };
    }
    if ("duration".equals(logical) && wanted.kind != Kind.BYTES) {
      return skipping(type, Converter.Fault.mismatch("Avro's duration", wanted));
    }
    return "uuid".equals(logical) && type.getType() == Schema.Type.FIXED
        ? in -> Converter.uuid(stored(type, in))
        : in -> Converter.bytesOrText(stored(type, in), wanted);
  }

  private static long perSecond(String logicalType) {
    if (logicalType.endsWith("millis")) {
      return 1000;
    }
    return logicalType.endsWith("micros") ? 1_000_000 : 1_000_000_000;
  }

  private Value whole(Schema type) {
    LongFunction<String> interval = AvroColumns.interval(type);
    if (interval != null) {
      return in -> interval.apply(in.readLong());
    }
    String logical = String.valueOf(type.getProp("logicalType"));
    if (!logical.startsWith("time-") && !logical.contains("timestamp-")) {
      return logical.equals("date") ? in -> calendar.date((int) in.readLong()) : Decoder::readLong;
    }
    long perSecond = perSecond(logical);
    if (logical.startsWith("time-")) {
      return in -> Times.timeOfDay(in.readLong(), perSecond);
    }
    boolean instant = AvroColumns.isInstant(type);
    return logical.equals("timestamp-millis")
        ? in -> calendar.millis(in.readLong())
        : in -> calendar.time(in.readLong(), perSecond, instant);
  }
}
