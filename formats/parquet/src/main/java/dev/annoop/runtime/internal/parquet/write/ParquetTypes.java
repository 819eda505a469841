package dev.annoop.runtime.internal.parquet.write;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.annoop.runtime.internal.spi.format.TableColumn;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.util.function.BiFunction;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** The type in which a column of scalars is stored. */
final class ParquetTypes {

  private static final int UUID_BYTES = 16;

  private ParquetTypes() {}

  /**
   * The logical types are those that Spark, Hive and DuckDB all read, so enums and UUIDs are text.
   */
  static PrimitiveType of(String name, DataType type) {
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

  /** As Iceberg's specification has it. */
  static PrimitiveType of(TableColumn column, DataType type) {
    PrimitiveType usual = of(column.field.name(), type);
    PrimitiveTypeName physical = usual.getPrimitiveTypeName();
    LogicalTypeAnnotation logical = usual.getLogicalTypeAnnotation();
    int length = usual.getTypeLength();
    if (type.kind == Kind.UUID || column.length > 0) {
      physical = FIXED_LEN_BYTE_ARRAY;
      logical = type.kind == Kind.UUID ? LogicalTypeAnnotation.uuidType() : null;
      length = type.kind == Kind.UUID ? UUID_BYTES : column.length;
    } else if (type.kind == Kind.DECIMAL && type.precision() <= 18) {
      physical = type.precision() <= 9 ? INT32 : INT64;
      length = 0;
    }
    return Types.primitive(
            physical, column.required ? Type.Repetition.REQUIRED : Type.Repetition.OPTIONAL)
        .as(logical)
        .length(length)
        .id(column.id)
        .named(usual.getName());
  }

  /**
   * Hive reads decimals in no other form than the fewest bytes that hold the precision and a sign.
   */
  private static int decimalBytes(DataType type) {
    return (int) Math.ceil((type.precision() * Math.log(10) / Math.log(2) + 1) / Byte.SIZE);
  }
}
