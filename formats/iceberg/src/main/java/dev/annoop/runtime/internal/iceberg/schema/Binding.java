package dev.annoop.runtime.internal.iceberg.schema;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.read.FieldIds;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Finds a row's fields by name among a table's columns, and then by those columns' ids in its
 * files. So a file's own names never count, unless it has no ids.
 */
public final class Binding implements FieldIds {

  /** By the row, or one inside it, the column of each field. An optional field may have none. */
  private final IdentityHashMap<DataType, Types.@Nullable NestedField[]> columns =
      new IdentityHashMap<>();

  private final List<Integer> ids = new ArrayList<>();
  private final @Nullable NameMapping names;

  /** Refuses a row that the columns cannot fill. */
  public Binding(DataType row, Types.StructType table, @Nullable NameMapping names) throws Refusal {
    this.names = names;
    try {
      bind(row, table);
    } catch (IOException e) {
      throw new Refusal(String.valueOf(e.getMessage()), e);
    }
  }

  private void bind(DataType row, Types.StructType struct) throws IOException {
    Columns.resolver(row, struct).checked();
    Types.@Nullable NestedField[] matched = Columns.matching(row, struct);
    columns.put(row, matched);
    for (DataType.Field field : row.fields) {
      Types.NestedField column = matched[field.index];
      if (column != null) {
        ids.add(column.fieldId());
        bind(column.name(), field.type, column.type());
      }
    }
  }

  private void bind(String name, DataType field, Type column) throws IOException {
    Columns.checkSupported(name, column);
    if (!Columns.haveOneShape(field, column) && column.typeId() != Type.TypeID.UNKNOWN) {
      throw Refusal.of(
          "its column %s is of the type %s, but the field is of type %s.",
          name, column, field.javaClass.getSimpleName());
    }
    if (column.isStructType()) {
      bind(field, column.asStructType());
    } else if (column.isNestedType()) {
      bind(name, field.element(), Columns.elementOf(column).type());
    }
  }

  /** Null for an optional field that the table lacks. */
  public Types.@Nullable NestedField columnOf(DataType row, int field) {
    Types.@Nullable NestedField[] matched = columns.get(row);
    return matched == null ? null : matched[field];
  }

  @Override
  public int[] resolve(DataType row, List<String> stored, List<@Nullable Integer> storedIds)
      throws IOException {
    boolean numbered = stored.isEmpty() || storedIds.stream().anyMatch(Objects::nonNull);
    if (!numbered && names == null) {
      throw new FatalException(
          "it has no field ids, and its table has no "
              + TableProperties.DEFAULT_NAME_MAPPING
              + " to say which column is which.");
    }
    Map<Object, Integer> fields = new HashMap<>();
    for (DataType.Field field : row.fields) {
      Types.NestedField column = columnOf(row, field.index);
      if (column != null && numbered) {
        fields.put(column.fieldId(), field.index);
      } else if (column != null) {
        mappedNames(column).forEach(name -> fields.put(name, field.index));
      }
    }
    int[] found =
        (numbered ? storedIds : stored)
            .stream().mapToInt(key -> fields.getOrDefault(key, -1)).toArray();
    if (IntStream.of(found).filter(field -> field >= 0).distinct().count()
        < IntStream.of(found).filter(field -> field >= 0).count()) {
      throw new FatalException("two of its columns are one column of the table.");
    }
    return found;
  }

  private Set<String> mappedNames(Types.NestedField column) {
    MappedField mapped = requireNonNull(names).find(column.fieldId());
    return mapped == null ? Set.of() : mapped.names();
  }

  @Override
  public @Nullable Object defaultOf(DataType row, int field) {
    Types.NestedField column = columnOf(row, field);
    return column == null ? null : Values.forRow(column.type(), column.initialDefault());
  }

  /** The ids of the columns that the row reads, in the order of its fields. */
  public List<Integer> columnIds() {
    return ids;
  }
}
