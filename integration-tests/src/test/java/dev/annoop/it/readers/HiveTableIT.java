package dev.annoop.it.readers;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.Engine;
import dev.annoop.harness.Items;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.harness.ToolRun;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hive and Spark run what {@code schema --ddl} prints, and then give the rows that a job gets. */
@Tag("readers")
class HiveTableIT {
  private static final List<Engine> ENGINES = List.of(Engine.HIVE, Engine.SPARK_3, Engine.SPARK_4);
  private static int tables;

  @TempDir Path dir;

  private static ToolRun ddl(Path table, String name, Object... options) throws Exception {
    return ToolRun.of(
        Stream.concat(Stream.of("schema", "--ddl", "--name", name, table), Stream.of(options))
            .toArray());
  }

  /** Takes a query on {@code %s}, and the options of the tool. */
  private static void assertRows(Path table, String query, List<String> rows, Object... options)
      throws Exception {
    for (Engine engine : ENGINES) {
      assertRows(engine, table, query, rows, options);
    }
  }

  private static void assertRows(
      Engine engine, Path table, String query, List<String> rows, Object... options)
      throws Exception {
    String name = "declared" + tables++;
    ToolRun schema = ddl(table, name, options);
    try {
      engine.run(schema.statements());
      assertThat(engine.show(query.formatted(name)))
          .as("%s: %s", engine, schema.out())
          .containsExactlyInAnyOrderElementsOf(rows);
    } finally {
      engine.run("SET hive.msck.path.validation=throw");
    }
  }

  @Row
  record Sale(
      long userId,
      @Column(precision = 9, scale = 2) BigDecimal price,
      LocalDate sold,
      String note) {}

  @ParameterizedTest
  @EnumSource
  void eachFormatHasItsRowsAndItsEscapedPartitions(RowFormat format) throws Exception {
    Path table = dir.resolve("it's; " + format);
    Sale sale = new Sale(1, new BigDecimal("1.50"), LocalDate.of(2027, 1, 2), "a,b");
    RowJobs.write(table.resolve("Shop=7/hour=10%3A00"), format, List.of(sale));
    RowJobs.write(table.resolve("Shop=12/hour=a%2Fb"), format, List.of(sale));
    assertRows(
        table,
        "SELECT userId, CAST(price * 100 AS INT), sold, note, shop, hour FROM %s",
        List.of("[1, 150, 2027-01-02, a,b, 7, 10:00]", "[1, 150, 2027-01-02, a,b, 12, a/b]"));
  }

  @ParameterizedTest
  @EnumSource(names = {"JSON", "AVRO", "PARQUET", "ORC"})
  void nestedColumnsAreRead(RowFormat format) throws Exception {
    RowJobs.write(dir, format, Items.NESTS);
    assertRows(dir, "SELECT id, tags[0], item.flag FROM %s WHERE id = 1", List.of("[1, x, true]"));
  }

  @Test
  void aPartitionOrALoneFileCanBeNamed() throws Exception {
    Path file = TextFiles.write(dir.resolve("day=1/shop=2/a.csv"), "it's,$ a\n1,x\n");
    TextFiles.write(dir.resolve("day=2/shop=3/a.csv"), "it's,$ a\n2,y\n");
    assertRows(dir.resolve("day=1"), "SELECT `it's`, a, shop FROM %s", List.of("[1, x, 2]"));
    assertRows(file, "SELECT * FROM %s", List.of("[1, x]"));
  }

