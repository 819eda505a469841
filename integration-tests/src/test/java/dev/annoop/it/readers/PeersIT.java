package dev.annoop.it.readers;

import static dev.annoop.harness.Items.ITEMS;
import static dev.annoop.harness.Items.NESTS;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Engine;
import dev.annoop.harness.Everything;
import dev.annoop.harness.Items.Item;
import dev.annoop.harness.Items.Nest;
import dev.annoop.harness.RowJobs;
import dev.annoop.internal.RowRules;
import dev.annoop.it.tables.PartitionsAndSideOutputsIT;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.tools.Tools;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** DuckDB and Spark read our files as the values that their own SQL spells, and we read theirs. */
class PeersIT {
  private static final List<Everything> EVERYTHING =
      List.of(
          new Everything(
              new Everything.Flat(
                  true,
                  (byte) -1,
                  (short) 2,
                  3,
                  4,
                  0.5f,
                  -0.25,
                  'é',
                  null,
                  5L,
                  1e300,
                  "text",
                  new byte[] {0, -1},
                  new BigDecimal("1234567890123456.7890"),
                  Everything.Colour.DARK_GREEN,
                  new UUID(1, 2),
                  LocalDate.of(1, 1, 1),
                  LocalDateTime.parse("1400-02-03T04:05:06.789"),
                  Instant.parse("1899-12-31T23:59:58.5Z")),
              Arrays.asList("", null),
              List.of(List.of(1), List.of()),
              Map.of("k", new Everything.Point(1L, new BigDecimal("0.5"))),
              null));

  /** Takes the dialect's names for a time without a zone and with one. */
  private static final String VALUES =
      """
      SELECT * FROM (VALUES
        (1, 9223372036854775807, CAST(0.1 AS DOUBLE), true, 'a,"é"' || chr(10) || 'b', CAST(-12.345 AS DECIMAL(12,3)), DATE '1000-01-01', %1$s '2027-01-02 03:04:05.123', %2$s '1500-06-01 12:00:00.5Z'),
        (2, -1, CAST('-1e300' AS DOUBLE), NULL, '', NULL, NULL, NULL, %2$s '2027-01-02 03:04:05Z')
      ) AS t(id, big, ratio, flag, text, price, born, clock, seen)\
      """;

  private static final String DIFFERENCES =
      "SELECT count(*) FROM ((SELECT * FROM %1$s EXCEPT ALL SELECT * FROM %2$s) UNION ALL (SELECT *"
          + " FROM %2$s EXCEPT ALL SELECT * FROM %1$s))";

  private static final List<String> REBASED =
      List.of("parquet.datetime", "parquet.int96", "avro.datetime");

  @TempDir Path dir;

  @Test
  void duckDb() throws Exception {
    try (DuckDb duck = new DuckDb()) {
      duck.run("CREATE TABLE items AS " + VALUES.formatted("TIMESTAMP", "TIMESTAMPTZ"));
      duck.run(
          "CREATE TABLE nests AS SELECT id, IF(id = 1, ['x', NULL], []) AS tags, IF(id = 1, MAP"
              + " {'k': 3}, NULL) AS counts, IF(id = 1, items, NULL) AS item FROM items");
      for (RowFormat format : List.of(RowFormat.CSV, RowFormat.JSON, RowFormat.PARQUET)) {
        for (String table :
            format == RowFormat.CSV ? List.of("items") : List.of("items", "nests")) {
          List<?> rows = table.equals("items") ? ITEMS : NESTS;
          duck.run("CREATE OR REPLACE TABLE ours AS FROM " + table + " LIMIT 0");
          duck.run(
              "COPY ours FROM '%s' (FORMAT %s%s)"
                  .formatted(
                      RowJobs.write(dir, format, rows),
                      format,
                      format == RowFormat.CSV ? ", HEADER, ALLOW_QUOTED_NULLS false" : ""));
          assertThat(duck.run(DIFFERENCES.formatted("ours", table)))
              .as(format + " " + table)
              .containsExactly("0");
          Path theirs = dir.resolve(table + format);
          duck.run("COPY %s TO '%s' (FORMAT %s)".formatted(table, theirs, format));
          assertThat(RowJobs.read(theirs, format, rows.get(0).getClass()))
              .as(format + " " + table)
              .isEqualTo(rows);
        }
      }
    }
  }

