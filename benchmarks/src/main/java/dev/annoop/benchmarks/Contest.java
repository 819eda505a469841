package dev.annoop.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.annoop.benchmarks.jobs.Twice;
import dev.annoop.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;

/**
 * One job on tables, as Annoop, Spark and DuckDB run it. Annoop and Spark run it twice in one
 * process: the second run is the warm one, and the rest of the process's time is the whole one.
 */
final class Contest {

  private final String job;

  private final List<Object> arguments = new ArrayList<>();
  private final List<String> sparkViews = new ArrayList<>();
  private final List<String> duckViews = new ArrayList<>();
  private String query = "SELECT * FROM t";
  private String format = "parquet";
  private String columns = "";
  private String partitionBy = "";
  private String sortedBy = "";

  /** Annoop's job goes by its name, with these options. */
  Contest(String job, Object... options) {
    this.job = job;
    arguments.addAll(List.of(options));
  }

  /** The only input, which the query knows as t. */
  Contest of(Path parquet) {
    return of("t", parquet);
  }

  /** An input that the job takes by the option of this name. */
  Contest of(String name, Path parquet) {
    return input(name, parquet, "USING parquet OPTIONS (", "read_parquet('%s/*')");
  }

  /** The only input, as CSV with a header or as JSON. Both peers are told its columns. */
  Contest ofText(Path folder, String textFormat, String types) {
    return input(
        "t",
        folder,
        "(" + types + ") USING " + textFormat + " OPTIONS (header true, ",
        "read_"
            + textFormat
            + "('%s/*', columns = "
            + asStruct(types)
            + (textFormat.equals("csv") ? ", header = true)" : ")"));
  }

  /** The only input, in Avro or ORC, which DuckDB reads from its twin in Parquet. */
  Contest ofTwins(Path folder, String itsFormat, Path parquet) {
    return input(
        "t", folder, "USING " + itsFormat + " OPTIONS (", "read_parquet('" + parquet + "/*')");
  }

  private Contest input(String name, Path folder, String spark, String duck) {
    arguments.add(name.equals("t") ? folder : List.of("--" + name, folder));
    sparkViews.add("CREATE OR REPLACE TEMP VIEW %s %spath '%s')".formatted(name, spark, folder));
    duckViews.add("CREATE VIEW " + name + " AS FROM " + duck.formatted(folder));
    return this;
  }

  Contest query(String sql) {
    query = sql;
    return this;
  }

  /** The output's format and its columns, each with its type. */
  Contest to(String outputFormat, String types) {
    format = outputFormat;
    columns = types;
    return this;
  }

  Contest partitionedBy(String column) {
    partitionBy = column;
    return this;
  }

  Contest sortedBy(String column) {
    sortedBy = column;
    return query("SELECT * FROM t ORDER BY " + column);
  }

  static String asStruct(String types) {
    return Arrays.stream(types.split(", "))
        .map(column -> column.replaceFirst(" (.*)", ": '$1'"))
        .collect(joining(", ", "{", "}"));
  }

