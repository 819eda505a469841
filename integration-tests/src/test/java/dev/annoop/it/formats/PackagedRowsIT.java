package dev.annoop.it.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.DuckDb;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jobs with rows, from their packaged jar. */
class PackagedRowsIT {
  private static final String SESSIONS =
      """
      SELECT "user", sum((gap IS NULL OR gap > 1800)::int), sum(millis) FROM (
        SELECT *, time - lag(time) OVER (PARTITION BY "user" ORDER BY time) AS gap FROM '%s/events/*.csv') GROUP BY 1 ORDER BY 1\
      """;

  @TempDir static Path shared;
  private static List<String> expected;

  @TempDir Path dir;

  @BeforeAll
  static void events() throws Exception {
    Random random = new Random(1);
    for (int file = 0; file < 3; file++) {
      TextFiles.write(
          shared.resolve("events/" + file + ".csv"),
          Stream.generate(
                  () ->
                      "u%d,%d,/a,%d\n"
                          .formatted(
                              random.nextInt(200), random.nextInt(100_000), random.nextInt(5000)))
              .limit(4000)
              .collect(joining("", "user,time,page,millis\n", "")));
    }
    expected = query(SESSIONS.formatted(shared));
    TextFiles.write(shared.resolve("events/bad"), "user,time,millis\nu1,noon,1\n");
  }

  private static List<String> query(String sql) throws Exception {
    try (DuckDb duck = new DuckDb()) {
      return duck.run(sql);
    }
  }

  @ParameterizedTest
  @CsvSource({"3.3.6,plain", "3.4.2,plain", "3.5.0,plain", "3.5.0,shaded"})
  void fromCsvThroughParquetToAvro(String hadoop, String client) throws Exception {
    Project.assumeInMatrix(hadoop, client, 17);
    Map<String, String> environment =
        Map.of(
            "HADOOP_VERSION",
            hadoop,
            "HADOOP_CLIENT",
            client,
            "HADOOP_OPTS",
            "-XX:TieredStopAtLevel=1");
    Project.run(
            Project.FORMATS_JAR,
            dir,
            environment,
            "sessions",
            "--reducers=5",
            "--skip-bad-records=1",
            "--compress=zstd",
            shared.resolve("events"),
            "usage")
        .await()
        .succeeded();
    Project.run(Project.module("tools"), dir, environment, "compact", "usage").await().succeeded();
    Project.run(Project.FORMATS_JAR, dir, environment, "export", "usage", "avro")
        .await()
        .succeeded();
    assertThat(query("FROM '" + dir + "/usage/*-merged-*.parquet' ORDER BY 1")).isEqualTo(expected);
    List<String> exported = new ArrayList<>();
    try (org.apache.avro.file.DataFileReader<org.apache.avro.generic.GenericRecord> avro =
        new org.apache.avro.file.DataFileReader<>(
            dir.resolve("avro/part-m-00000.avro").toFile(),
            new org.apache.avro.generic.GenericDatumReader<>())) {
      avro.forEach(
          row ->
              exported.add(
                  row.get("user") + "\t" + row.get("sessions") + "\t" + row.get("millis")));
    }
    assertThat(exported).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void onYarn() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    cluster.upload(shared.resolve("events"), "/rows/events");
    cluster
        .hadoopJar(
            dir,
            Project.FORMATS_JAR,
            "sessions",
            "--reducers=2",
            "--max-split-size=60k",
            "--skip-bad-records=1",
            "/rows/events",
            "/rows/usage")
        .await()
        .succeeded();
    cluster.download("/rows/usage", dir.resolve("usage"));
    assertThat(query("FROM '" + dir + "/usage/part*.parquet' ORDER BY 1")).isEqualTo(expected);
  }

  @Test
  @Tag("ci")
  void withTotalOrderAndACombinerOnYarn() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    cluster.upload(shared.resolve("events"), "/latest/events");
    cluster
        .hadoopJar(
            dir,
            Project.jarWithTestJobs(dir),
            "dev.annoop.testjobs.LatestDriver",
            "--reducers=2",
            "--skip-bad-records=1",
            "/latest/events",
            "/latest/out")
        .await()
        .succeeded();
    assertThat(String.join("", cluster.parts("/latest/out")).lines().toList())
        .isEqualTo(
            query(
                "SELECT \"user\", \"user\", max(time) FROM '"
                    + shared
                    + "/events/*.csv' GROUP BY 1 ORDER BY 1"));
  }

  @Test
  @Tag("faults")
  void twentyMillionSortedValuesOfOneKeyInASmallHeap() throws Exception {
    // Every 20th gap is long, and the times come in no order.
    query(
        "COPY (SELECT 'u' AS \"user\", n + n // 20 * 2000 AS time, 1 AS millis FROM (SELECT range * 7919 %% 20000000 AS n FROM range(20000000))) TO '%s/hot.csv'"
            .formatted(dir));
    Project.run(
            Project.FORMATS_JAR,
            dir,
            Map.of("HADOOP_OPTS", "-Xmx256m"),
            "sessions",
            "hot.csv",
            "out")
        .await()
        .succeeded();
    assertThat(query("FROM '" + dir + "/out/part*.parquet'"))
        .containsExactly("u\t1000000\t20000000");
  }
}