  @Row
  record Numbered(long id) {}

  @Test
  void eachRowGroupIsReadOnce() throws Exception {
    try (DuckDb duck = new DuckDb()) {
      duck.run(
          "COPY (SELECT range AS id, md5(range::text) AS other FROM range(50000)) TO '%s/a' (FORMAT parquet, ROW_GROUP_SIZE 2048)"
              .formatted(dir));
    }
    assertThat(
            RowJobs.read(
                    dir.resolve("a"), RowFormat.PARQUET, Numbered.class, "--max-split-size=100k")
                .stream()
                .map(Numbered::id)
                .sorted()
                .toList())
        .isEqualTo(LongStream.range(0, 50_000).boxed().toList());
  }

  @Test
  @Tag("readers")
  void spark() throws Exception {
    String schema =
        "(id INT, big BIGINT, ratio DOUBLE, flag BOOLEAN, text STRING, price DECIMAL(12,3), born"
            + " DATE, clock TIMESTAMP_NTZ, seen TIMESTAMP)";
    List<String> sql =
        new ArrayList<>(
            List.of(
                "CREATE OR REPLACE TEMP VIEW items AS "
                    + VALUES.formatted("TIMESTAMP_NTZ", "TIMESTAMP")));
    Map<Path, RowFormat> theirs = new LinkedHashMap<>();
    for (RowFormat format :
        List.of(RowFormat.CSV, RowFormat.JSON, RowFormat.AVRO, RowFormat.PARQUET, RowFormat.ORC)) {
      boolean text = format == RowFormat.CSV || format == RowFormat.JSON;
      String options =
          "header true, escape '\"', multiLine "
              + (format == RowFormat.CSV)
              + ", ignoreNullFields false"
              + (format == RowFormat.CSV ? ", nullValue 'none'" : "");
      sql.add(
          "CREATE OR REPLACE TEMP VIEW ours%s %s USING %1$s OPTIONS (path '%s', %s)"
              .formatted(format, text ? schema : "", RowJobs.write(dir, format, ITEMS), options));
      // Spark takes ORC's times of a clock for those of its own zone.
      sql.add(
          DIFFERENCES.formatted(
              "(SELECT id, big, ratio, flag, text, price, born, "
                  + (format == RowFormat.ORC ? "CAST(clock AS TIMESTAMP_NTZ)" : "clock")
                  + ", seen FROM ours"
                  + format
                  + ")",
              "items"));
      for (String calendar :
          text || format == RowFormat.ORC ? List.of("CORRECTED") : List.of("CORRECTED", "LEGACY")) {
        REBASED.forEach(key -> sql.add("SET spark.sql." + key + "RebaseModeInWrite=" + calendar));
        Path folder = dir.resolve(format + calendar);
        sql.add(
            "INSERT OVERWRITE DIRECTORY '%s' USING %s OPTIONS (header true, escape '\"', ignoreNullFields false) SELECT * FROM items"
                .formatted(folder, format));
        theirs.put(folder, format);
      }
    }
    sql.add(
        "CREATE OR REPLACE TEMP VIEW nests AS SELECT id, IF(id = 1, array('x', NULL), array()) AS"
            + " tags, IF(id = 1, map('k', 3), NULL) AS counts, IF(id = 1, struct(*), NULL) AS item"
            + " FROM items");
    sql.add(
        "INSERT OVERWRITE DIRECTORY '%s/nests' USING parquet SELECT * FROM nests".formatted(dir));
    sql.add(
        DIFFERENCES.formatted(
            "(SELECT to_json(struct(*)) FROM nests)",
            "(SELECT to_json(struct(*)) FROM parquet.`"
                + RowJobs.write(dir.resolve("our-nests"), RowFormat.PARQUET, NESTS)
                + "`)"));

    Path everything = RowJobs.write(dir.resolve("everything"), RowFormat.ORC, EVERYTHING);
    sql.add(
        "INSERT OVERWRITE DIRECTORY '%s/rewritten' USING orc SELECT * FROM orc.`%s`"
            .formatted(dir, everything));
    sql.add("SELECT count(*) - " + EVERYTHING.size() + " FROM orc.`" + everything + "`");
    assertThat(countsInSpark(sql)).hasSize(7).containsOnly("[0]");
    for (Map.Entry<Path, RowFormat> folder : theirs.entrySet()) {
      assertThat(RowJobs.read(folder.getKey(), folder.getValue(), Item.class))
          .as(folder.toString())
          .containsExactlyInAnyOrderElementsOf(ITEMS);
    }
    assertCompactionKeeps(
        theirs.keySet().stream()
            .filter(folder -> RowRules.isBinary(theirs.get(folder)))
            .collect(toMap(folder -> folder, theirs::get)));
    assertThat(RowJobs.read(dir.resolve("rewritten"), RowFormat.ORC, Everything.class))
        .usingRecursiveComparison()
        .isEqualTo(EVERYTHING);
    assertThat(RowJobs.read(dir.resolve("nests"), RowFormat.PARQUET, Nest.class))
        .containsExactlyInAnyOrderElementsOf(NESTS);
  }

