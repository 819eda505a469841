package dev.annoop.runtime.internal.iceberg.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.internal.spi.format.TableColumn;
import dev.annoop.runtime.internal.spi.read.ColumnResolver;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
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
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Iceberg's types as the fields that hold all of their values. */
public final class Columns {

  private Columns() {}

  /** A column that no field can take gets the class {@code Void}. */
  public static List<RowField> fieldsOf(Types.StructType struct) {
    return struct.fields().stream()
        .map(column -> fieldOf(column.name(), column.type()))
        .collect(toList());
  }

  /** Rows as arrays. It refuses a column that no field can take. */
  public static DataType rowOf(Types.StructType struct) throws Refusal {
    for (Types.NestedField column : TypeUtil.indexById(struct).values()) {
      checkSupported(column.name(), column.type());
    }
    return DataType.ofFields(fieldsOf(struct).toArray(RowField[]::new));
  }

  /** Looks at this type, and not at those within it. */
  static void checkSupported(String name, Type type) throws Refusal {
    if (!isSupported(type)) {
      throw Refusal.of("its column %s is of the type %s, which Annoop does not know.", name, type);
    }
  }

  /** A map's keys are text to a row, so they must have a text that reads back. */
  private static boolean isSupported(Type type) {
    if (type.isMapType()) {
      Type key = type.asMapType().keyType();
      return key.isPrimitiveType() && !List.of(byte[].class, Void.class).contains(classOf(key));
    }
    return type.isNestedType()
        ? !type.asNestedType().fields().isEmpty()
        : classOf(type) != Void.class;
  }

  static RowField fieldOf(String name, Type type) {
    if (!isSupported(type)) {
      return RowCodec.field(name, Void.class);
    }
    return switch (type.typeId()) {
      case STRUCT -> RowCodec.field(name, Object[].class).inner(fieldsOf(type.asStructType()));
      case LIST -> FileSchema.within(List.class, fieldOf(name, type.asListType().elementType()));
      case MAP -> FileSchema.within(Map.class, fieldOf(name, type.asMapType().valueType()));
      case DECIMAL ->
          RowCodec.field(name, BigDecimal.class)
              .precision(((Types.DecimalType) type).precision())
              .scale(((Types.DecimalType) type).scale());
      case TIMESTAMP_NANO -> RowCodec.field(name, classOf(type)).precision(9);
      default -> RowCodec.field(name, classOf(type));
    };
  }

  /** The type of a field that holds a scalar column's values as they are. */
  static DataType scalarOf(Type type) {
    return DataType.ofFields(fieldOf("value", type)).fields.get(0).type;
  }

  static Class<?> classOf(Type scalar) {
    return switch (scalar.typeId()) {
      case BOOLEAN -> Boolean.class;
      case INTEGER -> Integer.class;
      case LONG -> Long.class;
      case FLOAT -> Float.class;
      case DOUBLE -> Double.class;
      case DECIMAL -> BigDecimal.class;
      case DATE -> LocalDate.class;
      case TIME -> LocalTime.class;
      case TIMESTAMP ->
          ((Types.TimestampType) scalar).shouldAdjustToUTC() ? Instant.class : LocalDateTime.class;
      case TIMESTAMP_NANO ->
          ((Types.TimestampNanoType) scalar).shouldAdjustToUTC()
              ? Instant.class
              : LocalDateTime.class;
      // A column of the type unknown holds only nulls, and is in no file.
      case STRING, UNKNOWN -> String.class;
      case UUID -> UUID.class;
      case FIXED, BINARY -> byte[].class;
      default -> Void.class;
    };
  }

