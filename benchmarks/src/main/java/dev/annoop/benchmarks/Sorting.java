package dev.annoop.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.harness.Command;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.zip.CRC32C;

/**
 * Sorts lines of 100 bytes in total order, sampling included, with two tasks at once on both sides.
 */
final class Sorting {
  private static final int LINES = 2_000_000;

  private Sorting() {}

  private static Command annoop(String jvmOptions, String output, Path input, int reducers)
      throws IOException {
    return LocalRuns.start(
        jvmOptions, output, LocalRuns.ANNOOP, "sort-pairs", "--reducers", reducers, input);
  }

  private static Command stock(Path input, int reducers) throws IOException {
    return LocalRuns.start(
        "",
        "stock",
        LocalRuns.STOCK,
        LocalRuns.stockScratch(),
        Shuffling.twoSplits(input),
        "-Dmapreduce.job.reduces=" + reducers,
        "sort",
        input);
  }

  static void time() throws IOException, InterruptedException {
    Path input = Inputs.lines(LINES, "uniform");
    new Peers(
            "CREATE TEMP VIEW lines (k STRING, v STRING) USING csv OPTIONS (sep '\\t', path '"
                + input
                + "')",
            "SELECT k, v FROM lines ORDER BY k",
            "FROM read_csv('"
                + input
                + "/*', header = false, delim = '\t', columns = {k: text, v: text}) ORDER BY k")
        .race(
            "Sort 200 MB, 4 reducers", () -> stock(input, 4), () -> annoop("", "annoop", input, 4));
    for (String output : Peers.NAMES) {
      checkSorted(input, output);
    }
    checkSorted(input, "annoop");
  }

  /** Checks that the parts are sorted by key, and takes out the order among equal keys. */
  static List<String> inOrderOfWholeLines(List<String> parts) {
    List<String> lines = parts.stream().flatMap(String::lines).toList();
    List<String> sorted = lines.stream().sorted().toList();
    Race.checkAgree(
        sorted.stream().map(line -> line.substring(0, 10)).toList(),
        lines.stream().map(line -> line.substring(0, 10)).toList());
    return sorted;
  }

  static void balance() throws IOException, InterruptedException {
    for (String shape : List.of("uniform", "sorted", "zipf", "hot")) {
      Path input = Inputs.lines(LINES, shape);
      annoop("", "annoop", input, 16).await().succeeded();
      String stock = stock(input, 16).await().exit() == 0 ? imbalance(input, "stock") : "fails";
      System.out.printf(
          "%-52s stock %8s  Annoop %8s%n",
          "Largest part / mean, 16 reducers, " + shape, stock, imbalance(input, "annoop"));
    }
  }

  static void scale() throws IOException, InterruptedException {
    Path small = Inputs.lines(LINES, "uniform");
    Path large = Inputs.lines(10 * LINES, "uniform");
    double[] seconds =
        Race.medians(
            () -> annoop("-Xmx512m", "annoop", small, 4),
            () -> annoop("-Xmx512m", "tenfold", large, 4));
    checkSorted(small, "annoop");
    checkSorted(large, "tenfold");
    System.out.printf(
        Locale.ROOT,
        "%-52s 200 MB %.2f s, 2 GB %.2f s: %.2fx the time%n",
        "Sort in a 512 MB heap, 4 reducers",
        seconds[0],
        seconds[1],
        seconds[1] / seconds[0]);
  }

  private static List<Path> parts(String output) throws IOException {
    return Inputs.files(LocalRuns.output(output)).stream()
        .filter(file -> file.getFileName().toString().startsWith("part-"))
        .toList();
  }

  private static String imbalance(Path input, String output) throws IOException {
    checkSorted(input, output);
    LongSummaryStatistics sizes =
        parts(output).stream().mapToLong(part -> part.toFile().length()).summaryStatistics();
    return String.format(Locale.ROOT, "%.3f", sizes.getMax() / sizes.getAverage());
  }

  /** The order among equal keys is open, so the lines are compared as a bag. */
  private static void checkSorted(Path input, String output) throws IOException {
    Race.checkAgree(fingerprint(Inputs.files(input), false), fingerprint(parts(output), true));
  }

  private static long fingerprint(List<Path> files, boolean sorted) throws IOException {
    long sum = 0;
    String last = "";
    CRC32C hash = new CRC32C();
    for (Path file : files) {
      try (BufferedReader in = Files.newBufferedReader(file)) {
        for (String line = in.readLine(); line != null; line = in.readLine()) {
          String key = line.substring(0, 10);
          if (sorted && key.compareTo(last) < 0) {
            throw new AssertionError(file + " has " + key + " after " + last);
          }
          last = key;
          hash.reset();
          hash.update(line.getBytes(UTF_8));
          sum += hash.getValue();
        }
      }
    }
    return sum;
  }
}