  /** Spark reads the same of its files once they are doubled and merged, old dates and all. */
  private void assertCompactionKeeps(Map<Path, RowFormat> folders) throws Exception {
    List<String> sql =
        new ArrayList<>(
            List.of(
                "CREATE OR REPLACE TEMP VIEW items AS "
                    + VALUES.formatted("TIMESTAMP_NTZ", "TIMESTAMP")));
    for (Path folder : folders.keySet()) {
      for (Path part : parts(folder)) {
        Files.copy(part, folder.resolve("copy-" + part.getFileName()));
      }
      assertThat(Tools.run(new Configuration(), "compact", "--min-age=0", folder.toString()))
          .isZero();
      assertThat(parts(folder)).hasSize(1);
      sql.add(
          DIFFERENCES.formatted(
              folders.get(folder) + ".`" + folder + "`",
              "(SELECT * FROM items UNION ALL SELECT * FROM items)"));
    }
    assertThat(countsInSpark(sql)).hasSize(folders.size()).containsOnly("[0]");
  }

  private static List<String> countsInSpark(List<String> sql) throws Exception {
    try {
      return Engine.SPARK_4.show(sql.toArray(String[]::new)).stream()
          .filter(row -> row.matches("\\[\\d+]"))
          .toList();
    } finally {
      for (String key : REBASED) {
        Engine.SPARK_4.run("RESET spark.sql." + key + "RebaseModeInWrite");
      }
    }
  }

  private static List<Path> parts(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> !FileNames.isHidden(file.getFileName().toString())).toList();
    }
  }

  @Test
  @Tag("readers")
  void sparkAndWeReadEachOthersPartitions() throws Exception {
    List<PartitionsAndSideOutputsIT.Sale> sales = PartitionsAndSideOutputsIT.awkwardSales();
    PartitionsAndSideOutputsIT.write(sales, RowFormat.PARQUET, true, dir.resolve("ours"));
    Engine.SPARK_4.run(
        "CREATE OR REPLACE TEMP VIEW sales USING parquet OPTIONS (path '%s/ours')".formatted(dir),
        "INSERT OVERWRITE DIRECTORY '%s/seen' USING parquet SELECT * FROM sales".formatted(dir),
        """
        CREATE TABLE theirs USING csv OPTIONS (header true) PARTITIONED BY (day, `Country Code`)
        LOCATION '%s/theirs' AS SELECT * FROM sales WHERE id < 5 OR id BETWEEN 6 AND 16\
        """
            .formatted(dir));
    assertThat(
            RowJobs.read(
                dir.resolve("seen"), RowFormat.PARQUET, PartitionsAndSideOutputsIT.Sale.class))
        .containsExactlyInAnyOrderElementsOf(PartitionsAndSideOutputsIT.asOthersSee(sales));
    assertThat(
            RowJobs.read(
                dir.resolve("theirs"), RowFormat.CSV, PartitionsAndSideOutputsIT.Sale.class))
        .containsExactlyInAnyOrderElementsOf(
            PartitionsAndSideOutputsIT.asOthersSee(sales).stream()
                .filter(sale -> sale.id() != 5 && sale.id() <= 16)
                .toList());
  }
}
