package dev.annoop.runtime.internal.orc;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.format.DataType;
import dev.annoop.runtime.internal.format.FileFormat;
import dev.annoop.runtime.internal.format.Kind;
import dev.annoop.runtime.internal.format.StoredFile;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;

/** ORC's types for a row's fields, and the fields that would read a file's columns. */
final class OrcColumns {
  /** Spark says here what it means by a number. */
  private static final String SPARKS_TYPE = "spark.sql.catalyst.type";

  private OrcColumns() {}

  /** Enums, UUIDs and times of day are text, since ORC has no such types. */
  static TypeDescription of(DataType type) {
    switch (type.isDecimalAsText() ? Kind.STRING : type.kind) {
      case BOOLEAN:
        return TypeDescription.createBoolean();
      case BYTE:
        return TypeDescription.createByte();
      case SHORT:
        return TypeDescription.createShort();
      case INT:
        return TypeDescription.createInt();
      case LONG:
        return TypeDescription.createLong();
      case FLOAT:
        return TypeDescription.createFloat();
      case DOUBLE:
        return TypeDescription.createDouble();
      case BYTES:
        return TypeDescription.createBinary();
      case DECIMAL:
        return TypeDescription.createDecimal()
            .withScale(type.column.scale())
            .withPrecision(type.precision());
      case DATE:
        return TypeDescription.createDate();
      case DATE_TIME:
        return TypeDescription.createTimestamp();
      case INSTANT:
        return TypeDescription.createTimestampInstant();
      case LIST:
        return TypeDescription.createList(of(type.element()));
      case MAP:
        return TypeDescription.createMap(TypeDescription.createString(), of(type.element()));
      case ROW:
        TypeDescription struct = TypeDescription.createStruct();
        type.fields.forEach(field -> struct.addField(field.name, of(field.type)));
        return struct;
      default:
        return TypeDescription.createString();
    }
  }

  static Optional<String> clash(StoredFile file, DataType row) throws IOException {
    return FileFormat.clash(types(OrcFiles.open(file, true).getSchema()), types(of(row)));
  }

  /** It does not look into a struct, which may gain fields. */
  private static Map<String, String> types(TypeDescription struct) {
    Map<String, String> types = new LinkedHashMap<>();
    for (int i = 0;
        struct.getCategory() == TypeDescription.Category.STRUCT
            && i < struct.getFieldNames().size();
        i++) {
      types.put(
          struct.getFieldNames().get(i),
          struct
              .getChildren()
              .get(i)
              .toString()
              .replaceAll("(var)?char\\(\\d+\\)", "string")
              .replaceFirst("struct<.*", "struct"));
    }
    return types;
  }

  static List<RowField> in(StoredFile file) throws IOException {
    return field("", OrcFiles.open(file, true).getSchema()).inner();
  }

  private static RowField field(String name, TypeDescription type) {
    List<TypeDescription> parts = type.getChildren();
    switch (type.getCategory()) {
      case STRUCT:
        return RowCodec.field(name, Object[].class)
            .inner(
                IntStream.range(0, parts.size())
                    .mapToObj(i -> field(type.getFieldNames().get(i), parts.get(i)))
                    .collect(toList()));
      case LIST:
        return FileFormat.within(List.class, field(name, parts.get(0)));
      case MAP:
        return parts.get(0).getCategory().isPrimitive()
            ? FileFormat.within(Map.class, field(name, parts.get(1)))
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
        return RowCodec.field(name, classOf(type));
    }
  }

  /** The class that means the same as a scalar type. */
  static Class<?> classOf(TypeDescription type) {
    String sparks = String.valueOf(type.getAttributeValue(SPARKS_TYPE));
    switch (type.getCategory()) {
      case BOOLEAN:
        return Boolean.class;
      case BYTE:
      case SHORT:
      case INT:
        return Integer.class;
      case LONG:
        return sparks.equals("timestamp_ntz")
            ? LocalDateTime.class
            : sparks.startsWith("time(") ? LocalTime.class : Long.class;
      case FLOAT:
        return Float.class;
      case DOUBLE:
        return Double.class;
      case DECIMAL:
        return BigDecimal.class;
      case DATE:
        return LocalDate.class;
      case TIMESTAMP:
        return LocalDateTime.class;
      case TIMESTAMP_INSTANT:
        return Instant.class;
      case STRING:
      case CHAR:
      case VARCHAR:
        return String.class;
      default:
        return byte[].class;
    }
  }
}
