package dev.annoop.it.readers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Dialect;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.Command;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Engine;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.Samples;
import dev.annoop.harness.TextFiles;
import dev.annoop.tests.format.DialectsTest;
import dev.annoop.tests.format.DialectsTest.Cells;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Each dialect against the program that writes it. The peer gets the true values from JSON, so that
 * neither side's delimited text vouches for the other's.
 */
class DialectPeersIT {
  private static final String DIFFERENCES =
      "SELECT count(*) FROM ((SELECT * FROM ours EXCEPT ALL SELECT * FROM truth) UNION ALL (SELECT"
          + " * FROM truth EXCEPT ALL SELECT * FROM ours)) AS differing";

  @TempDir Path dir;

  private void checkTheirs(Path file, Dialect dialect, String nulls, List<Cells> rows)
      throws IOException {
    for (String size : List.of("1m", "13")) {
      assertThat(
              DialectsTest.read(
                  file, dialect, nulls, true, Cells.class, "--max-split-size=" + size))
          .as(dialect + " " + size)
          .containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RFC4180", "UNQUOTED"})
  void duckDb(Dialect dialect) throws Exception {
    List<Cells> rows = DialectsTest.awkward(dialect, 3, 300);
    String options =
        "FORMAT csv, HEADER"
            + (dialect == Dialect.UNQUOTED ? ", DELIMITER '\t', QUOTE '', ESCAPE ''" : "");
    try (DuckDb duck = new DuckDb()) {
      duck.run("CREATE TABLE truth (a text, n bigint, b text); CREATE TABLE ours AS FROM truth");
      duck.run(
          "COPY truth FROM '%s' (FORMAT json)".formatted(RowJobs.write(dir, RowFormat.JSON, rows)));
      duck.run(
          "COPY ours FROM '%s' (%s, ALLOW_QUOTED_NULLS false, AUTO_DETECT false)"
              .formatted(DialectsTest.write(dir, dialect, null, true, rows), options));
      assertThat(duck.run(DIFFERENCES)).containsExactly("0");
      duck.run("COPY truth TO '%s/theirs' (%s)".formatted(dir, options));
    }
    checkTheirs(dir.resolve("theirs"), dialect, null, rows);
  }

  @Test
  @Tag("readers")
  void spark() throws Exception {
    List<Cells> rows = DialectsTest.awkward(Dialect.SPARK, 4, 300);
    String view =
        "CREATE OR REPLACE TEMP VIEW %s (a STRING, n BIGINT, b STRING) USING %s OPTIONS (path"
            + " '%s'%s)";
    // Spark reads "" as null unless null has a text of its own, and trims what it writes unless
    // told not to.
    List<String> differences =
        Engine.SPARK_4.show(
            view.formatted("truth", "json", RowJobs.write(dir, RowFormat.JSON, rows), ""),
            view.formatted(
                "ours",
                "csv",
                DialectsTest.write(dir, Dialect.SPARK, "NULL", true, rows),
                ", header true, multiLine true, lineSep '\n', nullValue 'NULL'"),
            DIFFERENCES,
            "INSERT OVERWRITE DIRECTORY '%s/theirs' USING csv OPTIONS (header true, ignoreLeadingWhiteSpace false, ignoreTrailingWhiteSpace false) SELECT * FROM truth"
                .formatted(dir));
    assertThat(differences).contains("[0]");
    checkTheirs(dir.resolve("theirs"), Dialect.SPARK, null, rows);
  }

  /** Runs statements in a server that has no socket. PostgreSQL does not run as root. */
  private String postgres(String... statements) throws Exception {
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxrwxrwx"));
    TextFiles.write(dir.resolve("script"), String.join("\n", statements) + "\n");
    String script =
        """
        bin=$(ls -d /usr/lib/postgresql/*/bin | tail -n 1)
        $bin/initdb --no-sync -E UTF8 --locale=C -D data >/dev/null && $bin/postgres --single -c exit_on_error=on -D data postgres <script
        """;
    List<String> user =
        System.getProperty("user.name").equals("root")
            ? List.of("runuser", "-u", "nobody", "--")
            : List.of();
    return new Command(dir, Map.of(), user, "sh", "-c", script).await().succeeded().out();
  }

  @ParameterizedTest
  @EnumSource(names = {"RFC4180", "COPY"})
  @Tag("peers")
  void postgreSql(Dialect dialect) throws Exception {
    List<Cells> rows = DialectsTest.awkward(dialect, 5, 300);
    String options = dialect == Dialect.COPY ? "FORMAT text, HEADER" : "FORMAT csv, HEADER";
    assertThat(
            postgres(
                "CREATE TABLE ours (a text, n bigint, b text)",
                "CREATE TABLE truth AS SELECT row.* FROM string_to_table(rtrim(pg_read_file('%s'), chr(10)), chr(10)) AS line, json_populate_record(NULL::ours, line::json) AS row"
                    .formatted(RowJobs.write(dir, RowFormat.JSON, rows)),
                "COPY ours FROM '%s' (%s)"
                    .formatted(DialectsTest.write(dir, dialect, null, true, rows), options),
                DIFFERENCES,
                "COPY truth TO '%s/theirs' (%s)".formatted(dir, options)))
        .contains("count = \"0\"");
    checkTheirs(dir.resolve("theirs"), dialect, null, rows);
  }

  @Row
  record Timed(LocalDateTime a, LocalDate b, BigDecimal c) {}

  /** The rows as Hive reads them from our file. What it writes of them must read back. */
  private List<String> hive(String table, String columns, List<?> rows) throws Exception {
    Path ours =
        DialectsTest.write(
            Files.createDirectory(dir.resolve(table)), Dialect.HIVE, null, false, rows);
    Path theirs = dir.resolve(table + "-theirs");
    Engine.HIVE.run(
        "CREATE EXTERNAL TABLE %s (%s) LOCATION '%s'".formatted(table, columns, ours.getParent()),
        "INSERT OVERWRITE DIRECTORY '%s' SELECT * FROM %s".formatted(theirs, table));
    assertThat(DialectsTest.read(theirs, Dialect.HIVE, null, false, rows.get(0).getClass()))
        .isEqualTo(rows);
    return Engine.HIVE.run("SELECT * FROM " + table).stream().map(DialectPeersIT::show).toList();
  }

  private static String show(List<Object> row) {
    return row.stream().map(value -> value == null ? null : "<" + value + ">").toList().toString();
  }

  @Test
  @Tag("readers")
  void hive() throws Exception {
    List<Cells> rows = DialectsTest.awkward(Dialect.HIVE, 6, 300);
    assertThat(hive("cells", "a STRING, n BIGINT, b STRING", rows))
        .isEqualTo(rows.stream().map(row -> show(Samples.fields(row))).toList());
    assertThat(
            hive(
                "timed",
                "a TIMESTAMP, b DATE, c DECIMAL(5,2)",
                List.of(
                    new Timed(
                        LocalDateTime.parse("2027-01-02T03:04:05.5"),
                        LocalDate.of(2027, 1, 2),
                        new BigDecimal("1.25")))))
        .containsExactly("[<2027-01-02 03:04:05.5>, <2027-01-02>, <1.25>]");
  }
}