  /** Runs all three in turn, checks their rows, and prints their times. */
  void run(String what) throws IOException, InterruptedException {
    if (!job.matches(System.getenv().getOrDefault("JOBS", job))) {
      return;
    }
    double[][] seconds = new double[5][Race.RUNS];
    for (int run = 0; run < Race.RUNS; run++) {
      FileUtil.fullyDelete(LocalRuns.output("annoop-first").toFile());
      twice(
          LocalRuns.start(
              LocalRuns.FORMATS_JAR, Map.of(), "annoop", Twice.class.getName(), job, arguments),
          seconds[0],
          seconds[1],
          run);
      if (Peers.WITH_SPARK) {
        twice(startSpark(), seconds[2], seconds[3], run);
      }
      FileUtil.fullyDelete(LocalRuns.output("duckdb").toFile());
      seconds[4][run] =
          Race.seconds(
              Peers.startDuckDb(
                  duckViews,
                  "COPY (%s) TO '%s' (FORMAT %s%s)"
                      .formatted(
                          query.replace("explode(", "unnest("),
                          partitionBy.isEmpty()
                              ? Files.createDirectories(LocalRuns.output("duckdb"))
                                  .resolve("part." + checkedFormat())
                              : LocalRuns.output("duckdb"),
                          checkedFormat(),
                          partitionBy.isEmpty() ? "" : ", PARTITION_BY " + partitionBy)));
    }
    List<String> expected = fingerprint("duckdb");
    for (String output : Peers.WITH_SPARK ? List.of("annoop", "spark") : List.of("annoop")) {
      Race.checkAgree(expected, fingerprint(output));
    }
    double[] medians = Arrays.stream(seconds).mapToDouble(Race::median).toArray();
    System.out.printf(
        Locale.ROOT,
        "%-52s Annoop %5.2f s, warm %5.2f s  Spark %5.2f s, warm %5.2f s  DuckDB %5.2f s  %5.2fx"
            + " warm Spark%n",
        what,
        medians[0],
        medians[1],
        medians[2],
        medians[3],
        medians[4],
        medians[3] / medians[1]);
  }

  /** The process's last line of output is the seconds of its second run. */
  static void twice(Command process, double[] whole, double[] warm, int run)
      throws IOException, InterruptedException {
    long started = System.nanoTime();
    List<String> lines = process.await(Duration.ofHours(1)).succeeded().out().lines().toList();
    warm[run] = Double.parseDouble(lines.get(lines.size() - 1));
    whole[run] = (System.nanoTime() - started) / 1e9 - warm[run];
  }

  Command startSpark() throws IOException, InterruptedException {
    List<String> statements = new ArrayList<>();
    for (String output : List.of("spark-first", "spark")) {
      FileUtil.fullyDelete(LocalRuns.output(output).toFile());
      statements.add("-- timed from here");
      statements.addAll(sparkViews);
      statements.add(
          "CREATE TABLE %s USING %s OPTIONS (%sheader true, ignoreLeadingWhiteSpace false, ignoreTrailingWhiteSpace false) %s LOCATION '%s' AS %s"
              .formatted(
                  output.replace("-", ""),
                  format,
                  format.equals("orc") ? "compression 'snappy', " : "",
                  partitionBy.isEmpty() ? "" : "PARTITIONED BY (" + partitionBy + ")",
                  LocalRuns.output(output),
                  query));
    }
    return Peers.spark().start(statements);
  }

  /**
   * DuckDB has no Avro or ORC, so it writes Parquet, and the others' rows are converted to that.
   */
  private String checkedFormat() {
    return format.matches("avro|orc") ? "parquet" : format;
  }

  /** The number of rows and a sum of their hashes, and how many stand out of order. */
  private List<String> fingerprint(String output) throws IOException, InterruptedException {
    Path folder = LocalRuns.output(output);
    if (format.matches("avro|orc") && !output.equals("duckdb")) {
      LocalRuns.start(
              LocalRuns.FORMATS_JAR,
              Map.of(),
              "converted",
              LocalRuns.ANNOOP,
              "from-" + format,
              folder)
          .await()
          .succeeded();
      folder = LocalRuns.output("converted");
    }
    String files =
        "read_%s('%s/**/[!.]*.%s'%s)"
            .formatted(
                checkedFormat(),
                folder,
                checkedFormat(),
                format.equals("csv") ? ", all_varchar = true" : "");
    String hashed =
        Arrays.stream(columns.split(", "))
            .map(column -> column.replaceFirst(" ", "::"))
            .collect(joining(", "));
    String disorder =
        sortedBy.isEmpty()
            ? "0"
            : "(SELECT count_if(early) FROM (SELECT %s < lag(%s) OVER () AS early FROM %s))"
                .formatted(sortedBy, sortedBy, files);
    return Inputs.inDuckDb(
        "SELECT count(*), sum(hash(%s)), %s FROM %s".formatted(hashed, disorder, files));
  }
}
