package dev.annoop.runtime.internal.parquet.read;

import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.row.Kind;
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
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Maps a Parquet file's schema to the neutral one. */
public final class ParquetColumns {
  private final DeclaredTypes declared;

  /**
   * By its path, each column's type. A path leaves out the groups inside a list or a map, whose
   * names differ between writers.
   */
  private final Map<String, String> types = new LinkedHashMap<>();

  private ParquetColumns(DeclaredTypes declared) {
    this.declared = declared;
  }

  public static FileSchema in(StoredFile file) throws IOException {
    FileMetaData footer = new ParquetInput().open(file).getFileMetaData();
    try {
      ParquetColumns columns = new ParquetColumns(new DeclaredTypes(footer, false));
      List<RowField> fields = columns.of("", footer.getSchema());
      for (String name : PandasColumns.unreadableIn(footer).keySet()) {
        fields.removeIf(field -> field.name().equals(name));
        fields.add(RowCodec.field(name, Void.class));
      }
      return FileSchema.ofBinary(fields, columns.types);
    } catch (RuntimeException e) {
      throw ParquetInput.damaged(e);
    }
  }

  private static String typeName(PrimitiveType type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    boolean plain =
        logical == null || logical instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation;
    return String.valueOf(plain ? type.getPrimitiveTypeName() : logical)
        .replaceFirst("^(TIMESTAMP.*|INT96)", "TIMESTAMP")
        .replace("ENUM", "STRING");
  }

  private List<RowField> of(String prefix, GroupType group) {
    List<RowField> fields = new ArrayList<>();
    for (Type type : group.getFields()) {
      String path = prefix + type.getName();
      RowField field = value(path, type.getName(), type);
      fields.add(type.isRepetition(Type.Repetition.REPEATED) ? listOf(path, field) : field);
    }
    return fields;
  }

  private RowField value(String path, String name, Type type) {
    if (type.isPrimitive()) {
      types.put(path, typeName(type.asPrimitiveType()));
      return field(name, type.asPrimitiveType());
    }
    types.put(path, "nested");
    GroupType group = type.asGroupType();
    Kind kind = Nesting.kindOf(group);
    if (kind == Kind.LIST) {
      Type entry = group.getType(0);
      Type element = Nesting.isElement(entry, group) ? entry : entry.asGroupType().getType(0);
      return listOf(path, value(path, name, element));
    }
    if (kind == Kind.MAP) {
      GroupType entry = group.getType(0).asGroupType();
      if (!entry.getType(0).isPrimitive()) {
        return RowCodec.field(name, Void.class);
      }
      RowField value =
          entry.getFieldCount() > 1
              ? value(path, name, entry.getType(1))
              : RowCodec.field(name, String.class);
      types.put(
          path,
          "map of " + typeName(entry.getType(0).asPrimitiveType()) + " to " + types.get(path));
      return FileSchema.within(Map.class, value);
    }
    return kind == null
        ? RowCodec.field(name, Void.class)
        : RowCodec.field(name, Object[].class).inner(of(path + ".", group));
  }

  private RowField listOf(String path, RowField element) {
    types.put(path, "repeated " + types.get(path));
    return FileSchema.within(List.class, element);
  }

  private RowField field(String name, PrimitiveType type) {
    if (declared.interval(type) != null) {
      return RowCodec.field(name, String.class).pattern("interval");
    }
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    if (logical instanceof DecimalLogicalTypeAnnotation) {
      DecimalLogicalTypeAnnotation decimal = (DecimalLogicalTypeAnnotation) logical;
      return RowCodec.field(name, BigDecimal.class)
          .precision(decimal.getPrecision())
          .scale(decimal.getScale());
    }
    String meaning = logical == null ? type.getPrimitiveTypeName().name() : logical.toString();
    if (meaning.equals("INTEGER(64,false)")) {
      return RowCodec.field(name, BigDecimal.class).precision(20).scale(0);
    }
    return RowCodec.field(name, classOf(meaning)).precision(meaning.contains("NANOS") ? 9 : -1);
  }

  /**
   * The meaning is the library's name for a logical type, such as {@code TIMESTAMP(MICROS,true)},
   * or for a physical one.
   */
  private static Class<?> classOf(String meaning) {
    switch (meaning.replaceFirst("\\(.*", "")) {
      case "BOOLEAN":
        return Boolean.class;
      case "INT32":
        return Integer.class;
      case "INT64":
        return Long.class;
      case "INTEGER":
        return meaning.matches(".*(64.*|32,false.*)") ? Long.class : Integer.class;
      case "FLOAT":
      case "FLOAT16":
        return Float.class;
      case "DOUBLE":
        return Double.class;
      case "STRING":
      case "ENUM":
      case "JSON":
      case "UNKNOWN":
        return String.class;
      case "UUID":
        return UUID.class;
      case "DATE":
        return LocalDate.class;
      case "TIME":
        return LocalTime.class;
      case "TIMESTAMP":
        return meaning.endsWith("true)") ? Instant.class : LocalDateTime.class;
      case "INT96":
        return Instant.class;
      default:
        return byte[].class;
    }
  }
}
