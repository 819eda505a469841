package dev.annoop.runtime.internal.avro;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Avro's types for a row's scalar fields, and the fields that would read a record's values. */
final class AvroColumns {
  private final Set<String> enclosing = new HashSet<>();

  /** In Avro's standard logical types. A type that has none is text. */
  static Schema scalar(DataType type) {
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

  /** Of a union of records, the fields of them all. */
  List<RowField> of(Schema type) {
    List<Schema> records =
        branches(type).filter(branch -> branch.getType() == Schema.Type.RECORD).collect(toList());
    Map<String, RowField> fields = new LinkedHashMap<>();
    for (Schema record : records) {
      enclosing.add(record.getFullName());
      for (Schema.Field column : record.getFields()) {
        RowField field = field(column.name(), column.schema());
        fields.merge(
            column.name(),
            field.optional(
                records.stream().anyMatch(other -> other.getField(column.name()) == null)),
            (first, second) ->
                first.classes.equals(second.classes)
                    ? first
                    : RowCodec.field(column.name(), Void.class));
      }
      enclosing.remove(record.getFullName());
    }
    return new ArrayList<>(fields.values());
  }

  private static Stream<Schema> branches(Schema type) {
    return type.isUnion()
        ? type.getTypes().stream().filter(branch -> branch.getType() != Schema.Type.NULL)
        : Stream.of(type);
  }

  private RowField field(String name, Schema declared) {
    List<Schema> branches = branches(declared).collect(toList());
    if (branches.stream().anyMatch(branch -> enclosing.contains(branch.getFullName()))) {
      return RowCodec.field(name, Void.class);
    }
    if (!branches.isEmpty()
        && branches.stream().allMatch(branch -> branch.getType() == Schema.Type.RECORD)) {
      return RowCodec.field(name, Object[].class).inner(of(declared));
    }
    if (branches.size() != 1) {
      boolean scalars =
          branches.stream()
              .allMatch(
                  branch ->
                      branch.getType().name().matches("STRING|ENUM|INT|LONG|FLOAT|DOUBLE|BOOLEAN"));
      return RowCodec.field(name, scalars ? String.class : Void.class);
    }
    Schema type = branches.get(0);
    String logical = String.valueOf(type.getProp("logicalType"));
    if (type.getType() == Schema.Type.ARRAY) {
      return FileFormat.within(List.class, field(name, type.getElementType()));
    }
    if (type.getType() == Schema.Type.MAP) {
      return FileFormat.within(Map.class, field(name, type.getValueType()));
    }
    if (interval(type) != null) {
      return RowCodec.field(name, String.class).pattern("interval");
    }
    if (logical.endsWith("decimal")) {
      return RowCodec.field(name, BigDecimal.class)
          .precision(number(type, "precision", -1))
          .scale(number(type, "scale", logical.equals("decimal") ? 0 : -1));
    }
    return RowCodec.field(name, classOf(type.getType(), logical))
        .precision(logical.endsWith("nanos") ? 9 : -1);
  }

  /** Null unless Spark has stored an interval as this number. */
  static @Nullable LongFunction<String> interval(Schema type) {
    return WritersCalendar.interval(type.getProp("spark.sql.catalyst.type"));
  }

  private static int number(Schema type, String property, int otherwise) {
    return type.getObjectProp(property) instanceof Number
        ? ((Number) type.getObjectProp(property)).intValue()
        : otherwise;
  }

  private static Class<?> classOf(Schema.Type type, String logical) {
    switch (type) {
      case INT:
      case LONG:
        return logical.equals("date")
            ? LocalDate.class
            : logical.startsWith("time-")
                ? LocalTime.class
                : logical.startsWith("timestamp-")
                    ? Instant.class
                    : logical.startsWith("local-timestamp-")
                        ? LocalDateTime.class
                        : type == Schema.Type.INT ? Integer.class : Long.class;
      case FLOAT:
        return Float.class;
      case DOUBLE:
        return Double.class;
      case BOOLEAN:
        return Boolean.class;
      case BYTES:
      case FIXED:
        return logical.equals("uuid") ? UUID.class : byte[].class;
      default:
        return String.class;
    }
  }
}
