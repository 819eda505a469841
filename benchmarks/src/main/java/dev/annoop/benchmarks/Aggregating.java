package dev.annoop.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.TextFiles;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What aggregates and limits cost where they help least, and whether queries give TPC-H's published
 * answers.
 */
final class Aggregating {
  private Aggregating() {}

  static void time() throws IOException, InterruptedException {
    Path items = Tpch.TABLES.items();
    Map<String, String> small = Map.of("HADOOP_OPTS", "-Xmx256m");
    double[] seconds =
        Race.medians(
            () ->
                LocalRuns.start(
                    LocalRuns.FORMATS_JAR,
                    small,
                    "by-hand",
                    LocalRuns.ANNOOP,
                    "reduce-lines",
                    items),
            () ->
                LocalRuns.start(
                    LocalRuns.FORMATS_JAR,
                    small,
                    "annoop",
                    LocalRuns.ANNOOP,
                    "aggregate-lines",
                    items),
            () ->
                LocalRuns.start(
                    LocalRuns.FORMATS_JAR, Map.of(), "scan", LocalRuns.ANNOOP, "scan-items", items),
            () ->
                LocalRuns.start(
                    LocalRuns.FORMATS_JAR, Map.of(), "top", LocalRuns.ANNOOP, "top-items", items));
    String hashes = "SELECT count(*), sum(hash(*COLUMNS(*))) FROM '%s/*.parquet'";
    Race.checkAgree(
        Inputs.inDuckDb(hashes.formatted(LocalRuns.output("by-hand"))),
        Inputs.inDuckDb(hashes.formatted(LocalRuns.output("annoop"))));
    Race.checkAgree(
        Inputs.inDuckDb(
            "FROM '%s/*.parquet' ORDER BY extendedprice DESC, orderkey, linenumber LIMIT 10"
                .formatted(items)),
        Inputs.inDuckDb("FROM '%s/*.parquet'".formatted(LocalRuns.output("top"))));
    System.out.printf(
        Locale.ROOT,
        "%-52s %.2f s, or %.2f s with a reducer: %.2fx%n%-52s %.2f s, or %.2f s to scan it:"
            + " %.2fx%n",
        "A group for each row of lineitem, 256 MB heap",
        seconds[1],
        seconds[0],
        seconds[1] / seconds[0],
        "The top ten of lineitem",
        seconds[3],
        seconds[2],
        seconds[3] / seconds[2]);
  }

  /**
   * The generator's jar has the answers for a hundredth of scale 1. Two reducers bring in the
   * second pass.
   */
  static void checkAnswers() throws IOException, InterruptedException {
    TpchTables tables = new TpchTables(0.01);
    Path items = tables.items();
    Map<String, List<Object>> queries =
        new TreeMap<>(
            Map.of(
                "q1", List.of("pricing-summary", items),
                "q3",
                    List.of(
                        "shipping-priority",
                        "--customers",
                        tables.customers(),
                        "--orders",
                        tables.orders(),
                        "--items",
                        items),
                "q6", List.of("revenue-change", items)));
    try (MiniCluster cluster = new MiniCluster(1, 2, "")) {
      for (Map.Entry<String, List<Object>> query : queries.entrySet()) {
        LocalRuns.start(
                LocalRuns.FORMATS_JAR, Map.of(), "annoop", LocalRuns.ANNOOP, query.getValue())
            .await()
            .succeeded();
        checkAnswer(query.getKey(), "locally", LocalRuns.output("annoop"));
        // The cluster is on this machine, so its tasks can read the local disk.
        cluster
            .hadoopJar(
                LocalRuns.TARGET,
                LocalRuns.FORMATS_JAR,
                LocalRuns.ANNOOP,
                query.getValue().stream()
                    .map(argument -> argument instanceof Path path ? "file:" + path : argument)
                    .toList(),
                "--reducers=2",
                "--overwrite",
                "file:" + LocalRuns.output("on-yarn"))
            .await()
            .succeeded();
        checkAnswer(query.getKey(), "on YARN", LocalRuns.output("on-yarn"));
      }
    }
  }

  private static void checkAnswer(String query, String where, Path output) throws IOException {
    try (InputStream in =
        requireNonNull(TpchTable.class.getResourceAsStream("queries/" + query + ".result"))) {
      Race.checkAgree(
          cells(Stream.of(new String(in.readAllBytes(), UTF_8))),
          cells(TextFiles.parts(output).stream()));
    }
    System.out.println(query + " has the published answer " + where);
  }

  /** Of files that start with a line of their own. Some published numbers lack their ".00". */
  private static List<String> cells(Stream<String> files) {
    return files
        .flatMap(file -> file.lines().skip(1))
        .flatMap(Pattern.compile("[|,]")::splitAsStream)
        .map(cell -> cell.replaceFirst("\\.00$", ""))
        .toList();
  }
}
