package dev.annoop.runtime.internal.iceberg.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.annoop.runtime.internal.iceberg.schema.Columns;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.format.TableColumn;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.sink.MergeRule;
import dev.annoop.runtime.internal.spi.sink.SinkRows;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/**
 * The fields by which rows are merged, and the form in which their values compare with the table's.
 */
final class MergeFields implements Serializable {
  private static final long serialVersionUID = 1L;

  final MergeRule rule;
  private final boolean emptyMayBeNull;

  /** The fields of the job's row that the table stores. */
  private final RowField[] stored;

  /** The table's columns of the key, and then those of {@code latest}. */
  final Schema compared;

  MergeFields(SinkRows rows, Schema table) throws IOException {
    rule = requireNonNull(rows.merge);
    emptyMayBeNull = rows.emptyMayBeNull;
    DataType kept = storedOf(rows.row, rule);
    stored = kept.fields.stream().map(field -> field.type.column).toArray(RowField[]::new);
    List<TableColumn> columns = Columns.storing(kept, table.asStruct());
    compared =
        new Schema(
            names().stream()
                .map(
                    name ->
                        table
                            .findField(columns.get(kept.field(name).orElseThrow().index).id)
                            .asOptional())
                .toList());
  }

  /** The row without its {@code deleteIf}, as an array. */
  static DataType storedOf(DataType row, MergeRule rule) {
    return DataType.ofFields(
        row.fields.stream()
            .filter(field -> !field.javaName().equals(rule.deleteIf))
            .map(field -> field.type.column)
            .toArray(RowField[]::new));
  }

  DataType storedRow() {
    return DataType.ofFields(stored);
  }

  /** The names of the fields that {@link #compared} has. */
  List<String> names() {
    return Stream.concat(rule.key.stream(), rule.latest.stream()).toList();
  }

  /** Whether this part of the key is a UUID in a text column, where it may be in upper case. */
  boolean isUuidText(int place) {
    return compared.columns().get(place).type().typeId() == Type.TypeID.STRING
        && storedRow().field(rule.key.get(place)).orElseThrow().type.kind == Kind.UUID;
  }

  /** Rows of those columns. A file may lack one that this run adds. */
  DataType comparedRow() {
    return DataType.ofFields(
        Columns.fieldsOf(compared.asStruct()).stream()
            .map(column -> column.optional(true))
            .toArray(RowField[]::new));
  }

  /**
   * A stored row with no {@code latest} is the oldest. One that lacks only the first fields of it
   * has no place.
   */
  void checkOrdered(DataType columns, Object stored) throws FatalException {
    for (int i = 1; i < rule.latest.size(); i++) {
      int place = rule.key.size() + i;
      if (columns.get(stored, columns.fields.get(place - 1)) == null
          && columns.get(stored, columns.fields.get(place)) != null) {
        throw FatalException.of(
            "A stored key has %s but no %s, so nothing says whether the run's row is later. Put a"
                + " new field of latest last.",
            rule.latest.get(i), rule.latest.get(i - 1));
      }
    }
  }

  /** A deleted key has only the columns that were compared when it was deleted. */
  void checkDeleted(DataType columns, Object deleted) throws FatalException {
    for (int i = 0; i <= rule.key.size(); i++) {
      if (columns.get(deleted, columns.fields.get(i)) == null) {
        throw FatalException.of(
            "The table's deleted keys have no %s, so they could come back. After this change of"
                + " @MergeBy, rebuild the table with --overwrite=all.",
            names().get(i));
      }
    }
  }

  /** Whether deleted keys must be remembered, since a late row could bring them back. */
  boolean remembersDeleted() {
    return !rule.deleteIf.isEmpty() && !rule.latest.isEmpty();
  }

  /** Turns rows of the job into rows of the compared columns. */
  final class Extractor {
    private final DataType row;
    private final List<DataType.Field> fields;
    final DataType columns = comparedRow();

    Extractor(DataType row) {
      this.row = row;
      fields = names().stream().map(name -> row.field(name).orElseThrow()).toList();
    }

    Object[] of(Object value) throws IOException {
      Object[] values = new Object[fields.size()];
      for (int i = 0; i < values.length; i++) {
        DataType.Field field = fields.get(i);
        DataType column = columns.fields.get(i).type;
        Object own = row.get(value, field);
        if (own == null) {
          throw FatalException.of(
              "@MergeBy cannot merge a row whose %s is null%s.",
              field.javaName(), i < rule.key.size() ? "" : ", with " + describeKey(value));
        }
        if (emptyMayBeNull && i < rule.key.size() && own.equals("")) {
          throw FatalException.of(
              "@MergeBy cannot merge a row whose %s is empty, since the input may mean null. If it"
                  + " is a key like any other, state Dialect.RFC4180 and write it in quotes.",
              field.javaName());
        }
        values[i] =
            requireNonNull(
                column.kind == Kind.STRING ? field.type.text(own) : Converter.convert(column, own));
      }
      return values;
    }

    String describeKey(Object value) {
      return fields.stream()
          .limit(rule.key.size())
          .map(
              field ->
                  field.javaName()
                      + " = "
                      + Escapes.show(field.type.text(requireNonNull(row.get(value, field)))))
          .collect(joining(", "));
    }
  }
}
