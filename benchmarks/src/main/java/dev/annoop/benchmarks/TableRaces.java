package dev.annoop.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.annoop.harness.Command;
import dev.annoop.harness.Spark;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.tools.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;

/**
 * Iceberg tables, against a warm Spark on the same tables. Both write with the tables' own codec,
 * zstd.
 */
final class TableRaces {
  /**
   * In a step, this stands for "first" in the run that warms the process up, and then for "timed".
   */
  private static final String RUN = "{run}";

  private static final List<String> RUNS = List.of("first", "timed");
  private static final Path HOME = LocalRuns.output("tables");

  private final Spark spark =
      new Spark(
          Files.createDirectories(LocalRuns.TARGET.resolve("spark-iceberg")), "spark-iceberg");

  private TableRaces() throws IOException, InterruptedException {
    FileUtil.fullyDelete(HOME.toFile());
  }

  private static String ours(String name) {
    return "iceberg:" + HOME.resolve(name);
  }

  private static String theirs(String name) {
    return Spark.tableAt(HOME.resolve(name));
  }

  static void loadAndRead() throws IOException, InterruptedException {
    TableRaces races = new TableRaces();
    Path csv = Inputs.converted(Tpch.TABLES.items(), "csv");
    races.race(
        "lineitem, CSV into a table",
        "items-" + RUN,
        List.of("load-items", csv, ours("items-" + RUN)),
        List.of(
            "CREATE OR REPLACE TEMP VIEW t (%s) USING csv OPTIONS (header true, path '%s')"
                .formatted(TpchTables.ITEM, csv),
            "CREATE TABLE %s USING iceberg AS SELECT * FROM t".formatted(theirs("items-" + RUN))));
    double[][] seconds = new double[2][Race.RUNS];
    Path folder = Files.createDirectories(HOME.resolve("folder"));
    for (Path file : Inputs.files(HOME.resolve("items-timed/data"))) {
      Files.createLink(folder.resolve(file.getFileName()), file);
    }
    races.race(
        "Q1 from that table",
        "",
        List.of("pricing-summary", "--overwrite", ours("items-timed"), HOME.resolve("q1")),
        List.of(
            "INSERT OVERWRITE DIRECTORY '%s' USING csv %s"
                .formatted(
                    HOME.resolve("q1-spark"),
                    Tpch.Q1.replace("FROM t", "FROM " + theirs("items-timed")))));
    for (int run = 0; run < Race.RUNS; run++) {
      seconds[0][run] =
          warm("pricing-summary", "--overwrite", ours("items-timed"), HOME.resolve("q1"));
      seconds[1][run] = warm("pricing-summary", "--overwrite", folder, HOME.resolve("q1-folder"));
    }
    Race.checkAgree(
        TextFiles.parts(HOME.resolve("q1-folder")), TextFiles.parts(HOME.resolve("q1")));
    Race.checkAgree(cells(HOME.resolve("q1-spark"), 0), cells(HOME.resolve("q1"), 1));
    System.out.printf(
        Locale.ROOT,
        "%-52s %.2f s, and %.2f s from the same files in a folder%n",
        "Q1 from that table",
        Race.median(seconds[0]),
        Race.median(seconds[1]));

    races.create(
        "small-" + RUN,
        "",
        "SELECT /*+ REPARTITION(2000) */ * FROM parquet.`" + Tpch.TABLES.orders() + "`");
    races.race(
        "Compact 2,000 files of orders",
        "small-" + RUN,
        List.of("compact", ours("small-" + RUN)),
        List.of(
            "CALL disk.system.rewrite_data_files('%s')"
                .formatted(theirs("small-" + RUN).substring("disk.".length()))));
  }

  private static List<String> cells(Path folder, int header) throws IOException {
    return TextFiles.parts(folder).stream().flatMap(String::lines).skip(header).toList();
  }

  /** Half of them are new, and the others are spread over all orders. */
  private static Path changes(int round) throws IOException {
    return Inputs.derived(
        Tpch.TABLES.orders(),
        "changes-" + round,
        "parquet",
        "SELECT * REPLACE (orderkey + (row_number() OVER () % 2) * "
            + (round + 1) * 100_000_000L
            + " AS orderkey, 'changed' AS comment) FROM (FROM t ORDER BY hash(orderkey, "
            + round
            + ") LIMIT 30000)");
  }

