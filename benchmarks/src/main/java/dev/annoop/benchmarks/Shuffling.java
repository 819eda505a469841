package dev.annoop.benchmarks;

import dev.annoop.harness.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/** Jobs that spend their time in the shuffle, beside tuned stock Hadoop, Spark and DuckDB. */
final class Shuffling {
  private static final int LINES = 2_000_000;

  private static final String SESSIONS =
      """
      SELECT u, sum(CASE WHEN gap <= 1800 THEN 0 ELSE 1 END), sum(millis)
      FROM (SELECT u, millis, t - lag(t) OVER (PARTITION BY u ORDER BY t) AS gap FROM events)
      GROUP BY u\
      """;

  private Shuffling() {}

  static void words() throws IOException, InterruptedException {
    Path input = Inputs.words(LINES);
    new Peers(
            "CREATE TEMP VIEW lines USING text OPTIONS (path '" + input + "')",
            "SELECT word, count(*) FROM (SELECT explode(split(value, ' ')) AS word FROM lines)"
                + " GROUP BY word",
            "SELECT word, count(*) FROM (SELECT unnest(string_split(line, ' ')) AS word FROM"
                + " read_csv('"
                + input
                + "/*', header = false, columns = {line: text})) GROUP BY word")
        .race(
            "Word count, 24,000,000 words",
            () -> stock("words", 1, input),
            () -> LocalRuns.start("", "annoop", LocalRuns.ANNOOP, "count-words", input));
    Peers.checkSameRows();
  }

  static void sessions() throws IOException, InterruptedException {
    Path input = Inputs.events(5_000_000);
    new Peers(
            "CREATE TEMP VIEW events (u STRING, t BIGINT, page STRING, millis INT) USING csv"
                + " OPTIONS (header true, path '"
                + input
                + "')",
            SESSIONS,
            "WITH events(u, t, page, millis) AS (FROM '" + input + "/*.csv') " + SESSIONS)
        .race(
            "Sessions, 5,000,000 events, 2 reducers",
            () -> stock("sessions", 2, input),
            () -> annoop("annoop", "sessions", input));
    Peers.checkSameRows();
  }

  static void join() throws IOException, InterruptedException {
    Path events = Inputs.events(5_000_000);
    Path users = Inputs.users(250_000);
    String join = "SELECT u, country, t, millis FROM events JOIN users USING (u)";
    new Peers(
            """
            CREATE TEMP VIEW events (u STRING, t BIGINT, page STRING, millis INT) USING csv OPTIONS (header true, path '%s');
            CREATE TEMP VIEW users (u STRING, country STRING) USING csv OPTIONS (header true, path '%s')\
            """
                .formatted(events, users),
            join,
            "WITH events(u, t, page, millis) AS (FROM '%s/*.csv'), users(u, country) AS (FROM '%s/*.csv') %s"
                .formatted(events, users, join))
        .race(
            "Join 5,000,000 events with 250,000 users, 2 reducers",
            () -> stock(List.of("-Dusers=" + users, "join"), 2, events),
            () ->
                LocalRuns.start(
                    "",
                    "annoop",
                    LocalRuns.ANNOOP,
                    "join-events",
                    "--reducers=2",
                    "--users",
                    users,
                    "--events",
                    events));
    Peers.checkSameRows();
  }

  /** What a combiner costs where it can do nothing. */
  static void distinct() throws IOException, InterruptedException {
    Path input = Inputs.lines(LINES, "uniform");
    double[] seconds =
        Race.medians(
            () -> annoop("stock", "uncombined-words", input),
            () -> annoop("annoop", "count-words", input));
    LocalRuns.checkAgree("stock", "annoop");
    System.out.printf(
        Locale.ROOT,
        "%-52s %.2f s, or %.2f s with a combiner%n",
        "Count 4,000,000 distinct words",
        seconds[0],
        seconds[1]);
  }

  /** Tasks have the heap of Hadoop's default container. */
  static void onYarn() throws IOException, InterruptedException {
    Path words = Inputs.words(LINES);
    Path lines = Inputs.lines(LINES, "uniform");
    List<String> heaps =
        List.of("-Dmapreduce.map.java.opts=-Xmx820m", "-Dmapreduce.reduce.java.opts=-Xmx820m");
    try (ClusterRuns cluster = new ClusterRuns()) {
      cluster.load(words, "/words");
      cluster.race(
          "Word count on YARN",
          "/words",
          List.of(LocalRuns.STOCK, heaps, twoSplits(words), "words"),
          List.of(LocalRuns.ANNOOP, "count-words", heaps),
          Function.identity());
      cluster.load(lines, "/lines");
      cluster.race(
          "Sort 200 MB on YARN, 4 reducers",
          "/lines",
          List.of(LocalRuns.STOCK, heaps, twoSplits(lines), "-Dmapreduce.job.reduces=4", "sort"),
          List.of(LocalRuns.ANNOOP, "sort-pairs", heaps, "--reducers=4"),
          Sorting::inOrderOfWholeLines);
    }
  }

  private static Command annoop(String output, String job, Path input) throws IOException {
    return LocalRuns.start("", output, LocalRuns.ANNOOP, job, "--reducers=2", input);
  }

  private static Command stock(Object job, int reducers, Path input) throws IOException {
    return LocalRuns.start(
        "",
        "stock",
        LocalRuns.STOCK,
        LocalRuns.stockScratch(),
        twoSplits(input),
        "-Dmapreduce.job.reduces=" + reducers,
        job,
        input);
  }

  /** Hadoop ends a split once it has reached this size, so half of the 8 files go into each. */
  static String twoSplits(Path input) throws IOException {
    return "-D" + FileInputFormat.SPLIT_MAXSIZE + "=" + Inputs.bytes(input) * 15 / 32;
  }
}