  /** For each of a row's fields, the column that it matches by name, or null. */
  static Types.@Nullable NestedField[] matching(DataType row, Types.StructType struct)
      throws IOException {
    int[] fields = resolver(row, struct).unambiguous().fields;
    Types.@Nullable NestedField[] columns = new Types.NestedField[row.fields.size()];
    for (int i = 0; i < fields.length; i++) {
      if (fields[i] >= 0) {
        columns[fields[i]] = struct.fields().get(i);
      }
    }
    for (int i = 0; i < fields.length; i++) {
      String name = struct.fields().get(i).name();
      int field = fields[i] < 0 ? ColumnResolver.fieldFor(row, name) : -1;
      Types.NestedField taken = field < 0 ? null : columns[field];
      if (taken != null && !RowRules.matchKey(taken.name()).equals(RowRules.matchKey(name))) {
        throw Refusal.of(
            "it has both %s and %s, which the field's aliases call one column. Bring their values"
                + " together with a job, or remove the alias.",
            taken.name(), name);
      }
    }
    return columns;
  }

  static ColumnResolver resolver(DataType row, Types.StructType struct) {
    return new ColumnResolver(
        new RowBuilder(row), struct.fields().stream().map(Types.NestedField::name).toList());
  }

  /** Whether both are rows, both lists, both maps or both scalars. */
  static boolean haveOneShape(DataType field, Type column) {
    return column.isStructType() == (field.kind == Kind.ROW)
        && column.isListType() == (field.kind == Kind.LIST)
        && column.isMapType() == (field.kind == Kind.MAP);
  }

  /** The column of a list's elements or of a map's values. */
  static Types.NestedField elementOf(Type collection) {
    List<Types.NestedField> parts = collection.asNestedType().fields();
    return parts.get(parts.size() - 1);
  }

  /**
   * The column of each of a row's fields, in a table that {@link Evolution} has made to take it.
   */
  public static List<TableColumn> storing(DataType row, Types.StructType struct)
      throws IOException {
    Types.@Nullable NestedField[] matched = matching(row, struct);
    List<TableColumn> columns = new ArrayList<>();
    for (DataType.Field field : row.fields) {
      columns.add(storing(field.type, requireNonNull(matched[field.index])));
    }
    return columns;
  }

  private static TableColumn storing(DataType field, Types.NestedField column) throws IOException {
    Type type = column.type();
    List<TableColumn> parts = new ArrayList<>();
    if (type.isStructType()) {
      parts = storing(field, type.asStructType());
    } else if (type.isNestedType()) {
      for (Types.NestedField part : type.asNestedType().fields()) {
        parts.add(storing(field.element(), part));
      }
    }
    return new TableColumn(
        column.fieldId(),
        column.isRequired(),
        fieldOf(column.name(), type),
        type instanceof Types.FixedType fixed ? fixed.length() : 0,
        parts);
  }

  /**
   * Refuses a row from before a rename, which would read nulls, or write to a second column.
   *
   * @param earlier the table's schemas
   */
  public static void checkNotRenamed(
      DataType row, Types.StructType struct, Collection<Schema> earlier) throws IOException {
    List<Types.@Nullable NestedField> taken = Arrays.asList(matching(row, struct));
    for (DataType.Field field : row.fields) {
      Types.NestedField own = taken.get(field.index);
      if (own != null) {
        checkInnerRows(field.type, own.type(), earlier);
        continue;
      }
      for (Types.NestedField column : struct.fields()) {
        if (!taken.contains(column)
            && earlier.stream()
                .map(old -> old.findField(column.fieldId()))
                .anyMatch(
                    old ->
                        old != null
                            && RowRules.matchKey(old.name())
                                .equals(RowRules.matchKey(field.name)))) {
          throw Refusal.of(
              "its column %s has been renamed to %s. Rename the field too.",
              field.name, column.name());
        }
      }
    }
  }

  private static void checkInnerRows(DataType field, Type column, Collection<Schema> earlier)
      throws IOException {
    if (column.isStructType() && haveOneShape(field, column)) {
      checkNotRenamed(field, column.asStructType(), earlier);
    } else if (column.isNestedType() && haveOneShape(field, column)) {
      checkInnerRows(field.element(), elementOf(column).type(), earlier);
    }
  }
}
