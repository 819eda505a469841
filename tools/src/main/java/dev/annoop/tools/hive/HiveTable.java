package dev.annoop.tools.hive;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.format.TableSchema;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.table.FolderLayout;
import dev.annoop.runtime.internal.spi.table.RowFile;
import dev.annoop.runtime.internal.spi.table.Services;
import dev.annoop.runtime.internal.spi.table.Table;
import dev.annoop.tools.infer.ColumnNames;
import dev.annoop.tools.infer.InferredType;
import dev.annoop.tools.infer.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The statements that declare a table to Hive, or to Spark's Hive catalogue. It refuses files of
 * which those would give other rows than a job gets.
 */
public final class HiveTable {
  /** Hadoop has no codec for Annoop's other suffixes, and would give the stored bytes as text. */
  private static final String HADOOP_CODECS = "(?s).*\\.(gz|bz2|deflate|zst|snappy|lz4)";

  private final FolderLayout folders;
  private final Sample sample;
  private final HiveTypes types = new HiveTypes();
  private final TableSchema avro;
  private @Nullable HiveCells cells;

  private HiveTable(FolderLayout folders, Sample sample, Configuration conf) throws Refusal {
    this.folders = folders;
    this.sample = sample;
    this.avro = requireNonNull(Services.get().format(RowFormat.AVRO, conf).schemas().tableSchema());
  }

  /** Reads all of the text, since a single line can change what Hive makes of it. */
  public static String statements(Table table, String name, Sample sample, Configuration conf)
      throws IOException {
    HiveTable hive = new HiveTable(table.layout(), sample, conf);
    List<Table.Part> parts = table.parts();
    for (Table.Part part : parts) {
      part.open(
          file -> {
            try (PieceBytes bytes = hive.folders.bytes()) {
              hive.add(file, bytes);
            }
            return true;
          });
    }
    return hive.statements(name, sample.basis(", all of ", Sizes.count(parts.size(), "file")));
  }

  static Refusal misread(String what, String reason) {
    return Refusal.of(
        "Hive would misread %s: %s. A job can rewrite the table as Parquet.", what, reason);
  }

  /** Checks a file, and adds it to the sample. */
  private void add(RowFile file, PieceBytes bytes) throws IOException {
    if (file.isMember()) {
      throw misread(file.name, "it is in an archive");
    }
    if (bytes.isStreamed(file.piece)
        && (file.spec.isBinary() || !file.name.matches(HADOOP_CODECS))) {
      throw misread(file.name, "Hive would not decompress it");
    }
    if (file.spec.isBinary()) {
      sample.add(file, 1, 0, row -> true);
      if (file.spec.format == RowFormat.AVRO) {
        avro.add(StoredFile.open(file.piece, bytes, Heap.ofThisProcess()));
      }
      return;
    }
    HiveLines lines = new HiveLines(file, bytes.open(file.piece), folders.isUtf8());
    if (file.spec.format == RowFormat.JSON) {
      addJson(file, lines);
    } else {
      cells = cells == null ? new HiveCells(file) : cells;
      cells.add(file, lines, sample);
    }
  }

  private void addJson(RowFile file, HiveLines lines) throws IOException {
    String rule = "Hive needs one object on each line, and no blank line";
    sample.add(
        file,
        Long.MAX_VALUE,
        0,
        row -> {
          String line = Objects.toString(lines.next(), "").trim();
          if (!line.startsWith("{") || !line.endsWith("}")) {
            throw lines.refusal(rule);
          }
          return true;
        });
    if (lines.next() != null) {
      throw lines.refusal(rule);
    }
  }

  private String statements(String typedName, String basis) throws Refusal {
    String name = typedName.replaceAll("\\W", "_");
    RowFormat format = sample.spec().format;
    Map<String, String> partitions = partitions();
    String statements;
    if (RowRules.isDelimited(format)) {
      statements = delimited(name, requireNonNull(cells), partitions);
    } else if (format == RowFormat.AVRO) {
      statements = avro(name, partitions);
    } else {
      Map<String, String> columns = types.ofFields(storedColumns(), "");
      if (columns.isEmpty()) {
        throw new Refusal("It has no columns that Hive can take.");
      }
      String storage =
          format == RowFormat.JSON
              ? "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'"
              : "STORED AS " + format;
      statements = create(name, columns, partitions, storage, "");
    }
    return "-- " + basis + "\n" + types.comments + statements;
  }

  private Map<String, InferredType> storedColumns() {
    Map<String, InferredType> columns = new LinkedHashMap<>(sample.row.fields);
    columns
        .entrySet()
        .removeIf(
            column ->
                has(folders.partitions(), column.getKey())
                    || (has(folders.outside(), column.getKey())
                        && column.getValue().basis == InferredType.Basis.CELL));
    return columns;
  }

  private static boolean has(List<String> columns, String column) {
    return columns.stream().map(RowRules::matchKey).anyMatch(RowRules.matchKey(column)::equals);
  }

  /** The types of the columns of these names, whichever spelling the first file has for them. */
  private Map<String, InferredType> typesOf(List<String> columns) {
    Map<String, InferredType> found = new LinkedHashMap<>();
    ColumnNames.match(new LinkedHashSet<>(columns), sample.row.fields.keySet())
        .forEach((name, known) -> found.put(name, requireNonNull(sample.row.fields.get(known))));
    return found;
  }

