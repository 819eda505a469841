package dev.annoop.runtime.internal.iceberg.merge;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.annoop.runtime.internal.iceberg.read.LiveFiles;
import dev.annoop.runtime.internal.iceberg.schema.Columns;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.TableColumn;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.sink.MergeRule;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/**
 * The columns by which a table was last merged: those of the key, and the first of {@code latest}.
 * Its rows need not have values in any other, so a job that goes by another could not match or
 * order them.
 */
public final class StoredRule {
  /**
   * The ids of the key's columns with commas between, a semicolon, and the id of the other if there
   * is one.
   */
  private static final String PROPERTY = "annoop.merged-by";

  /** The job's fields, by the ids of their columns. */
  private final Map<Integer, String> key;

  private final Map<Integer, String> latest;

  /** Takes the schema that the table has once it holds the row. */
  public StoredRule(MergeRule rule, DataType row, Schema schema) throws IOException {
    List<TableColumn> columns = Columns.storing(row, schema.asStruct());
    Function<String, Integer> id = field -> columns.get(row.field(field).orElseThrow().index).id;
    key = new TreeMap<>(rule.key.stream().collect(toMap(id, field -> field)));
    latest = rule.latest.stream().limit(1).collect(toMap(id, field -> field));
  }

  /**
   * Refuses a table whose rows lack a value that they have not been merged by so far. Rows that
   * have had no {@code latest} are the oldest, so they need none.
   */
  public void check(Table table) throws IOException {
    String stored = table.properties().get(PROPERTY);
    Map<Integer, String> needed = new TreeMap<>(key);
    if (stored != null && !stored.endsWith(";")) {
      needed.putAll(latest);
    }
    for (Map.Entry<Integer, String> field : needed.entrySet()) {
      String column = table.schema().findColumnName(field.getKey());
      boolean isNew =
          stored != null && !List.of(stored.split("[,;]", -1)).contains(field.getKey().toString());
      if (column == null || (isNew && mayBeNull(column, table))) {
        throw Refusal.of(
            "some of its rows have no %s, so @MergeBy cannot go by that. Fill that column and run"
                + " the tool compact, or rebuild it with --overwrite=all.",
            field.getValue());
      }
    }
  }

  private static boolean mayBeNull(String column, Table table) throws IOException {
    try (CloseableIterable<FileScanTask> files =
        LiveFiles.of(table, Expressions.isNull(column), List.of())) {
      return files.iterator().hasNext();
    }
  }

  public void save(Transaction transaction) {
    String ids =
        Stream.of(key, latest)
            .map(fields -> fields.keySet().stream().map(String::valueOf).collect(joining(",")))
            .collect(joining(";"));
    if (!ids.equals(transaction.table().properties().get(PROPERTY))) {
      transaction.updateProperties().set(PROPERTY, ids).commit();
    }
  }

  /** For a run that replaces all rows with some that are not merged. */
  public static void forget(Transaction transaction) {
    if (transaction.table().properties().containsKey(PROPERTY)) {
      transaction.updateProperties().remove(PROPERTY).commit();
    }
  }
}
