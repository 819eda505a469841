package dev.annoop.runtime.internal.orc;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.internal.spi.format.SparkTypes;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** The fields that would read a file's columns. */
final class OrcColumns {

  private OrcColumns() {}

  /** A type and all those within it, in the order of their ids. */
  static List<TypeDescription> allIn(TypeDescription schema) {
    return IntStream.rangeClosed(0, schema.getMaximumId())
        .mapToObj(schema::findSubtype)
        .collect(toList());
  }

  static TypeDescription checkRows(TypeDescription schema) throws IOException {
    if (schema.getCategory() != TypeDescription.Category.STRUCT) {
      throw new IOException("it holds values of the type " + schema + ", not rows");
    }
    return schema;
  }

  static FileSchema in(StoredFile file) throws IOException {
    Map<String, String> types = new LinkedHashMap<>();
    return FileSchema.ofBinary(
        fields("", checkRows(OrcFiles.open(file).getSchema()), types), types);
  }

  private static List<RowField> fields(
      String prefix, TypeDescription struct, Map<String, String> types) {
    List<RowField> fields = new ArrayList<>();
    for (String name : struct.getFieldNames()) {
      fields.add(field(prefix + name, name, struct.getChildren().get(fields.size()), types));
    }
    return fields;
  }

  /** Also notes the name of the column's type under its path. */
  private static RowField field(
      String path, String name, TypeDescription type, Map<String, String> types) {
    List<TypeDescription> parts = type.getChildren();
    types.put(path, typeName(type));
    switch (type.getCategory()) {
      case STRUCT:
        return RowCodec.field(name, Object[].class).inner(fields(path + ".", type, types));
      case LIST:
        RowField element = field(path, name, parts.get(0), types);
        types.put(path, "array<" + types.get(path) + ">");
        return FileSchema.within(List.class, element);
      case MAP:
        RowField value = field(path, name, parts.get(1), types);
        types.put(path, "map<" + typeName(parts.get(0)) + "," + types.get(path) + ">");
        return parts.get(0).getCategory().isPrimitive()
            ? FileSchema.within(Map.class, value)
            : RowCodec.field(name, Void.class);
      case UNION:
        return RowCodec.field(
            name,
            parts.stream()
                    .allMatch(
                        part -> part.getCategory().isPrimitive() && classOf(part) != byte[].class)
                ? String.class
                : Void.class);
      case DECIMAL:
        return RowCodec.field(name, BigDecimal.class)
            .precision(type.getPrecision())
            .scale(type.getScale());
      default:
        return RowCodec.field(name, classOf(type)).pattern(counted(type));
    }
  }

  private static String typeName(TypeDescription type) {
    switch (type.getCategory()) {
      case STRUCT:
        return "struct";
      case CHAR:
      case VARCHAR:
        return "string";
      case INT:
      case LONG:
        return classOf(type).getSuperclass() == Number.class
            ? type.toString()
            : type.getAttributeValue(SparkTypes.KEY);
      default:
        return InstantType.isMarked(type) ? "timestamp of instants" : type.toString();
    }
  }

  /** What Spark counts in a column that ORC calls a plain number, or else empty. */
  private static String counted(TypeDescription type) {
    if (interval(type) != null) {
      return "interval";
    }
    return "timestamp_ntz".equals(type.getAttributeValue(SparkTypes.KEY)) ? "epoch-micros" : "";
  }

  /** Null unless Spark has stored an interval as this number. */
  static @Nullable LongFunction<String> interval(TypeDescription type) {
    return SparkTypes.interval(type.getAttributeValue(SparkTypes.KEY));
  }

  /** Iceberg counts a time of day in microseconds. */
  static boolean isIcebergsTime(TypeDescription type) {
    return "TIME".equals(type.getAttributeValue("iceberg.long-type"));
  }

  /** Null unless the column is one of an Iceberg table. */
  static @Nullable Integer fieldId(TypeDescription type) {
    String id = type.getAttributeValue("iceberg.id");
    return id == null ? null : Integer.valueOf(id);
  }

  /** The class that means the same as a scalar type. */
  static Class<?> classOf(TypeDescription type) {
    if (interval(type) != null) {
      return String.class;
    }
    String sparks = String.valueOf(type.getAttributeValue(SparkTypes.KEY));
    switch (type.getCategory()) {
      case BOOLEAN:
        return Boolean.class;
      case BYTE:
      case SHORT:
      case INT:
        return Integer.class;
      case LONG:
        if (sparks.equals("timestamp_ntz")) {
          return LocalDateTime.class;
        }
        return sparks.startsWith("time(") || isIcebergsTime(type) ? LocalTime.class : Long.class;
      case FLOAT:
        return Float.class;
      case DOUBLE:
        return Double.class;
      case DECIMAL:
        return BigDecimal.class;
      case DATE:
        return LocalDate.class;
      case TIMESTAMP:
        return InstantType.isMarked(type) ? Instant.class : LocalDateTime.class;
      case TIMESTAMP_INSTANT:
        return Instant.class;
      case STRING:
      case CHAR:
      case VARCHAR:
        return String.class;
      default:
        return "UUID".equals(type.getAttributeValue("iceberg.binary-type"))
            ? UUID.class
            : byte[].class;
    }
  }
}