  static void change() throws IOException, InterruptedException {
    TableRaces races = new TableRaces();
    String table = "orders-" + RUN;
    races.create(
        table,
        "PARTITIONED BY (years(orderdate))",
        "SELECT * FROM parquet.`" + Tpch.TABLES.orders() + "`");
    String merge =
        "MERGE INTO %s t USING parquet.`%s` s ON t.orderkey = s.orderkey WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
            .formatted(theirs(table), changes(0));
    List<Object> upsert = List.of("upsert-orders", changes(0), ours(table));
    races.race("Merge 30,000 changes into orders", table, upsert, List.of(merge));
    races.race(
        "Delete one customer",
        table,
        List.of("delete", "--where", "custkey = 370", ours(table)),
        List.of("DELETE FROM " + theirs(table) + " WHERE custkey = 370"));
    races.restore(table);
    races.spark.run(
        RUNS.stream()
            .map(
                run ->
                    "ALTER TABLE %s SET TBLPROPERTIES ('write.merge.mode' = 'merge-on-read')"
                        .formatted(theirs(table))
                        .replace(RUN, run))
            .toList());
    races.save(table);
    races.race("The merge against Spark's merge-on-read", table, upsert, List.of(merge));

    for (int round = 1; round <= 100; round++) {
      step(List.of("upsert-orders", changes(round).toString(), ours("orders-timed")));
    }
    double[][] seconds = new double[4][Race.RUNS];
    for (int state = 0; state < 2; state++) {
      for (int run = 0; run < Race.RUNS; run++) {
        seconds[state][run] =
            warm("merge-orders", "--overwrite", ours("orders-timed"), HOME.resolve("copy"));
        seconds[2 + state][run] =
            warm("sum-orders", "--overwrite", ours("orders-timed"), HOME.resolve("sums-" + state));
      }
      step(List.of("compact", ours("orders-timed")));
    }
    LocalRuns.checkAgree("tables/sums-0", "tables/sums-1");
    System.out.printf(
        Locale.ROOT,
        "%-52s to copy all columns %.2f s, to sum one %.2f s; after compact %.2f s and %.2f s%n",
        "A scan after 100 such merges",
        Race.median(seconds[0]),
        Race.median(seconds[2]),
        Race.median(seconds[1]),
        Race.median(seconds[3]));
  }

  /** Each of these has a heap of 512 MB. */
  static void scale() throws IOException, InterruptedException {
    FileUtil.fullyDelete(HOME.toFile());
    Path orders = Tpch.TABLES.orders();
    String copies =
        "SELECT t.* REPLACE (orderkey + 10000000 * (n + %d) AS orderkey) FROM t, range(14) AS r(n)"
            + " LIMIT 20000000";
    inSmallHeap(
        "Load 20 million orders",
        "merge-orders",
        Inputs.derived(orders, "20m", "parquet", copies.formatted(0)),
        ours("large"));
    inSmallHeap(
        "Merge 20 million into them",
        "upsert-orders",
        Inputs.derived(orders, "20m-later", "parquet", copies.formatted(7)),
        ours("large"));
    for (int run = 0; run < 10; run++) {
      step(
          List.of(
              "orders-by-key",
              "--append",
              Inputs.derived(
                      orders,
                      "10k-" + run,
                      "parquet",
                      "FROM t ORDER BY orderkey LIMIT 10000 OFFSET " + run * 10_000)
                  .toString(),
              ours("many")));
    }
    inSmallHeap(
        "Plan 100,000 files", "sum-orders", "--dry-run", ours("many"), HOME.resolve("sums"));
    inSmallHeap("Read them", "sum-orders", ours("many"), HOME.resolve("sums"));
  }

  private static void inSmallHeap(String what, Object... arguments)
      throws IOException, InterruptedException {
    long started = System.nanoTime();
    String summary =
        new Command(
                LocalRuns.TARGET,
                Map.of("HADOOP_OPTS", "-Xmx512m"),
                LocalRuns.TARGET.resolve("../../example-jobs/run"),
                "--jar",
                LocalRuns.FORMATS_JAR,
                LocalRuns.ANNOOP,
                List.of(arguments))
            .await(Duration.ofHours(1))
            .succeeded()
            .err();
    System.out.printf(
        Locale.ROOT,
        "%-52s %.1f s  %s%n",
        what,
        (System.nanoTime() - started) / 1e9,
        summary
            .lines()
            .filter(line -> line.matches(" +(Input|Merged) .*"))
            .collect(joining())
            .replaceAll(" +", " "));
  }

