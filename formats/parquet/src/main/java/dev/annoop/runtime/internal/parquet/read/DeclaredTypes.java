package dev.annoop.runtime.internal.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.format.JsonText;
import dev.annoop.runtime.internal.spi.format.SparkTypes;
import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * What a file's metadata adds to its schema: the writer's calendar, and the types of Spark and
 * Arrow that Parquet holds as plain numbers.
 */
final class DeclaredTypes {
  private static final String SPARKS_SCHEMA = "org.apache.spark.sql.parquet.row.metadata";

  final WritersCalendar calendar;
  private final MessageType schema;

  // Columns at different depths may be equal, so they are told apart by identity.
  private final IdentityHashMap<PrimitiveType, @Nullable LongFunction<String>> intervals =
      new IdentityHashMap<>();

  DeclaredTypes(FileMetaData file, boolean inTable) throws IOException {
    Map<String, String> metadata = file.getKeyValueMetaData();
    calendar = WritersCalendar.of(metadata::get, inTable);
    schema = file.getSchema();
    String spark = metadata.getOrDefault(SPARKS_SCHEMA, "");
    if (spark.contains("\"interval ")) {
      List<List<String>> fields = new ArrayList<>();
      for (String field : JsonText.parts(member(spark, "fields")).values()) {
        fields.add(leaves(member(field, "type")));
      }
      match(fields, (column, type) -> intervals.put(column, SparkTypes.interval(type)));
    }
    String arrow = metadata.get(ArrowSchema.KEY);
    if (arrow != null) {
      match(new ArrowSchema(arrow).durations(), this::declareDuration);
    }
  }

  private void declareDuration(PrimitiveType column, @Nullable ChronoUnit unit) {
    if (unit != null) {
      intervals.put(column, count -> Duration.of(count, unit).toString());
    }
  }

  /**
   * Pairs each field's leaves with its columns. A field of a type that its writer spreads over
   * several columns, such as a variant, is left as Parquet describes it.
   */
  private <T extends @Nullable Object> void match(
      List<List<T>> fields, BiConsumer<PrimitiveType, T> declare) {
    for (int i = 0; fields.size() == schema.getFieldCount() && i < fields.size(); i++) {
      List<ColumnDescriptor> columns = new MessageType("", schema.getType(i)).getColumns();
      List<T> leaves = fields.get(i);
      for (int leaf = 0; leaves.size() == columns.size() && leaf < leaves.size(); leaf++) {
        declare.accept(columns.get(leaf).getPrimitiveType(), leaves.get(leaf));
      }
    }
  }

  private static String member(String object, String key) throws IOException {
    return requireNonNull(JsonText.parts(object).get(key), "Spark's schema lacks a key.");
  }

  private static List<String> leaves(String type) throws IOException {
    List<String> leaves = new ArrayList<>();
    if (!type.startsWith("{")) {
      leaves.add(JsonText.unquoted(type));
      return leaves;
    }
    Map<String, String> parts = JsonText.parts(type);
    for (String key : new String[] {"elementType", "keyType", "valueType", "sqlType"}) {
      String inner = parts.get(key);
      if (inner != null) {
        leaves.addAll(leaves(inner));
      }
    }
    for (String field : JsonText.parts(parts.getOrDefault("fields", "[]")).values()) {
      leaves.addAll(leaves(member(field, "type")));
    }
    return leaves;
  }

  /** Gives a column's numbers as ISO 8601 text. Null unless they are lengths of time. */
  @Nullable LongFunction<String> interval(PrimitiveType column) {
    return intervals.get(column);
  }
}
