package dev.annoop.benchmarks;

import dev.annoop.benchmarks.jobs.CountPrefixesDriver;
import dev.annoop.harness.Command;
import dev.annoop.harness.TextFiles;
import dev.annoop.tools.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;

/** What it costs to keep a table: taking the new files among many, and compacting. */
final class Keeping {
  private static final int RUNS = 2000;

  private Keeping() {}

  /** Links to the same files, so that a run may change the folder. */
  private static Path linked(Path folder, Path copy) throws IOException {
    for (Path file : Inputs.files(folder)) {
      Path link = copy.resolve(folder.relativize(file));
      Files.createDirectories(link.resolve("..").normalize());
      Files.createLink(link, file);
    }
    return copy;
  }

  /** Copies that each have a first line of their own, since a link would be known as read. */
  private static void landNew(Path folder, Path landing) throws IOException {
    for (Path file : Inputs.files(folder)) {
      String name = "new-" + System.nanoTime();
      TextFiles.write(landing.resolve("new").resolve(name), name + "\n" + Files.readString(file));
    }
  }

  private static Path fresh(String name) {
    FileUtil.fullyDelete(LocalRuns.output(name).toFile());
    return LocalRuns.output(name);
  }

  private static Command start(Path jar, Object... arguments) throws IOException {
    return new Command(
        LocalRuns.TARGET,
        Map.of("HADOOP_OPTS", "-Xmx256m"),
        LocalRuns.TARGET.resolve("../../example-jobs/run"),
        "--jar",
        jar,
        List.of(arguments));
  }

  static void newFiles() throws IOException, InterruptedException {
    Path landing = linked(Inputs.logs(200_000), fresh("landing"));
    Path hundred = Inputs.logs(100);
    List<Object> ingest =
        List.of(LocalRuns.ANNOOP, "count-prefixes", "--only-new", landing, fresh("table"));
    start(LocalRuns.JAR, ingest).await().succeeded();
    double[] seconds =
        Race.medians(
            () -> {
              landNew(hundred, landing);
              return start(LocalRuns.JAR, ingest);
            },
            () ->
                start(
                    LocalRuns.JAR,
                    LocalRuns.ANNOOP,
                    "count-prefixes",
                    "--include=day-0000/host-0*",
                    landing,
                    fresh("listed")));
    System.out.printf(
        Locale.ROOT,
        "%-52s %.2f s, or %.2f s to list them all and read 100: %.2fx%n",
        "100 new files beside 200,000, 256 MB heap",
        seconds[0],
        seconds[1],
        seconds[0] / seconds[1]);
  }

  /** Both tables are timed in turn at the end, so that the JVM is as warm for each. */
  static void manyRuns() throws IOException, InterruptedException {
    Path home = fresh("runs");
    for (int run = 0; run < RUNS; run++) {
      ingestOne(home.resolve("old"), run);
    }
    double[][] millis = new double[2][10];
    for (int run = -5; run < 10; run++) {
      double young = ingestOne(home.resolve("young"), run + 5);
      if (run >= 0) {
        millis[0][run] = young;
        millis[1][run] = ingestOne(home.resolve("old"), RUNS + run);
      }
    }
    double[] whole =
        Race.medians(
            () -> ingestAsProcess(home.resolve("young")),
            () -> ingestAsProcess(home.resolve("old")));
    System.out.printf(
        Locale.ROOT,
        "%-52s %.0f ms, and %.0f ms after %,d; as a process, %.2f s and %.2f s%n",
        "Ingest one file, after about ten runs",
        Race.median(millis[0]),
        Race.median(millis[1]),
        RUNS,
        whole[0],
        whole[1]);
  }

  private static Command ingestAsProcess(Path home) throws IOException {
    Path landing =
        TextFiles.write(
                home.resolve("landing-" + System.nanoTime() + "/log"), "200 " + System.nanoTime())
            .resolve("..")
            .normalize();
    return start(
        LocalRuns.JAR,
        LocalRuns.ANNOOP,
        "count-prefixes",
        "--only-new",
        landing,
        home.resolve("table"));
  }

  /** The landing folder is emptied after each run. */
  private static double ingestOne(Path home, int run) throws IOException {
    Path file = TextFiles.write(home.resolve("landing/" + run), "200 " + "x".repeat(run));
    long started = System.nanoTime();
    Race.checkAgree(
        1L,
        new CountPrefixesDriver()
            .withOnlyNew(true)
            .execute(home + "/landing", home + "/table")
            .recordsRead());
    double millis = (System.nanoTime() - started) / 1e6;
    Files.delete(file);
    return millis;
  }

  static void compact() throws IOException, InterruptedException {
    Path logs = Inputs.logs(20_000);
    Path orders = Tpch.TABLES.smallOrders();
    double[] seconds =
        Race.medians(
            () -> compact(linked(logs, fresh("logs"))),
            () -> LocalRuns.start("", "counted", LocalRuns.ANNOOP, "count-prefixes", logs));
    double[][] parquet = new double[4][Race.RUNS];
    for (int run = 0; run < Race.RUNS; run++) {
      Contest.twice(
          Peers.startJava(
              Keeping.class,
              linked(orders, fresh("orders-first")),
              linked(orders, fresh("orders"))),
          parquet[0],
          parquet[1],
          run);
      if (Peers.WITH_SPARK) {
        Contest.twice(new Contest("compact").of(orders).startSpark(), parquet[2], parquet[3], run);
      }
    }
    LocalRuns.start("", "recounted", LocalRuns.ANNOOP, "count-prefixes", LocalRuns.output("logs"))
        .await()
        .succeeded();
    LocalRuns.checkAgree("counted", "recounted");
    String hashes = "SELECT count(*), sum(hash(*COLUMNS(*))) FROM '%s/*.parquet'";
    Race.checkAgree(
        Inputs.inDuckDb(hashes.formatted(orders)),
        Inputs.inDuckDb(hashes.formatted(LocalRuns.output("orders"))));
    System.out.printf(
        Locale.ROOT,
        "%-52s %.2f s, or %.2f s to count their lines%n%-52s %.2f s, warm %.2f s; Spark %.2f s,"
            + " warm %.2f s%n",
        "Compact 20,000 text files",
        seconds[0],
        seconds[1],
        "Compact 2,000 Parquet files",
        Race.median(parquet[0]),
        Race.median(parquet[1]),
        Race.median(parquet[2]),
        Race.median(parquet[3]));
  }

  /** Compacts two tables, and prints the seconds of the second. */
  public static void main(String[] tables) throws Exception {
    Race.checkAgree(0, Tools.run(new Configuration(), "compact", tables[0]));
    long started = System.nanoTime();
    Race.checkAgree(0, Tools.run(new Configuration(), "compact", tables[1]));
    System.out.println((System.nanoTime() - started) / 1e9);
  }

  private static Command compact(Path table) throws IOException {
    return new Command(
        LocalRuns.TARGET,
        Map.of(),
        LocalRuns.TARGET.resolve("../../tools/run"),
        "--no-build",
        "compact",
        "--min-age=0",
        table);
  }
}