  /**
   * A run each hour, and a compaction each night that keeps a week's snapshots. Both tables are
   * timed in turn at the end.
   */
  static void manyRuns() throws IOException {
    FileUtil.fullyDelete(HOME.toFile());
    long[] ended = new long[2000];
    for (int run = 0; run < ended.length; run++) {
      ingestOne("old", run);
      ended[run] = System.currentTimeMillis();
      if (run % 24 == 7) {
        step(
            List.of(
                "compact",
                "--expire",
                1 + (ended[run] - ended[Math.max(0, run - 7 * 24)]) / 1000 + "s",
                ours("old")));
      }
    }
    double[][] millis = new double[2][10];
    for (int run = -5; run < 10; run++) {
      double young = ingestOne("young", run + 5);
      if (run >= 0) {
        millis[0][run] = young;
        millis[1][run] = ingestOne("old", ended.length + run);
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%-52s %.0f ms, and %.0f ms after 2,000%n",
        "Ingest one file into a table, after about ten runs",
        Race.median(millis[0]),
        Race.median(millis[1]));
  }

  private static double ingestOne(String table, int run) throws IOException {
    Path file =
        TextFiles.write(
            HOME.resolve("landing/" + run + ".json"),
            ("{\"orderkey\":%d,\"custkey\":1,\"orderstatus\":\"O\",\"totalprice\":1,\"orderdate\":\"2027-01-01\","
                 + "\"orderpriority\":\"1\",\"clerk\":\"c\",\"shippriority\":0,\"comment\":\"\"}")
                .formatted(run));
    long started = System.nanoTime();
    step(List.of("load-orders", "--only-new", HOME + "/landing", ours(table)));
    double millis = (System.nanoTime() - started) / 1e6;
    Files.delete(file);
    return millis;
  }

  private void create(String table, String partitioning, String query)
      throws IOException, InterruptedException {
    spark.run(
        RUNS.stream()
            .map(
                run ->
                    "CREATE TABLE %s USING iceberg %s AS %s"
                        .formatted(theirs(table), partitioning, query)
                        .replace(RUN, run))
            .toList());
    save(table);
  }

  /** No race deletes a data file, so a table's metadata is all that must be put back. */
  private void save(String table) throws IOException {
    for (String run : RUNS) {
      copy(
          HOME.resolve(table.replace(RUN, run) + "/metadata"),
          HOME.resolve(table.replace(RUN, run) + "-saved"));
    }
  }

  private void restore(String table) throws IOException {
    for (String run : table.isEmpty() ? List.<String>of() : RUNS) {
      Path folder = HOME.resolve(table.replace(RUN, run));
      if (Files.exists(Path.of(folder + "-saved"))) {
        copy(Path.of(folder + "-saved"), folder.resolve("metadata"));
      } else {
        FileUtil.fullyDelete(folder.toFile());
      }
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    FileUtil.fullyDelete(to.toFile());
    Files.createDirectories(to);
    for (Path file : Inputs.files(from)) {
      Files.copy(file, to.resolve(file.getFileName()));
    }
  }

  /**
   * @param table the one that both change, and whose rows must then agree; or ""
   */
  private void race(String what, String table, List<Object> annoop, List<String> statements)
      throws IOException, InterruptedException {
    double[][] seconds = new double[4][Race.RUNS];
    List<String> both =
        RUNS.stream()
            .flatMap(
                run ->
                    Stream.concat(
                        Stream.of("-- timed from here"),
                        statements.stream().map(statement -> statement.replace(RUN, run))))
            .toList();
    for (int run = 0; run < Race.RUNS; run++) {
      restore(table);
      if (Peers.WITH_SPARK) {
        Contest.twice(spark.start(both), seconds[2], seconds[3], run);
      }
      List<String> expected = run == 0 ? fingerprint(table) : null;
      restore(table);
      Contest.twice(Peers.startJava(TableRaces.class, annoop), seconds[0], seconds[1], run);
      if (expected != null) {
        Race.checkAgree(expected, fingerprint(table));
      }
    }
    double[] medians = Arrays.stream(seconds).mapToDouble(Race::median).toArray();
    System.out.printf(
        Locale.ROOT,
        "%-52s Annoop %5.2f s, warm %5.2f s  Spark %5.2f s, warm %5.2f s  %5.2fx warm Spark%n",
        what,
        medians[0],
        medians[1],
        medians[2],
        medians[3],
        medians[3] / medians[1]);
  }

  private List<String> fingerprint(String table) throws IOException, InterruptedException {
    return table.isEmpty() || !Peers.WITH_SPARK
        ? List.of()
        : spark.run(
            List.of("SELECT count(*), sum(hash(*)) FROM " + theirs(table.replace(RUN, "timed"))));
  }

  private static double warm(Object... step) throws IOException, InterruptedException {
    double[][] seconds = new double[2][1];
    Contest.twice(Peers.startJava(TableRaces.class, step), seconds[0], seconds[1], 0);
    return seconds[1][0];
  }

  /** Runs a job or a tool twice, and prints the seconds of the second run. */
  public static void main(String[] step) {
    long started = 0;
    for (String run : RUNS) {
      started = System.nanoTime();
      step(Stream.of(step).map(argument -> argument.replace(RUN, run)).toList());
    }
    System.out.println((System.nanoTime() - started) / 1e9);
  }

  private static void step(List<String> step) {
    Optional<JobDriver> job =
        step.get(0).matches("compact|delete")
            ? Optional.empty()
            : ServiceLoader.load(JobDriver.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(each -> each.define().name().equals(step.get(0)))
                .findFirst();
    if (job.isPresent()) {
      job.get().execute(step.stream().skip(1).toArray(String[]::new));
      return;
    }
    try {
      Race.checkAgree(0, Tools.run(new Configuration(), step.toArray(String[]::new)));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
