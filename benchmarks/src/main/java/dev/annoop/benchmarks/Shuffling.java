package dev.annoop.benchmarks;

import dev.annoop.harness.Command;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Project;
import dev.annoop.harness.Spark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/** Jobs that spend their time in the shuffle, beside tuned stock Hadoop, Spark and DuckDB. */
final class Shuffling {
  private static final String SESSIONS =
      """
      SELECT u, sum(CASE WHEN gap <= 1800 THEN 0 ELSE 1 END), sum(millis)
      FROM (SELECT u, millis, t - lag(t) OVER (PARTITION BY u ORDER BY t) AS gap FROM events) GROUP BY u\
      """;

  private Shuffling() {}

  static void words() throws IOException, InterruptedException {
    Path input = Inputs.words(2_000_000);
    race(
        "Word count, 24,000,000 words",
        input,
        "words",
        "count-words",
        1,
        "CREATE TEMP VIEW lines USING text OPTIONS (path '" + input + "')",
        "SELECT word, count(*) FROM (SELECT explode(split(value, ' ')) AS word FROM lines) GROUP BY"
            + " word",
        "SELECT word, count(*) FROM (SELECT unnest(string_split(line, ' ')) AS word FROM read_csv('"
            + input
            + "/*', header = false, columns = {line: text})) GROUP BY word");
  }

  static void sessions() throws IOException, InterruptedException {
    Path input = Inputs.events(5_000_000);
    race(
        "Sessions, 5,000,000 events, 2 reducers",
        input,
        "sessions",
        "sessions",
        2,
        "CREATE TEMP VIEW events (u STRING, t BIGINT, page STRING, millis INT) USING csv OPTIONS"
            + " (header true, path '"
            + input
            + "')",
        SESSIONS,
        "WITH events(u, t, page, millis) AS (FROM '" + input + "/*.csv') " + SESSIONS);
  }

  /** What a combiner costs where it can do nothing. */
  static void distinct() throws IOException, InterruptedException {
    Path input = Inputs.lines(2_000_000, "uniform");
    double[] seconds =
        Race.medians(
            () -> annoop("stock", "uncombined-words", 2, input),
            () -> annoop("annoop", "count-words", 2, input));
    LocalRuns.checkAgree("stock", "annoop");
    System.out.printf(
        Locale.ROOT,
        "%-52s %.2f s, or %.2f s with a combiner%n",
        "Count 4,000,000 distinct words",
        seconds[0],
        seconds[1]);
  }

  private static Command annoop(String output, String job, int reducers, Path input)
      throws IOException {
    return LocalRuns.start(
        "", output, LocalRuns.ANNOOP, job, "--threads=2", "--reducers=" + reducers, input);
  }

  private static void race(
      String what,
      Path input,
      String stockJob,
      String job,
      int reducers,
      String sparkView,
      String sparkQuery,
      String duckQuery)
      throws IOException, InterruptedException {
    Spark spark = new Spark(Files.createDirectories(LocalRuns.TARGET.resolve("spark")));
    // Hadoop ends a split once it has reached this size, so half of the 8 files go into each.
    long split =
        Inputs.files(input).stream().mapToLong(file -> file.toFile().length()).sum() * 15 / 32;
    Path ducks = Files.createDirectories(LocalRuns.output("duckdb")).resolve("part-0");
    double[] seconds =
        Race.medians(
            () ->
                LocalRuns.start(
                    "",
                    "stock",
                    LocalRuns.STOCK,
                    LocalRuns.stockScratch(),
                    "-D" + FileInputFormat.SPLIT_MAXSIZE + "=" + split,
                    "-Dmapreduce.job.reduces=" + reducers,
                    stockJob,
                    input),
            () -> annoop("annoop", job, reducers, input),
            () ->
                spark.start(
                    List.of(
                        sparkView,
                        "INSERT OVERWRITE DIRECTORY '"
                            + LocalRuns.output("spark")
                            + "' USING csv OPTIONS (sep '\\t') "
                            + sparkQuery)),
            () ->
                new Command(
                    LocalRuns.TARGET,
                    Map.of(),
                    System.getProperty("java.home") + "/bin/java",
                    "-cp",
                    System.getProperty("java.class.path"),
                    DuckDb.class.getName(),
                    "COPY ("
                        + duckQuery
                        + ") TO '"
                        + ducks
                        + "' (FORMAT csv, DELIMITER '\t', HEADER false)"));
    for (String peer : List.of("stock", "spark", "duckdb")) {
      Race.checkAgree(rows(peer), rows("annoop"));
    }
    Race.print(what, seconds[0], seconds[1]);
    System.out.printf(
        Locale.ROOT,
        "  Spark %.2f s, which Annoop is %.2fx as fast as; DuckDB %.2f s%n",
        seconds[2],
        seconds[2] / seconds[1],
        seconds[3]);
  }

  private static List<String> rows(String output) throws IOException {
    return Project.parts(LocalRuns.output(output)).stream()
        .flatMap(String::lines)
        .sorted()
        .toList();
  }
}
