package dev.annoop.runtime.internal.avro;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.internal.spi.format.SparkTypes;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Maps an Avro schema to the neutral one. */
final class AvroColumns {
  private final Set<String> enclosing = new HashSet<>();
  private final Map<String, String> types = new LinkedHashMap<>();

  private AvroColumns() {}

  static FileSchema of(Schema file) {
    if (records(file).isEmpty()) {
      return FileSchema.withoutRows(notRecords(file));
    }
    AvroColumns walk = new AvroColumns();
    List<RowField> columns = walk.fields("", file);
    // A column of a union of records has no one type.
    return FileSchema.ofBinary(columns, file.isUnion() ? Collections.emptyMap() : walk.types);
  }

  static String notRecords(Schema file) {
    return "it holds values of the type " + file.getName() + ", not records";
  }

  /** The types other than null that a value may have. */
  static List<Schema> branches(Schema type) {
    return (type.isUnion() ? type.getTypes().stream() : Stream.of(type))
        .filter(branch -> branch.getType() != Schema.Type.NULL)
        .collect(toList());
  }

  static List<Schema> records(Schema type) {
    return branches(type).stream()
        .filter(branch -> branch.getType() == Schema.Type.RECORD)
        .collect(toList());
  }

  /** A union of records has the fields of them all. */
  private List<RowField> fields(String prefix, Schema type) {
    List<Schema> records = records(type);
    Map<String, RowField> fields = new LinkedHashMap<>();
    for (Schema record : records) {
      enclosing.add(record.getFullName());
      for (Schema.Field column : record.getFields()) {
        String name = column.name();
        fields.merge(
            name,
            field(prefix + name, name, column.schema())
                .optional(records.stream().anyMatch(other -> other.getField(name) == null)),
            (first, second) ->
                first.classes.equals(second.classes) ? first : RowCodec.field(name, Void.class));
      }
      enclosing.remove(record.getFullName());
    }
    return new ArrayList<>(fields.values());
  }

  /** Also notes the name of the column's type under its path. */
  private RowField field(String path, String name, Schema declared) {
    List<Schema> branches = branches(declared);
    types.put(path, branches.stream().map(AvroColumns::typeName).collect(joining(" or ")));
    if (branches.stream().anyMatch(branch -> enclosing.contains(branch.getFullName()))) {
      return RowCodec.field(name, Void.class);
    }
    if (!branches.isEmpty() && records(declared).size() == branches.size()) {
      return RowCodec.field(name, Object[].class).inner(fields(path + ".", declared));
    }
    if (branches.size() != 1) {
      boolean scalars =
          branches.stream()
              .map(branch -> branch.getType().name())
              .allMatch(kind -> kind.matches("STRING|ENUM|INT|LONG|FLOAT|DOUBLE|BOOLEAN"));
      return RowCodec.field(name, scalars ? String.class : Void.class);
    }
    Schema type = branches.get(0);
    boolean isList = type.getType() == Schema.Type.ARRAY;
    if (isList || type.getType() == Schema.Type.MAP) {
      RowField element = field(path, name, isList ? type.getElementType() : type.getValueType());
      types.put(path, typeName(type) + " of " + types.get(path));
      return FileSchema.within(isList ? List.class : Map.class, element);
    }
    if (interval(type) != null) {
      return RowCodec.field(name, String.class).pattern("interval");
    }
    String logical = String.valueOf(type.getProp("logicalType"));
    if (logical.endsWith("decimal")) {
      return RowCodec.field(name, BigDecimal.class)
          .precision(number(type, "precision", -1))
          .scale(number(type, "scale", logical.equals("decimal") ? 0 : -1));
    }
    return RowCodec.field(name, classOf(type, logical))
        .precision(logical.endsWith("nanos") ? 9 : -1);
  }

  private static String typeName(Schema type) {
    String plain = type.getType().getName().replace("enum", "string");
    String logical = type.getProp("logicalType");
    if (logical == null || plain.matches("string|record|array|map")) {
      return plain;
    }
    return logical.equals("decimal")
        ? "decimal(" + type.getObjectProp("precision") + "," + type.getObjectProp("scale") + ")"
        : logical.replaceFirst("-(millis|micros|nanos)", "");
  }

  /** Null unless Spark has stored an interval as this number. */
  static @Nullable LongFunction<String> interval(Schema type) {
    return SparkTypes.interval(type.getProp(SparkTypes.KEY));
  }

  /** Null unless the column is one of an Iceberg table. */
  static @Nullable Integer fieldId(Schema.Field column) {
    Object id = column.getObjectProp("field-id");
    return id instanceof Integer ? (Integer) id : null;
  }

  /** Iceberg stores a map in this way if its keys are not text. */
  static boolean isListOfEntries(Schema type) {
    return type.getType() == Schema.Type.ARRAY
        && "map".equals(type.getProp("logicalType"))
        && type.getElementType().getType() == Schema.Type.RECORD
        && type.getElementType().getFields().size() == 2;
  }

  /** Whether a timestamp has a zone. Iceberg has a property of its own for that. */
  static boolean isInstant(Schema type) {
    return !type.getProp("logicalType").startsWith("local")
        && !Boolean.FALSE.equals(type.getObjectProp("adjust-to-utc"));
  }

  private static int number(Schema type, String property, int otherwise) {
    return type.getObjectProp(property) instanceof Number
        ? ((Number) type.getObjectProp(property)).intValue()
        : otherwise;
  }

  private static Class<?> classOf(Schema type, String logical) {
    switch (type.getType()) {
      case INT:
      case LONG:
        return wholeClass(type, logical);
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

  private static Class<?> wholeClass(Schema type, String logical) {
    switch (logical.replaceFirst("(?<=time-|timestamp-).*", "")) {
      case "date":
        return LocalDate.class;
      case "time-":
        return LocalTime.class;
      case "timestamp-":
      case "local-timestamp-":
        return isInstant(type) ? Instant.class : LocalDateTime.class;
      default:
        return type.getType() == Schema.Type.INT ? Integer.class : Long.class;
    }
  }
}
