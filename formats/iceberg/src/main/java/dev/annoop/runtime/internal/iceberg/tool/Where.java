package dev.annoop.runtime.internal.iceberg.tool;

import dev.annoop.runtime.internal.iceberg.schema.Binding;
import dev.annoop.runtime.internal.iceberg.schema.Columns;
import dev.annoop.runtime.internal.iceberg.schema.Filters;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.read.Condition;
import dev.annoop.runtime.internal.spi.read.RowFilter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/** A tool's {@code --where}, on a table's own columns. */
final class Where implements Serializable {
  private static final long serialVersionUID = 1L;

  final ArrayList<String> conditions;

  /** Those that the conditions name. */
  private final RowField[] columns;

  Where(List<String> conditions, Schema schema) throws IOException {
    this.conditions = new ArrayList<>(conditions);
    List<RowField> fields = Columns.fieldsOf(schema.asStruct());
    DataType all =
        DataType.ofFields(
            fields.stream()
                .map(
                    column ->
                        column.classes.contains(Void.class) || !column.inner().isEmpty()
                            ? RowCodec.field(column.name(), List.class, String.class)
                            : column)
                .toArray(RowField[]::new));
    for (String condition : conditions) {
      if (!Condition.appliesTo(condition, all)) {
        throw Refusal.of("it has no column for --where %s.", Escapes.show(condition));
      }
    }

    columns =
        new RowFilter(conditions, all)
            .conditions().stream()
                .map(Condition::field)
                .distinct()
                .map(fields::get)
                .toArray(RowField[]::new);
    if (Stream.of(columns).anyMatch(column -> column.classes.contains(Void.class))) {
      throw new Refusal("--where names a column of a type that Annoop does not know.");
    }
  }

  /** An unset variable, SQL's null, a list or a pattern would be taken for one plain value. */
  void checkForSlips() throws Refusal {
    List<Condition> parsed = new RowFilter(conditions, row()).conditions();
    for (int i = 0; i < parsed.size(); i++) {
      String comparison = parsed.get(i).comparison();
      String text = parsed.get(i).operand();
      if (!parsed.get(i).values().isEmpty()
          && !comparison.equals("=")
          && (text.matches("(?i)(null)?")
              || (comparison.equals("!=") && text.matches("(?s).*[,|*%].*|\\(.*\\)|.*;")))) {
        throw Refusal.of(
            "--where %s compares with the text %s, which looks like a slip. Give it one plain"
                + " value, and repeat --where for more. For rows that have a value, write is not"
                + " null.",
            Escapes.show(conditions.get(i)), Escapes.show(text));
      }
    }
  }

  List<String> names() {
    return Stream.of(columns).map(RowField::name).toList();
  }

  DataType row() {
    return DataType.ofFields(columns);
  }

  /** It holds for each row that matches, and perhaps for others. */
  Expression mayMatch(Schema schema) throws Refusal {
    DataType row = row();
    return Filters.of(
        new RowFilter(conditions, row), row, new Binding(row, schema.asStruct(), null));
  }

  /** It holds only for rows that match, but perhaps not for all. */
  Expression surelyMatches(Schema schema) throws Refusal {
    DataType row = row();
    return Filters.strict(
        new RowFilter(conditions, row), row, new Binding(row, schema.asStruct(), null));
  }
}
