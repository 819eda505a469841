package dev.annoop.benchmarks;

import dev.annoop.harness.Command;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Spark;
import dev.annoop.harness.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job as Spark and DuckDB run it, each in a process of its own, into the output of its name. */
record Peers(String sparkView, String sparkQuery, String duckQuery) {
  static final boolean WITH_SPARK = !"false".equals(System.getenv("SPARK"));
  static final List<String> NAMES =
      WITH_SPARK ? List.of("stock", "spark", "duckdb") : List.of("stock");

  private static @Nullable Spark compiled;

  static Spark spark() throws IOException, InterruptedException {
    compiled =
        compiled == null
            ? new Spark(Files.createDirectories(LocalRuns.TARGET.resolve("spark")))
            : compiled;
    return compiled;
  }

  /** Runs them all in turn, and prints their times. */
  void race(String what, Race.Entrant stock, Race.Entrant annoop)
      throws IOException, InterruptedException {
    if (!WITH_SPARK) {
      double[] seconds = Race.medians(stock, annoop);
      Race.print(what, seconds[0], seconds[1]);
      return;
    }
    Spark spark = spark();
    double[] seconds = Race.medians(stock, annoop, () -> start(spark), this::startDuckDb);
    Race.print(what, seconds[0], seconds[1]);
    System.out.printf(
        Locale.ROOT,
        "  Spark %.2f s, which Annoop is %.2fx as fast as; DuckDB %.2f s%n",
        seconds[2],
        seconds[2] / seconds[1],
        seconds[3]);
  }

  /** For output whose order is open. */
  static void checkSameRows() throws IOException {
    for (String peer : NAMES) {
      Race.checkAgree(rows(peer), rows("annoop"));
    }
  }

  private static List<String> rows(String output) throws IOException {
    return TextFiles.parts(LocalRuns.output(output)).stream()
        .flatMap(String::lines)
        .sorted()
        .toList();
  }

  private Command start(Spark spark) throws IOException {
    List<String> statements = new ArrayList<>(List.of(sparkView.split(";")));
    statements.add(
        "INSERT OVERWRITE DIRECTORY '%s' USING csv OPTIONS (sep '\\t') %s"
            .formatted(LocalRuns.output("spark"), sparkQuery));
    return spark.start(statements);
  }

  static Command startDuckDb(Object... statements) throws IOException {
    return startJava(DuckDb.class, statements);
  }

  static Command startJava(Class<?> main, Object... arguments) throws IOException {
    return new Command(
        LocalRuns.TARGET,
        Map.of(),
        System.getProperty("java.home") + "/bin/java",
        "-cp",
        System.getProperty("java.class.path"),
        main.getName(),
        List.of(arguments));
  }

  private Command startDuckDb() throws IOException {
    return startDuckDb(
        "COPY (%s) TO '%s' (FORMAT csv, DELIMITER '\t', HEADER false)"
            .formatted(
                duckQuery, Files.createDirectories(LocalRuns.output("duckdb")).resolve("part-0")));
  }
}
