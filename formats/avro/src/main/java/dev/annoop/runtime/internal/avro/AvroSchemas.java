package dev.annoop.runtime.internal.avro;

import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.Numbers;
import dev.annoop.runtime.internal.row.RowColumn;
import dev.annoop.runtime.internal.row.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** The schema of a row, in Avro's standard logical types. A reference is a union with null. */
final class AvroSchemas {
  /** A record's name may be defined only once. */
  private final Map<Class<?>, Schema> records = new HashMap<>();

  Schema of(Shape shape) {
    switch (shape.kind) {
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
        return shape.isDecimalAsText()
            ? Schema.create(Schema.Type.STRING)
            : LogicalTypes.decimal(Numbers.precision(shape), shape.scale)
                .addToSchema(Schema.create(Schema.Type.BYTES));
      case UUID:
        return logical(Schema.Type.STRING, "uuid");
      case DATE:
        return logical(Schema.Type.INT, "date");
      case TIME:
        return logical(Schema.Type.LONG, "time-micros");
      case DATE_TIME:
      case INSTANT:
        return logical(
            Schema.Type.LONG,
            (shape.kind == Kind.INSTANT ? "" : "local-")
                + "timestamp-"
                + (shape.keepsNanos() ? "nanos" : "micros"));
      case LIST:
        return Schema.createArray(orNull(shape.element()));
      case MAP:
        return Schema.createMap(orNull(shape.element()));
      case ROW:
        return record(shape);
      default:
        return Schema.create(Schema.Type.STRING);
    }
  }

  private static Schema logical(Schema.Type type, String name) {
    Schema schema = Schema.create(type);
    schema.addProp("logicalType", name);
    return schema;
  }

  private Schema orNull(Shape shape) {
    return shape.nullable
        ? Schema.createUnion(Schema.create(Schema.Type.NULL), of(shape))
        : of(shape);
  }

  private Schema record(Shape row) {
    Schema record = records.get(row.type);
    if (record == null) {
      List<Schema.Field> fields = new ArrayList<>();
      for (RowColumn column : row.columns) {
        fields.add(
            new Schema.Field(
                column.name,
                orNull(column.shape),
                null,
                column.shape.nullable ? JsonProperties.NULL_VALUE : null));
      }
      record =
          Schema.createRecord(
              row.type.getName().replaceAll("[^\\w.]", "_"), null, null, false, fields);
      records.put(row.type, record);
    }
    return record;
  }
}
