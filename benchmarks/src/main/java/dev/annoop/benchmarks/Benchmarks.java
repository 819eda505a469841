package dev.annoop.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.util.NativeCodeLoader;
import org.apache.hadoop.util.VersionInfo;

/** Runs the suites that its arguments name, or all of them. */
public final class Benchmarks {
  private interface Suite {
    void run() throws Exception;
  }

  private Benchmarks() {}

  public static void main(String[] args) throws Exception {
    // The mini-cluster's web servers log here.
    java.util.logging.LogManager.getLogManager().reset();
    Map<String, Suite> suites = new LinkedHashMap<>();
    suites.put("local", SmallFiles::onLocalDisk);
    suites.put("archives", SmallFiles::inArchives);
    suites.put("latency", SmallFiles::withSlowOpens);
    suites.put("cluster", SmallFiles::onCluster);
    suites.put("queries", Tpch::queries);
    suites.put("scans", new Scans(10_000_000)::run);
    suites.put("long-scans", new Scans(100_000_000)::run);
    suites.put("conversions", Tpch::conversions);
    suites.put("shapes", Tpch::shapes);
    suites.put("orc", Tpch::orc);
    suites.put("aggregates", Aggregating::time);
    suites.put("answers", Aggregating::checkAnswers);
    suites.put("new-files", Keeping::newFiles);
    suites.put("many-runs", Keeping::manyRuns);
    suites.put("compact", Keeping::compact);
    suites.put("tables", TableRaces::loadAndRead);
    suites.put("merges", TableRaces::change);
    suites.put("large-tables", TableRaces::scale);
    suites.put("many-commits", TableRaces::manyRuns);
    suites.put("words", Shuffling::words);
    suites.put("sessions", Shuffling::sessions);
    suites.put("join", Shuffling::join);
    suites.put("steps", Stepping::time);
    suites.put("distinct", Shuffling::distinct);
    suites.put("sort", Sorting::time);
    suites.put("yarn", Shuffling::onYarn);
    suites.put("balance", Sorting::balance);
    suites.put("scale", Sorting::scale);
    suites.put("rows", RowReading::csv);
    suites.put("parquet", RowReading::parquet);
    suites.put("output", TextOutput::compare);
    suites.put("kit", KitRuns::time);
    suites.put("compile", Compiling::compare);
    List<String> names = args.length == 0 ? List.copyOf(suites.keySet()) : List.of(args);
    if (!suites.keySet().containsAll(names)) {
      System.err.println("The suites are " + String.join(", ", suites.keySet()) + ".");
      System.exit(2);
    }
    System.out.printf(
        "%d cores, JDK %s, Hadoop %s %s its native library; medians of %d runs%n",
        Runtime.getRuntime().availableProcessors(),
        Runtime.version(),
        VersionInfo.getVersion(),
        NativeCodeLoader.isNativeCodeLoaded() ? "with" : "without",
        Race.RUNS);
    for (String name : names) {
      requireNonNull(suites.get(name)).run();
    }
    // The mini-cluster leaves threads behind.
    System.exit(0);
  }
}
