package dev.annoop.runtime.internal.parquet;

import static java.util.stream.Collectors.toList;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Parquet's types for a row's scalar fields, and the fields that would read a group's columns. */
final class ParquetColumns {
  private final DeclaredTypes declared;

  ParquetColumns(DeclaredTypes declared) {
    this.declared = declared;
  }

  /**
   * The logical types are those that Spark, Hive and DuckDB all read, so enums and UUIDs are text.
   */
  static PrimitiveType scalar(String name, DataType type) {
    BiFunction<PrimitiveTypeName, @Nullable LogicalTypeAnnotation, PrimitiveType> stored =
        (physical, logical) ->
            Types.primitive(
                    physical, type.nullable ? Type.Repetition.OPTIONAL : Type.Repetition.REQUIRED)
                .as(logical)
                .length(physical == FIXED_LEN_BYTE_ARRAY ? decimalBytes(type) : 0)
                .named(name);
    LogicalTypeAnnotation.TimeUnit unit =
        type.keepsNanos()
            ? LogicalTypeAnnotation.TimeUnit.NANOS
            : LogicalTypeAnnotation.TimeUnit.MICROS;
    switch (type.isDecimalAsText() ? Kind.STRING : type.kind) {
      case BOOLEAN:
        return stored.apply(PrimitiveTypeName.BOOLEAN, null);
      case BYTE:
        return stored.apply(INT32, LogicalTypeAnnotation.intType(Byte.SIZE, true));
      case SHORT:
        return stored.apply(INT32, LogicalTypeAnnotation.intType(Short.SIZE, true));
      case INT:
        return stored.apply(INT32, null);
      case LONG:
        return stored.apply(INT64, null);
      case FLOAT:
        return stored.apply(PrimitiveTypeName.FLOAT, null);
      case DOUBLE:
        return stored.apply(PrimitiveTypeName.DOUBLE, null);
      case BYTES:
        return stored.apply(BINARY, null);
      case DECIMAL:
        return stored.apply(
            FIXED_LEN_BYTE_ARRAY,
            LogicalTypeAnnotation.decimalType(type.column.scale(), type.precision()));
      case DATE:
        return stored.apply(INT32, LogicalTypeAnnotation.dateType());
      case TIME:
        return stored.apply(INT64, LogicalTypeAnnotation.timeType(false, unit));
      case DATE_TIME:
      case INSTANT:
        return stored.apply(
            INT64, LogicalTypeAnnotation.timestampType(type.kind == Kind.INSTANT, unit));
      default:
        return stored.apply(BINARY, LogicalTypeAnnotation.stringType());
    }
  }

  /**
   * Hive reads decimals in no other form than the fewest bytes that hold the precision and a sign.
   */
  private static int decimalBytes(DataType type) {
    return (int) Math.ceil((type.precision() * Math.log(10) / Math.log(2) + 1) / Byte.SIZE);
  }

  List<RowField> of(GroupType group) {
    return group.getFields().stream()
        .map(
            type ->
                type.isRepetition(Type.Repetition.REPEATED)
                    ? FileFormat.within(List.class, value(type.getName(), type))
                    : value(type.getName(), type))
        .collect(toList());
  }

  private RowField value(String name, Type type) {
    if (type.isPrimitive()) {
      return field(name, type.asPrimitiveType());
    }
    GroupType group = type.asGroupType();
    Kind kind = Projection.kindOf(group);
    if (kind == Kind.LIST) {
      Type entry = group.getType(0);
      return FileFormat.within(
          List.class,
          value(name, Projection.isElement(entry, group) ? entry : entry.asGroupType().getType(0)));
    }
    if (kind == Kind.MAP) {
      GroupType entry = group.getType(0).asGroupType();
      return !entry.getType(0).isPrimitive()
          ? RowCodec.field(name, Void.class)
          : FileFormat.within(
              Map.class,
              entry.getFieldCount() > 1
                  ? value(name, entry.getType(1))
                  : RowCodec.field(name, String.class));
    }
    return kind == null
        ? RowCodec.field(name, Void.class)
        : RowCodec.field(name, Object[].class).inner(of(group));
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
    return meaning.equals("INTEGER(64,false)")
        ? RowCodec.field(name, BigDecimal.class).precision(20).scale(0)
        : RowCodec.field(name, classOf(meaning)).precision(meaning.contains("NANOS") ? 9 : -1);
  }

  /**
   * Takes the library's name for a logical type, such as {@code TIMESTAMP(MICROS,true)}, or for a
   * physical one.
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
