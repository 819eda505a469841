package dev.annoop.tools;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.format.Kind;
import dev.annoop.runtime.internal.model.Refusal;
import dev.annoop.runtime.internal.model.RowSpec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Hive's statement for a table of some shape. A name that could be more than a name there is left
 * out, or replaced where columns go by position.
 */
final class HiveTable {
  /** What Hive's catalogue and its SerDes take for a column. A field inside one must be a word. */
  private static final String SAFE_NAME = "[\\p{L}\\p{N}_][\\p{L}\\p{N}_ '\"`()%/+#-]*";

  private final RowSpec spec;
  private final Set<String> partitions;
  private final StringBuilder notes = new StringBuilder();

  HiveTable(RowSpec spec, Set<String> partitions) {
    this.spec = spec;
    this.partitions = partitions;
  }

  String statement(String name, InferredType row, Path folder, String basis) throws Refusal {
    boolean byPosition = RowRules.isDelimited(spec.format);
    if (byPosition && row.fields.values().stream().anyMatch(column -> column.type == Void.class)) {
      throw new Refusal(
          "The header repeats a name, or has several empty cells. Give each column a name of its"
              + " own.");
    }
    String table = "`" + name.replaceAll("\\W", "_") + "`";
    List<String> columns = new ArrayList<>();
    List<String> inFolders = new ArrayList<>();
    Set<String> names = new HashSet<>();
    (byPosition ? row.fields : row.kept())
        .forEach(
            (column, shape) -> {
              boolean partition = partitions.contains(column);
              // The SerDe for quoted cells gives nothing but text.
              String type = byPosition && spec.quotes() && !partition ? "STRING" : type(shape);
              if (type != null && (column.matches(SAFE_NAME) || (byPosition && !partition))) {
                String safe =
                    RecordPrinter.unique(
                        column.matches(SAFE_NAME) ? column : RecordPrinter.camel(column, "column"),
                        names,
                        text -> text.toLowerCase(Locale.ROOT));
                (partition ? inFolders : columns).add("`" + safe.replace("`", "``") + "` " + type);
              } else {
                note(column);
              }
            });
    row.fields.keySet().stream()
        .filter(column -> !byPosition && !row.kept().containsKey(column))
        .forEach(this::note);
    return "-- "
        + basis
        + "\n"
        + notes
        + "CREATE EXTERNAL TABLE "
        + table
        + columns.stream().collect(joining(",\n  ", " (\n  ", ")\n"))
        + (inFolders.isEmpty() ? "" : "PARTITIONED BY (" + String.join(", ", inFolders) + ")\n")
        + storage()
        + "\nLOCATION "
        + literal(folder.toString())
        + (byPosition && spec.header ? "\nTBLPROPERTIES ('skip.header.line.count' = '1')" : "")
        + ";\n"
        + (inFolders.isEmpty() ? "" : "MSCK REPAIR TABLE " + table + ";\n");
  }

  private void note(String column) {
    notes.append("-- Hive cannot take the column ").append(literal(column)).append(".\n");
  }

  private String storage() {
    if (spec.isBinary()) {
      return "STORED AS " + spec.format;
    }
    if (spec.format == RowFormat.JSON) {
      return "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'";
    }
    return spec.quotes()
        ? "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'\n"
            + "WITH SERDEPROPERTIES ('separatorChar' = "
            + literal(spec.cellDelimiter())
            + ")"
        : "ROW FORMAT DELIMITED FIELDS TERMINATED BY "
            + literal(spec.cellDelimiter())
            + (spec.dialect == Dialect.COPY ? " ESCAPED BY " + literal("\\") : "")
            + " NULL DEFINED AS "
            + literal(spec.nullMarker());
  }

  /** Null where Hive has none. */
  private @Nullable String type(InferredType shape) {
    Class<?> type = shape.settled();
    if (type == List.class || type == Map.class) {
      String element = type(requireNonNull(shape.element));
      return element == null
          ? null
          : (type == Map.class ? "MAP<STRING, " : "ARRAY<") + element + ">";
    }
    if (type == Object[].class) {
      List<String> fields = new ArrayList<>();
      shape
          .kept()
          .forEach(
              (name, field) ->
                  fields.add(
                      type(field) == null || !name.matches("\\w+")
                          ? ""
                          : "`" + name + "`: " + type(field)));
      return fields.contains("") ? null : "STRUCT<" + String.join(", ", fields) + ">";
    }
    if (type == BigDecimal.class) {
      return shape.scale >= 0
          ? "DECIMAL("
              + (shape.precision < 0 ? RowRules.MOST_DIGITS : shape.precision)
              + ","
              + shape.scale
              + ")"
          : spec.isBinary() && shape.textScale == 0
              ? null
              : "DECIMAL(38," + Math.max(10, shape.textScale) + ")";
    }
    String name = type == Object.class ? null : Kind.of(type).hiveName;
    if (!"TIMESTAMP".equals(name)) {
      return name;
    }
    // Hive's SerDes for text read only their own spelling, and that for Avro only milliseconds.
    return spec.format == RowFormat.AVRO
        ? "BIGINT"
        : spec.isBinary() ? (shape.precision < 0 ? name : null) : "STRING";
  }

  /** Hive also expands {@code ${...}} and cuts at semicolons, even in a literal. */
  private static String literal(String text) {
    return text.chars()
        .mapToObj(
            c ->
                c < ' ' || c >= 0x7F || "'\\$;".indexOf(c) >= 0
                    ? String.format("\\u%04x", c)
                    : String.valueOf((char) c))
        .collect(joining("", "'", "'"));
  }
}
