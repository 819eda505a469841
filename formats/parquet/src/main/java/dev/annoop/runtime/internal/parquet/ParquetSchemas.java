package dev.annoop.runtime.internal.parquet;

import static java.util.stream.Collectors.toList;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.Numbers;
import dev.annoop.runtime.internal.row.Shape;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * The schema of a row, in the logical types that Spark, Hive and DuckDB all read. So enums and
 * UUIDs are text.
 */
final class ParquetSchemas {
  static final String LIST = "list";
  static final String ELEMENT = "element";
  static final String ENTRY = "key_value";
  static final String KEY = "key";
  static final String VALUE = "value";

  private ParquetSchemas() {}

  static MessageType of(Shape row) {
    return new MessageType(row.type.getSimpleName(), fields(row));
  }

  private static List<Type> fields(Shape row) {
    return row.columns.stream().map(column -> type(column.name, column.shape)).collect(toList());
  }

  private static Type type(String name, Shape shape) {
    switch (shape.kind) {
      case ROW:
        return new GroupType(Type.Repetition.OPTIONAL, name, fields(shape));
      case LIST:
        return Types.optionalGroup()
            .as(LogicalTypeAnnotation.listType())
            .addField(new GroupType(Type.Repetition.REPEATED, LIST, type(ELEMENT, shape.element())))
            .named(name);
      case MAP:
        Type key = Types.required(BINARY).as(LogicalTypeAnnotation.stringType()).named(KEY);
        return Types.optionalGroup()
            .as(LogicalTypeAnnotation.mapType())
            .addField(
                new GroupType(Type.Repetition.REPEATED, ENTRY, key, type(VALUE, shape.element())))
            .named(name);
      default:
        PrimitiveTypeName physical = physical(shape);
        return Types.primitive(
                physical, shape.nullable ? Type.Repetition.OPTIONAL : Type.Repetition.REQUIRED)
            .as(logical(shape))
            .length(physical == FIXED_LEN_BYTE_ARRAY ? decimalBytes(shape) : 0)
            .named(name);
    }
  }

  static PrimitiveTypeName physical(Shape shape) {
    switch (shape.kind) {
      case BOOLEAN:
        return PrimitiveTypeName.BOOLEAN;
      case BYTE:
      case SHORT:
      case INT:
      case DATE:
        return INT32;
      case LONG:
      case TIME:
      case DATE_TIME:
      case INSTANT:
        return INT64;
      case FLOAT:
        return PrimitiveTypeName.FLOAT;
      case DOUBLE:
        return PrimitiveTypeName.DOUBLE;
      case DECIMAL:
        return shape.isDecimalAsText() ? BINARY : FIXED_LEN_BYTE_ARRAY;
      default:
        return BINARY;
    }
  }

  /**
   * Hive reads decimals in no other form than the fewest bytes that hold the precision and a sign.
   */
  static int decimalBytes(Shape shape) {
    return (int) Math.ceil((Numbers.precision(shape) * Math.log(10) / Math.log(2) + 1) / Byte.SIZE);
  }

  private static @Nullable LogicalTypeAnnotation logical(Shape shape) {
    switch (shape.kind) {
      case BYTE:
        return LogicalTypeAnnotation.intType(Byte.SIZE, true);
      case SHORT:
        return LogicalTypeAnnotation.intType(Short.SIZE, true);
      case DECIMAL:
        return shape.isDecimalAsText()
            ? LogicalTypeAnnotation.stringType()
            : LogicalTypeAnnotation.decimalType(shape.scale, Numbers.precision(shape));
      case DATE:
        return LogicalTypeAnnotation.dateType();
      case TIME:
        return LogicalTypeAnnotation.timeType(false, unit(shape));
      case DATE_TIME:
      case INSTANT:
        return LogicalTypeAnnotation.timestampType(shape.kind == Kind.INSTANT, unit(shape));
      default:
        return physical(shape) == BINARY && shape.kind != Kind.BYTES
            ? LogicalTypeAnnotation.stringType()
            : null;
    }
  }

  private static LogicalTypeAnnotation.TimeUnit unit(Shape shape) {
    return shape.keepsNanos()
        ? LogicalTypeAnnotation.TimeUnit.NANOS
        : LogicalTypeAnnotation.TimeUnit.MICROS;
  }
}