  @Test
  void csvAsPeopleSaveItHasNoHeaderAmongItsRows() throws Exception {
    TextFiles.write(
        dir.resolve("a.csv"),
        "\uFEFF\"\";id;path\r\n"
            + "1;9;C:\\temp\\n"
            + "ew\r\n\r\n"
            + "\"\";id;path\r\n"
            + "2;10;\"a;\"\"b\"\"\\\"\r\n\r\n");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(dir.resolve("b.csv.gz")))) {
      out.write(";ID;Path;extra\n3;;;x\n".getBytes(StandardCharsets.UTF_8));
    }
    assertRows(
        dir,
        "SELECT * FROM %s",
        List.of("[1, 9, C:\\temp\\new, null]", "[2, 10, a;\"b\"\\, null]", "[3, null, , x]"));
    assertRows(dir, "SELECT typeof(id) FROM %s WHERE id > 9", List.of("[bigint]"));
  }

  @Test
  void unquotedTextKeepsItsNullsAndLosesItsHeader() throws Exception {
    TextFiles.write(dir.resolve("a.tsv"), "id\tnote\n1\ta\\\\tb\\nc\n\\N\t\\N\n2\t\n");
    assertRows(
        dir,
        "SELECT * FROM %s",
        List.of("[1, a\\tb\nc]", "[null, null]", "[2, ]"),
        "--dialect=copy");
  }

  /** Each line that the tool accepts is one that the real SerDe reads as a job does. */
  @ParameterizedTest
  @ValueSource(strings = {"rfc4180", "spark", "copy", "unquoted"})
  void whatIsNotRefusedIsReadRight(String dialect) throws Exception {
    Random random = new Random(dialect.hashCode());
    List<String> pieces =
        List.of("a", "n", "t", "é", " ", ",", "\"", "\"", "\"\"", "\\", "\\N", "\u007F");
    Path one = Files.createDirectory(dir.resolve("one"));
    StringBuilder accepted = new StringBuilder("a,b\nx,y\n");
    int refused = 0;
    for (int i = 0; i < 300; i++) {
      String line =
          Stream.generate(
                  () -> {
                    String quote = random.nextBoolean() ? "\"" : "";
                    return random
                        .ints(random.nextInt(4), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(joining("", quote, quote));
                  })
              .limit(2)
              .collect(joining(",", "", "\n"));
      TextFiles.write(one.resolve("a.csv"), "a,b\n" + line);
      if (ddl(one, "t", "--dialect", dialect).exit() == 0) {
        accepted.append(line);
      } else {
        refused++;
      }
    }
    assertThat(refused).isBetween(30, 270);
    Path all = TextFiles.write(dir.resolve("all/a.csv"), accepted.toString()).getParent();
    List<String> rows = new ArrayList<>();
    for (String row :
        ToolRun.of("head", "--json", "-n", 999, "--dialect", dialect, all)
            .printed()
            .lines()
            .toList()) {
      rows.add(new ObjectMapper().readValue(row, Map.class).values().toString());
    }
    assertRows(all, "SELECT * FROM %s", rows, "--dialect", dialect);
  }

  private static void writeAvro(Path file, String schemaText, String row) throws Exception {
    Schema schema = new Schema.Parser().parse(schemaText.replace('\'', '"'));
    try (DataFileWriter<Object> out = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      out.create(schema, file.toFile())
          .append(
              new GenericDatumReader<>(schema)
                  .read(null, DecoderFactory.get().jsonDecoder(schema, row.replace('\'', '"'))));
    }
  }

  @Test
  void avroFilesWhoseSchemasHaveChangedAreOneTable() throws Exception {
    writeAvro(
        dir.resolve("a.avro"),
        """
        {'type': 'record', 'name': 'Old', 'fields': [
          {'name': 'userId', 'type': 'int'}, {'name': 'gone', 'type': 'string'},
          {'name': 'tier', 'type': {'type': 'enum', 'name': 'Tier', 'symbols': ['GOLD']}},
          {'name': 'at', 'type': ['null',
            {'type': 'record', 'name': 'Place', 'fields': [{'name': 'zipCode', 'type': 'float'}]}]},
          {'name': 'next', 'type': ['null', 'Old']}]}
        """,
        "{'userId': 1, 'gone': 'x', 'tier': 'GOLD', 'at': {'Place': {'zipCode': 0.5}}, 'next':"
            + " null}");
    writeAvro(
        dir.resolve("b.avro"),
        """
        {'type': 'record', 'name': 'com.New', 'fields': [
          {'name': 'user_id', 'type': 'long'}, {'name': 'either', 'type': ['int', 'string']},
          {'name': 'tier', 'type': {'type': 'enum', 'name': 'Tier', 'symbols': ['TIN']}},
          {'name': 'at', 'type':
            {'type': 'record', 'name': 'Spot', 'fields': [{'name': 'zipCode', 'type': 'double'}]}}]}
        """,
        "{'user_id': 2, 'either': {'int': 1}, 'tier': 'TIN', 'at': {'zipCode': 0.1}}");
    assertRows(dir, "SELECT * FROM %s", List.of("[1, x, GOLD, [0.5]]", "[2, null, TIN, [0.1]]"));
    assertThat(ddl(dir, "t").printed()).contains("leaves out the column 'next'", "column 'either'");
  }

  @Row
  record Before(int id, float amount) {}

  @Row
  record After(@Column(name = "ID") long id, double amount) {}

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "PARQUET", "ORC"})
  void aColumnMayHaveBeenWidened(RowFormat format) throws Exception {
    RowJobs.write(dir.resolve("v=1"), format, List.of(new Before(1, 0.5f)));
    RowJobs.write(dir.resolve("v=2"), format, List.of(new After(2, 0.1)));
    // Spark 3 widens no column of Parquet, and fails.
    for (Engine engine : List.of(Engine.HIVE, Engine.SPARK_4)) {
      assertRows(engine, dir, "SELECT * FROM %s", List.of("[1, 0.5, 1]", "[2, 0.1, 2]"));
    }
  }

  @Test
  void jsonKeepsValuesOfMixedKindsAsText() throws Exception {
    TextFiles.write(
        dir.resolve("month=09/a.json"), "{\"tier\":\"gold\",\"in\":{\"a b\":1,\"c\":2}}\n");
    TextFiles.write(dir.resolve("month=10/a.json"), "{\"tier\":3,\"odd\":[1,{}]}\n");
    assertRows(dir, "SELECT * FROM %s", List.of("[gold, [2], 09]", "[3, null, 10]"));
  }

  /** Hive has no type for it, and Spark's own would make Hive read seconds. */
  @Test
  void sparksTimeWithNoZoneInOrcIsItsCount() throws Exception {
    Engine.SPARK_4.run(
        "INSERT OVERWRITE DIRECTORY '%s' USING orc SELECT 1 AS id, TIMESTAMP_NTZ '1970-01-01 00:00:01.5' AS t"
            .formatted(dir));
    assertRows(dir, "SELECT * FROM %s", List.of("[1, 1500000]"));
  }

  /** Hive would give its stored number as text. */
  @ParameterizedTest
  @ValueSource(strings = {"avro", "orc", "parquet"})
  void sparksIntervalIsLeftOut(String format) throws Exception {
    Engine.SPARK_4.run(
        "INSERT OVERWRITE DIRECTORY '%s' USING %s SELECT 1 AS id, INTERVAL 26 HOURS AS took"
            .formatted(dir, format));
    assertRows(dir, "SELECT * FROM %s", List.of("[1]"));
  }

  @Row
  record Precise(int id, @Column(precision = 9) LocalDateTime at) {}

  @Test
  void aColumnThatOnlyHiveCanReadLeavesSparkTheOthers() throws Exception {
    RowJobs.write(
        dir, RowFormat.PARQUET, List.of(new Precise(1, LocalDate.EPOCH.atTime(0, 0, 0, 1))));
    assertRows(dir, "SELECT id FROM %s", List.of("[1]"));
  }
}
