package dev.annoop.it.readers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.RowFormat;
import dev.annoop.harness.Engine;
import dev.annoop.harness.ToolRun;
import dev.annoop.internal.RowRules;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** One engine's view of an {@link EdgeTable}, declared as that engine's users would. */
abstract class TableReader {
  final Engine engine;
  final EdgeTable table;

  private TableReader(Engine engine, EdgeTable table) {
    this.engine = engine;
    this.table = table;
  }

  static TableReader of(Engine engine, EdgeTable table) throws Exception {
    return switch (engine) {
      case HIVE -> new Hive(table);
      case SPARK_3, SPARK_4, SPARK_ICEBERG -> new Spark(engine, table);
      case DUCKDB -> new Duck(table);
      case PYARROW -> new Arrow(table);
    };
  }

  abstract List<List<Object>> rows() throws Exception;

  /** The ids of the rows whose {@code v} compares so with that of one of the {@link #rows}. */
  abstract List<String> idsWhere(String operator, List<Object> row) throws Exception;

  abstract List<String> idsOfNull() throws Exception;

  final List<String> ids(String query) throws Exception {
    return engine.run(query).stream().map(row -> (String) row.get(0)).toList();
  }

  private abstract static class Sql extends TableReader {
    private String type;

    Sql(Engine engine, EdgeTable table) {
      super(engine, table);
    }

    abstract String from();

    /** Takes Base64. */
    String bytes(String text) {
      return "unbase64('" + text + "')";
    }

    String decode(String bytes) {
      return "decode(" + bytes + ", 'UTF-8')";
    }

    @Override
    List<List<Object>> rows() throws Exception {
      return engine.run("SELECT * FROM " + from());
    }

