package dev.annoop.runtime.internal.avro;

import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** The schema of a row, and the writer of each of its columns. A reference is a union with null. */
final class AvroEncoding implements DatumWriter<Object> {
  private interface Encoding {
    void write(Object value) throws IOException;
  }

  private final class Column extends FieldWriter {
    final Schema schema;
    final Encoding present;
    private final boolean nullable;

    Column(DataType type, Schema schema, Encoding present) {
      this.schema = schema;
      this.present = present;
      this.nullable = type.nullable;
    }

    Schema orNull() {
      return nullable ? Schema.createUnion(Schema.create(Schema.Type.NULL), schema) : schema;
    }

    @Override
    public void write(@Nullable Object value) throws IOException {
      if (nullable) {
        out.writeIndex(value == null ? 0 : 1);
      }
      if (value != null) {
        present.write(value);
      }
    }

    /** An int and a long have one encoding. */
    @Override
    public void writeLong(long value) throws IOException {
      startValue();
      out.writeLong(value);
    }

    @Override
    public void writeDouble(double value) throws IOException {
      startValue();
      out.writeDouble(value);
    }

    /** So have text and bytes. */
    @Override
    public void writeUtf8(byte[] bytes, int from, int length) throws IOException {
      startValue();
      out.writeBytes(bytes, from, length);
    }

    private void startValue() throws IOException {
      if (nullable) {
        out.writeIndex(1);
      }
    }
  }

  /** A record's name may be defined only once. */
  private final Map<Class<?>, Column> records = new HashMap<>();

  private final Column row;

  @SuppressWarnings("NullAway.Init") // It is set for each row.
  private Encoder out;

  AvroEncoding(DataType row) {
    this.row = column(row);
  }

  Schema schema() {
    return row.schema;
  }

  @Override
  public void setSchema(Schema schema) {}

  @Override
  public void write(Object value, Encoder encoder) throws IOException {
    out = encoder;
    row.present.write(value);
  }

  private Column column(DataType type) {
    switch (type.kind) {
      case LIST:
        return list(type, column(type.element()));
      case MAP:
        return map(type, column(type.element()));
      case ROW:
        return records.containsKey(type.javaClass) ? records.get(type.javaClass) : record(type);
      default:
        Schema schema = schemaOf(type);
        return new Column(type, schema, scalar(type, schema.getType()));
    }
  }

  /** A scalar has one of Avro's standard logical types, or else is text. */
  private static Schema schemaOf(DataType type) {
    String unit = type.keepsNanos() ? "nanos" : "micros";
    switch (type.isDecimalAsText() ? Kind.STRING : type.kind) {
      case BOOLEAN:
        return Schema.create(Schema.Type.BOOLEAN);
      case BYTE:
      case SHORT:
      case INT:
        return Schema.create(Schema.Type.INT);
      case LONG:
        return Schema.create(Schema.Type.LONG);
      case FLOAT:
        return Schema.create(Schema.Type.FLOAT);
      case DOUBLE:
        return Schema.create(Schema.Type.DOUBLE);
      case BYTES:
        return Schema.create(Schema.Type.BYTES);
      case DECIMAL:
        return LogicalTypes.decimal(type.precision(), type.column.scale())
            .addToSchema(Schema.create(Schema.Type.BYTES));
      case UUID:
        return logical(Schema.Type.STRING, "uuid");
      case DATE:
        return logical(Schema.Type.INT, "date");
      case TIME:
        return logical(Schema.Type.LONG, "time-" + unit);
      case DATE_TIME:
        return logical(Schema.Type.LONG, "local-timestamp-" + unit);
      case INSTANT:
        return logical(Schema.Type.LONG, "timestamp-" + unit);
      default:
        return Schema.create(Schema.Type.STRING);
    }
  }

  private static Schema logical(Schema.Type type, String name) {
    Schema schema = Schema.create(type);
    schema.addProp("logicalType", name);
    return schema;
  }

  private Encoding scalar(DataType type, Schema.Type stored) {
    switch (stored) {
      case BOOLEAN:
        return value -> out.writeBoolean((Boolean) value);
      case INT:
      case LONG:
        return type.kind.isIntegral()
            ? value -> out.writeLong(((Number) value).longValue())
            : value -> out.writeLong(type.ticks(value));
      case FLOAT:
        return value -> out.writeFloat((Float) value);
      case DOUBLE:
        return value -> out.writeDouble((Double) value);
      case BYTES:
        return type.kind == Kind.DECIMAL
            ? value -> out.writeBytes(type.unscaled(value).toByteArray())
            : value -> out.writeBytes((byte[]) value);
      default:
        return value -> out.writeString(type.text(value));
    }
  }

  private Column list(DataType type, Column element) {
    return new Column(
        type,
        Schema.createArray(element.orNull()),
        value -> {
          out.writeArrayStart();
          out.setItemCount(((List<?>) value).size());
          for (Object each : (List<?>) value) {
            out.startItem();
            element.write(each);
          }
          out.writeArrayEnd();
        });
  }

  private Column map(DataType type, Column element) {
    return new Column(
        type,
        Schema.createMap(element.orNull()),
        value -> {
          out.writeMapStart();
          out.setItemCount(((Map<?, ?>) value).size());
          for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            out.startItem();
            out.writeString(DataType.keyText(entry.getKey()));
            element.write(entry.getValue());
          }
          out.writeMapEnd();
        });
  }

  private Column record(DataType type) {
    List<Schema.Field> fields = new ArrayList<>();
    FieldWriter[] writers =
        type.bind(
            field -> {
              Column column = column(field.type);
              fields.add(
                  new Schema.Field(
                      field.name,
                      column.orNull(),
                      null,
                      field.type.nullable ? JsonProperties.NULL_VALUE : null));
              return column;
            });
    String name =
        type.javaClass.isArray() ? "Row" : type.javaClass.getName().replaceAll("[^\\w.]", "_");
    Column record =
        new Column(
            type,
            Schema.createRecord(name, null, null, false, fields),
            value -> type.write(value, writers));
    records.put(type.javaClass, record);
    return record;
  }
}
