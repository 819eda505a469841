package dev.annoop.runtime.internal.iceberg.schema;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table's columns take a row: adds, renames and widens them, and refuses any other clash.
 */
public final class Evolution {

  private final int formatVersion;
  private final Schema schema;
  private final List<Consumer<UpdateSchema>> changes = new ArrayList<>();

  private int lastId;

  /** Whether each row takes the place of one in the table, and so must have all of its columns. */
  private boolean merges;

  private Evolution(int formatVersion, Schema schema) {
    this.formatVersion = formatVersion;
    this.schema = schema;
  }

  /** The columns of a new table. All are optional, so that the row's fields may come and go. */
  public static Schema schemaFor(DataType row, int formatVersion) throws Refusal {
    return new Schema(
        new Evolution(formatVersion, new Schema()).typeOf(row, "").asStructType().fields());
  }

  /** Stages the changes, if any are needed. */
  public static void stage(DataType row, boolean merges, Transaction transaction, int formatVersion)
      throws IOException {
    Evolution evolution = new Evolution(formatVersion, transaction.table().schema());
    evolution.merges = merges;
    Columns.checkNotRenamed(
        row, evolution.schema.asStruct(), transaction.table().schemas().values());
    evolution.fit(row, evolution.schema.asStruct(), null);
    if (!evolution.changes.isEmpty()) {
      UpdateSchema update = transaction.updateSchema();
      evolution.changes.forEach(change -> change.accept(update));
      update.commit();
    }
  }

  private void fit(DataType row, Types.StructType struct, @Nullable String parent)
      throws IOException {
    Types.@Nullable NestedField[] columns = Columns.matching(row, struct);
    for (DataType.Field field : row.fields) {
      Types.NestedField column = columns[field.index];
      if (column == null) {

        Type type = typeOf(field.type, field.name);
        changes.add(update -> update.addColumn(parent, field.name, type));
        continue;
      }
      fit(field.type, column);
      if (!RowRules.matchKey(column.name()).equals(RowRules.matchKey(field.name))) {
        changes.add(update -> update.renameColumn(nameOf(column), field.name));
      }
    }
    Set<Types.@Nullable NestedField> taken = new HashSet<>(Arrays.asList(columns));
    for (Types.NestedField column : struct.fields()) {
      if (merges && !taken.contains(column)) {
        throw Refusal.of(
            "the row has no field for its column %s, which a merge would empty. Add one, or give a"
                + " renamed field @Column(aliases = ...).",
            nameOf(column));
      }
      if (!taken.contains(column)
          && (column.isRequired()
              || column.initialDefault() != null
              || column.writeDefault() != null)) {
        throw Refusal.of(
            "its column %s %s, and the row has no such field. Add one.",
            nameOf(column), column.isRequired() ? "is required" : "has a default");
      }
    }
  }

  private String nameOf(Types.NestedField column) {
    return schema.findColumnName(column.fieldId());
  }

  private void fit(DataType field, Types.NestedField column) throws IOException {
    Type has = column.type();
    String name = nameOf(column);
    Columns.checkSupported(name, has);
    if (!Columns.haveOneShape(field, has)) {
      throw clash(field, column);
    }
    if (has.isStructType()) {
      fit(field, has.asStructType(), name);
    } else if (has.isNestedType()) {
      fit(field.element(), Columns.elementOf(has));
    } else if (!takes(has.asPrimitiveType(), field, name)) {
      Type.PrimitiveType wider = typeOf(field, name).asPrimitiveType();
      if (!TypeUtil.isPromotionAllowed(has, wider)) {
        throw clash(field, column);
      }
      changes.add(update -> update.updateColumn(name, wider));
    }
  }

  private boolean takes(Type.PrimitiveType column, DataType field, String name) throws Refusal {
    return switch (column.typeId()) {
      case UUID -> field.kind == Kind.UUID || field.kind == Kind.STRING;
      case FIXED -> field.kind == Kind.BYTES;
      case TIMESTAMP_NANO -> field.javaClass == Columns.classOf(column);
      // A field that states no precision has the column's.
      case DECIMAL ->
          field.kind == Kind.DECIMAL
              && field.column.scale() == ((Types.DecimalType) column).scale()
              && field.column.precision() <= ((Types.DecimalType) column).precision();
      default -> TypeUtil.isPromotionAllowed(typeOf(field, name), column);
    };
  }

  private Refusal clash(DataType field, Types.NestedField column) throws Refusal {
    return Refusal.of(
        "its column %s is of the type %s, which Iceberg cannot change to the field's %s. Change the"
            + " field's type, or its name.",
        nameOf(column),
        column.type(),
        typeOf(field, nameOf(column)).toString().replaceAll("\\d+: |optional ", ""));
  }

  /**
   * Enums and UUIDs are text, as in a folder. Spark can miss rows when it filters a column of
   * UUIDs.
   */
  private Type typeOf(DataType type, String name) throws Refusal {
    if (type.keepsNanos()
        && type.kind != Kind.DECIMAL
        && !type.kind.isNested()
        && (formatVersion < 3 || type.kind == Kind.TIME)) {
      throw Refusal.of(
          "the field %s has nanoseconds, and the table can hold only microseconds. Remove its"
              + " precision.",
          name);
    }
    return switch (type.kind) {
      case BOOLEAN -> Types.BooleanType.get();
      case BYTE, SHORT, INT -> Types.IntegerType.get();
      case LONG -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case CHAR, STRING, ENUM, UUID -> Types.StringType.get();
      case BYTES -> Types.BinaryType.get();
      case DECIMAL -> Types.DecimalType.of(type.precision(), type.column.scale());
      case DATE -> Types.DateType.get();
      case TIME -> Types.TimeType.get();
      case DATE_TIME ->
          type.keepsNanos()
              ? Types.TimestampNanoType.withoutZone()
              : Types.TimestampType.withoutZone();
      case INSTANT ->
          type.keepsNanos() ? Types.TimestampNanoType.withZone() : Types.TimestampType.withZone();
      case LIST -> Types.ListType.ofOptional(++lastId, typeOf(type.element(), name));
      case MAP -> {
        int keyId = ++lastId;
        yield Types.MapType.ofOptional(
            keyId, ++lastId, Types.StringType.get(), typeOf(type.element(), name));
      }
      case ROW -> {
        List<Types.NestedField> columns = new ArrayList<>();
        for (DataType.Field field : type.fields) {
          columns.add(
              Types.NestedField.optional(++lastId, field.name, typeOf(field.type, field.name)));
        }
        yield Types.StructType.of(columns);
      }
    };
  }
}