    /** The value is a constant of the column's own type, so that the engine prunes by it. */
    @Override
    final List<String> idsWhere(String operator, List<Object> row) throws Exception {
      type = type != null ? type : ids("SELECT typeof(v) FROM " + from() + " LIMIT 1").get(0);
      String text = (String) row.get(1);
      String constant;
      if (type.matches("(?i)binary|blob")) {
        constant = bytes(text);
      } else if (type.matches("(?i)string|varchar")) {
        constant = decode(bytes(Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
      } else {
        constant = "CAST('" + text + "' AS " + type + ")";
      }
      return ids("SELECT id FROM " + from() + " WHERE v " + operator + " " + constant);
    }

    @Override
    final List<String> idsOfNull() throws Exception {
      return ids("SELECT id FROM " + from() + " WHERE v IS NULL");
    }
  }

  private static final class Hive extends Sql {
    private static int tables;
    private final String name = "edges" + tables++;

    Hive(EdgeTable table) throws Exception {
      super(Engine.HIVE, table);
      ToolRun schema = ToolRun.of("schema", "--ddl", "--name", name, table.folder());
      assertThat(schema.printed()).doesNotContain("leaves out the column");
      engine.run(schema.statements());
    }

    @Override
    String from() {
      return name;
    }
  }

  private static final class Spark extends Sql {
    private static final String FLAT = "id INT, v %1$s, neverNull %1$s";
    private static final String NESTED =
        FLAT
            + ", items ARRAY<%1$s>, byName MAP<STRING, %1$s>, part STRUCT<innerValue: %1$s>,"
            + " deep ARRAY<MAP<STRING, STRUCT<innerValue: %1$s>>>";

    Spark(Engine engine, EdgeTable table) throws Exception {
      super(engine, table);
      String columns = "(" + (table.isNested() ? NESTED : FLAT) + ")";
      String source =
          switch (table.format()) {
            case CSV, TSV ->
                columns
                    + " USING csv OPTIONS (header true, multiLine true, escape '\"', sep '"
                    + (table.format() == RowFormat.CSV ? "," : "\\t")
                    + "', ";
            case JSON -> columns + " USING json OPTIONS (";
            default -> "USING " + table.kind() + " OPTIONS (";
          };
      engine.run(
          "CREATE OR REPLACE TEMP VIEW edges %spath '%s')"
              .formatted(source.formatted(table.type().sparkType), table.folder()));
    }

    @Override
    String from() {
      return "edges";
    }
  }

  private static final class Duck extends Sql {
    Duck(EdgeTable table) {
      super(Engine.DUCKDB, table);
    }

    private List<String> columns(String type) {
      List<String> all =
          Stream.of(
                  "id INTEGER",
                  "v %s",
                  "neverNull %s",
                  "items %s[]",
                  "byName MAP(VARCHAR, %s)",
                  "part STRUCT(innerValue %s)",
                  "deep MAP(VARCHAR, STRUCT(innerValue %s))[]")
              .map(column -> column.formatted(type))
              .toList();
      return table.isNested() ? all : all.subList(0, 3);
    }

    @Override
    String from() {
      String files = "'" + table.folder() + "/*." + table.kind() + "'";
      String type =
          switch (table.type()) {
            case TIME -> "TIME";
            case DATE_TIME, DATE_TIME_FAR -> "TIMESTAMP";
            case DATE_TIME_NANOS -> "TIMESTAMP_NS";
            case INSTANT, INSTANT_FAR -> "TIMESTAMPTZ";
            default -> table.type().sparkType;
          };
      String columns =
          columns(type).stream()
              .map(column -> column.replaceFirst(" (.*)", ": '$1'"))
              .collect(joining(", ", "columns = {", "}"));
      return switch (table.format()) {
        case CSV, TSV ->
            "read_csv(%s, header = true, allow_quoted_nulls = false, %s)".formatted(files, columns);
        case JSON -> "read_json(%s, %s)".formatted(files, columns);
        default -> "read_parquet(" + files + ")";
      };
    }

    /** The driver's own classes for times would put old ones in the Julian calendar. */
    @Override
    List<List<Object>> rows() throws Exception {
      if (!(table.type().values.get(0) instanceof Temporal)) {
        return super.rows();
      }
      return engine.run(
          columns("VARCHAR").stream()
              .map(column -> column.replaceFirst(" ", "::"))
              .collect(joining(", ", "SELECT ", " FROM " + from())));
    }

    @Override
    String bytes(String text) {
      return "from_base64('" + text + "')";
    }

    @Override
    String decode(String bytes) {
      return "decode(" + bytes + ")";
    }
  }

  private static final class Arrow extends TableReader {
    private static final String FLAT = "('id', pyarrow.int32()), ('v', %1$s), ('neverNull', %1$s)";

    // Its reader of JSON has no maps.
    private static final String NESTED =
        FLAT
            + """
            , ('items', pyarrow.list_(%1$s)), ('byName', pyarrow.struct({'k': %1$s})),
            ('part', pyarrow.struct({'innerValue': %1$s})),
            ('deep', pyarrow.list_(pyarrow.struct(
                {key: pyarrow.struct({'innerValue': %1$s}) for key in 'ab'})))
            """;

    Arrow(EdgeTable table) {
      super(Engine.PYARROW, table);
    }

    private String read(String where) {
      // Nor does that reader have dates, or times of day.
      boolean text =
          table.format() == RowFormat.JSON && table.type().arrowType.matches(".*(date32|time64).*");
      String columns =
          (table.isNested() ? NESTED : FLAT)
              .formatted(text ? FieldType.STRING.arrowType : table.type().arrowType);
      return "read('%s', '%s', %s, %s)"
          .formatted(
              table.folder(),
              table.kind(),
              RowRules.isBinary(table.format()) ? "None" : "pyarrow.schema([" + columns + "])",
              where);
    }

    @Override
    List<List<Object>> rows() throws Exception {
      return engine.run(read("None"));
    }

    @Override
    List<String> idsWhere(String operator, List<Object> row) throws Exception {
      String value = read("field('id') == " + row.get(0)) + "['v'][0]";
      return ids(read("field('v') " + operator.replace("=", "==") + " " + value));
    }

    @Override
    List<String> idsOfNull() throws Exception {
      return ids(read("field('v').is_null()"));
    }
  }
}