  private Map<String, String> partitions() throws Refusal {
    Map<String, String> partitions = new LinkedHashMap<>();
    for (Map.Entry<String, InferredType> column : typesOf(folders.partitions()).entrySet()) {
      if (!HiveSql.isName(column.getKey())) {
        throw Refusal.of(
            "Hive cannot take the partition column %s.", Escapes.show(column.getKey()));
      }
      InferredType inferred = column.getValue();
      String type = inferred.hasBeenNested ? null : types.of(inferred, column.getKey());
      partitions.put(column.getKey(), Objects.toString(type, "STRING"));
    }
    return partitions;
  }

  private String avro(String name, Map<String, String> partitions) throws Refusal {
    for (Map.Entry<String, InferredType> column : sample.row.fields.entrySet()) {
      HiveTypes.refuseConflict(column.getValue(), column.getKey());
      if (!column.getValue().unit.isEmpty()) {
        avro.leftOut().add(column.getKey());
      }
    }
    String schema = avro.json(column -> !has(folders.partitions(), column));
    avro.leftOut().forEach(types::leaveOut);
    String property = "'avro.schema.literal' = " + HiveSql.literal(schema);
    return create(name, new LinkedHashMap<>(), partitions, "STORED AS AVRO", property);
  }

  /** Columns go by position, so one whose name Hive cannot take gets another. */
  private String delimited(String name, HiveCells text, Map<String, String> partitions)
      throws Refusal {
    Set<String> taken = new HashSet<>();
    partitions.keySet().forEach(column -> taken.add(column.toLowerCase(Locale.ROOT)));
    Map<String, String> columns = new LinkedHashMap<>();
    for (Map.Entry<String, InferredType> column : typesOf(text.columns).entrySet()) {
      String own = column.getKey();
      columns.put(
          ColumnNames.unique(
              HiveSql.isName(own) ? own : ColumnNames.camel(own, "column"),
              taken,
              each -> each.toLowerCase(Locale.ROOT)),
          Objects.toString(types.of(column.getValue(), own), "STRING"));
    }
    if (!text.needsView()) {
      return create(name, columns, partitions, text.rowFormat(), "");
    }
    Map<String, String> untyped = new LinkedHashMap<>(columns);
    untyped.replaceAll((column, type) -> "STRING");
    String table = name + "_text";
    String property = text.headers.isEmpty() ? "" : "'skip.header.line.count' = '1'";
    return create(table, untyped, partitions, text.rowFormat(), property)
        + view(name, table, columns, text);
  }

  /** Gives the cells their types, and leaves out headers and blank lines. */
  private String view(String name, String table, Map<String, String> columns, HiveCells text) {
    List<String> names = new ArrayList<>();
    List<String> values = new ArrayList<>();
    columns.forEach(
        (column, type) -> {
          String cell = HiveSql.name(column);
          String nullable = "NULLIF(" + cell + ", '')";
          names.add(cell);
          if (!type.equals("STRING")) {
            values.add("CAST(" + nullable + " AS " + type + ") AS " + cell);
          } else {
            values.add(text.emptyIsNull() ? nullable + " AS " + cell : cell);
          }
        });
    folders.partitions().forEach(column -> values.add(HiveSql.name(column)));
    List<String> conditions = new ArrayList<>();
    if (text.isQuoted()) {
      conditions.add(names.get(0) + " IS NOT NULL");
    }
    for (List<@Nullable String> header : text.headers) {
      List<String> same = new ArrayList<>();
      for (String cell : header) {
        String value = cell == null ? " IS NULL" : " <=> " + HiveSql.literal(cell);
        same.add(names.get(same.size()) + value);
      }
      conditions.add("NOT (" + String.join(" AND ", same) + ")");
    }
    return String.format(
        "CREATE VIEW %s AS SELECT\n  %s\nFROM %s\nWHERE %s;\n",
        HiveSql.name(name),
        String.join(",\n  ", values),
        HiveSql.name(table),
        String.join("\n  AND ", conditions));
  }

  private String create(
      String name,
      Map<String, String> columns,
      Map<String, String> partitions,
      String storage,
      String property) {
    StringBuilder sql = new StringBuilder("CREATE EXTERNAL TABLE ").append(HiveSql.name(name));
    sql.append(columns.isEmpty() ? "\n" : " (\n  " + list(columns, ",\n  ") + ")\n");
    sql.append(partitions.isEmpty() ? "" : "PARTITIONED BY (" + list(partitions, ", ") + ")\n");
    sql.append(storage).append("\nLOCATION ").append(HiveSql.literal(folders.top()));
    sql.append(property.isEmpty() ? "" : "\nTBLPROPERTIES (" + property + ")").append(";\n");
    // Hive's repair would refuse the very escapes that Hive writes in the names of partitions.
    sql.append(folders.hasEscapes() ? "SET hive.msck.path.validation=ignore;\n" : "");
    sql.append(partitions.isEmpty() ? "" : "MSCK REPAIR TABLE " + HiveSql.name(name) + ";\n");
    return sql.toString();
  }

  private static String list(Map<String, String> columns, String between) {
    return columns.entrySet().stream()
        .map(column -> HiveSql.name(column.getKey()) + " " + column.getValue())
        .collect(joining(between));
  }
}
