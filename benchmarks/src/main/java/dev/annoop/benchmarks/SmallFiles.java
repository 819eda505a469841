package dev.annoop.benchmarks;

import static dev.annoop.benchmarks.LocalRuns.checkAgree;

import dev.annoop.benchmarks.jobs.SlowFileSystem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/** Counts the lines of many small logs, with two tasks at once on both sides. */
final class SmallFiles {
  private static final int FILES = 20_000;
  private static final int SLOW_FILES = 10_000;
  private static final List<String> ANNOOP = List.of(LocalRuns.ANNOOP, "count-prefixes");

  private SmallFiles() {}

  private static List<Object> stock(Path logs, Object... options) throws IOException {

    return List.of(
        LocalRuns.STOCK,
        LocalRuns.stockScratch(),
        "-D" + FileInputFormat.SPLIT_MAXSIZE + "=" + (Inputs.bytes(logs) / 2 + 1),
        List.of(options),
        "count");
  }

  static void onLocalDisk() throws IOException, InterruptedException {
    Path logs = Inputs.logs(FILES);
    Path joined = Inputs.joinedLogs(FILES);
    Path tenfold = Inputs.logs(10 * FILES);
    List<Object> stock = stock(logs);
    double[] seconds =
        Race.medians(
            () -> LocalRuns.start("", "stock", stock, logs),
            () -> LocalRuns.start("", "annoop", ANNOOP, logs),
            () -> LocalRuns.start("", "floor", stock, joined),
            () -> LocalRuns.start("", "tenfold", ANNOOP, tenfold));
    checkAgree("stock", "annoop");
    checkAgree("floor", "annoop");
    Path joinedTenfold = Inputs.joinedLogs(10 * FILES);
    LocalRuns.start("", "floor", stock(joinedTenfold), joinedTenfold).await().succeeded();
    checkAgree("floor", "tenfold");

    Race.print("20,000 files, local disk", seconds[0], seconds[1]);
    System.out.printf(
        Locale.ROOT,
        "  stock on the same lines in one file: %.2f s; Annoop takes %.2fx that%n",
        seconds[2],
        seconds[1] / seconds[2]);
    System.out.printf(
        Locale.ROOT,
        "  Annoop on 200,000 files: %.2f s, %.2fx its time for 20,000%n",
        seconds[3],
        seconds[3] / seconds[1]);
  }

  static void inArchives() throws IOException, InterruptedException {
    Path logs = Inputs.logs(FILES);
    Path tar = Inputs.packedLogs(FILES, "all.tar.gz");
    Path zip = Inputs.packedLogs(FILES, "all.zip");
    Path tenfold = Inputs.packedLogs(10 * FILES, "all.tar.gz");
    double[] seconds =
        Race.medians(
            () -> LocalRuns.start("", "folder", ANNOOP, logs),
            () -> LocalRuns.start("", "tar", ANNOOP, tar),
            () -> LocalRuns.start("", "zip", ANNOOP, zip),
            () ->
                LocalRuns.start(
                    "", "skipping", ANNOOP, "--skip-bad-files=1", "--skip-bad-records=1", logs),
            () -> LocalRuns.start("-Xmx256m", "tenfold", ANNOOP, tenfold));
    for (String output : List.of("tar", "zip", "skipping")) {
      checkAgree("folder", output);
    }
    LocalRuns.start("", "folder", ANNOOP, Inputs.joinedLogs(10 * FILES)).await().succeeded();
    checkAgree("folder", "tenfold");
    List<String> inputs =
        List.of(
            "20,000 logs in a folder",
            "  in one .tar.gz",
            "  in one .zip",
            "  in a folder, skipping on",
            "200,000 in one .tar.gz, 256 MB heap");
    for (int i = 0; i < seconds.length; i++) {
      System.out.printf(
          Locale.ROOT,
          "%-52s %6.2f s  %5.2fx the first%n",
          inputs.get(i),
          seconds[i],
          seconds[i] / seconds[0]);
    }
  }

  static void withSlowOpens() throws IOException, InterruptedException {
    Path logs = Inputs.logs(SLOW_FILES);
    String slow = "-Dfs.slow.impl=" + SlowFileSystem.class.getName();
    List<Object> stock = stock(logs, slow);
    double[] seconds =
        Race.medians(
            () -> LocalRuns.start("", "stock", stock, "slow:" + logs),
            () -> LocalRuns.start("", "annoop", ANNOOP, slow, "slow:" + logs));
    checkAgree("stock", "annoop");
    Race.print("10,000 files, 20 ms for each open", seconds[0], seconds[1]);
  }

  static void onCluster() throws IOException, InterruptedException {
    Path logs = Inputs.logs(FILES);
    try (ClusterRuns cluster = new ClusterRuns()) {
      cluster.load(logs, "/logs");
      for (List<String> runner : List.of(List.of("-jt", "local"), List.<String>of())) {
        cluster.race(
            "20,000 files, HDFS, " + (runner.isEmpty() ? "YARN" : "local runner"),
            "/logs",
            stock(logs, runner),
            List.of(ANNOOP, runner),
            Function.identity());
      }
    }
  }
}
