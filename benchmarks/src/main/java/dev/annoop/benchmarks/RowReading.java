package dev.annoop.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.annoop.harness.MiniCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Reading rows, against the usual ways to read the same files. */
final class RowReading {
  private RowReading() {}

  static void csv() throws IOException, InterruptedException {
    Path events = Inputs.events(5_000_000);
    double[] seconds =
        Race.medians(
            () -> LocalRuns.start("", "stock", LocalRuns.ANNOOP, "split-totals", events),
            () -> LocalRuns.start("", "annoop", LocalRuns.ANNOOP, "row-totals", events));
    LocalRuns.checkAgree("stock", "annoop");
    Race.print("5,000,000 rows of CSV, against String.split", seconds[0], seconds[1]);
  }

  static void parquet() throws IOException, InterruptedException {
    Path files = Inputs.parquetFiles(5000);
    Map<String, String> libraries =
        Map.of(
            "HADOOP_CLASSPATH",
            MiniCluster.classPath()
                .map(Path::toString)
                .filter(
                    jar -> jar.matches(".*/(parquet-|aircompressor|jts-core|commons-pool)[^/]*"))
                .collect(joining(File.pathSeparator)));
    double[] seconds =
        Race.medians(
            () ->
                LocalRuns.start(
                    LocalRuns.JAR,
                    libraries,
                    "stock",
                    LocalRuns.STOCK,
                    LocalRuns.stockScratch(),
                    "parquet",
                    files),
            () ->
                LocalRuns.start(
                    LocalRuns.FORMATS_JAR,
                    Map.of(),
                    "annoop",
                    LocalRuns.ANNOOP,
                    "count-parquet",
                    files));
    LocalRuns.checkAgree("stock", "annoop");
    Race.print("5,000 Parquet files", seconds[0], seconds[1]);
  }
}
