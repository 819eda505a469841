package dev.annoop.it.tables;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Mortal;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tools.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;

/** A table of hits by day on a {@link Mortal} store, with the runs that keep it and its readers. */
final class HitsTable {
  @Row
  record Hit(int day, long id) {}

  final Path dir;
  private final RowFormat format;
  private final DuckDb duck;

  HitsTable(Path dir, RowFormat format, DuckDb duck) {
    this.dir = dir;
    this.format = format;
    this.duck = duck;
  }

  /** Returns the failure's message, or "". */
  private String run(Configuration conf, JobSpec job, String... arguments) {
    JobDriver driver = RowJobs.driver(job);
    driver.setConf(conf);
    try {
      driver.execute(arguments);
      return "";
    } catch (JobException e) {
      return e.getMessage();
    }
  }

  private JobSpec byDay(RowFormat from) {
    return RowJobs.copy(Hit.class, from, format).partitionBy("day");
  }

  String ingest(Configuration conf) {
    return run(
        conf, byDay(RowFormat.CSV), "--only-new", dir + "/landing", "mortal:" + dir + "/table");
  }

  String rebuild(Configuration conf) {
    return run(
        conf,
        byDay(RowFormat.CSV),
        "--only-new",
        "--overwrite=all",
        dir + "/landing",
        "mortal:" + dir + "/table");
  }

  /** Day 0 is left out, so that it can be replaced. */
  String follow(Configuration conf) {
    return run(
        conf,
        byDay(format),
        "--only-new",
        "--where",
        "day > 0",
        "mortal:" + dir + "/table",
        "mortal:" + dir + "/copy");
  }

  String replace(Configuration conf, Collection<Hit> hits) throws IOException {
    Path input = writeCsv(dir.resolve("replacement.csv"), hits);
    return run(
        conf,
        byDay(RowFormat.CSV),
        "--overwrite=partitions",
        input.toString(),
        "mortal:" + dir + "/table");
  }

  @Row
  record Id(long id) {}

  /** Overwrites a partition by naming its own folder. */
  String replaceFolder(int day, Collection<Hit> hits) throws IOException {
    Path input = writeCsv(dir.resolve("replacement.csv"), hits);
    TextFiles.write(dir.resolve("table/day=" + day + "/_SUCCESS"), "");
    return run(
        Mortal.conf(false),
        RowJobs.copy(Id.class, RowFormat.CSV, format),
        "--overwrite",
        input.toString(),
        "mortal:" + dir + "/table/day=" + day);
  }

  int compact(Configuration conf, String folder) {
    try {
      return Tools.run(conf, "compact", "--header=true", "mortal:" + dir.resolve(folder));
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  static Path writeCsv(Path file, Collection<Hit> hits) throws IOException {
    return TextFiles.write(
        file,
        hits.stream()
            .map(hit -> hit.day() + "," + hit.id() + "\n")
            .collect(joining("", "day,id\n", "")));
  }

  void deleteDay(int day) {
    FileUtil.fullyDelete(dir.resolve("table/day=" + day).toFile());
  }

  /** As another program would: it empties the folder, and writes one file. */
  void rewriteDay(Hit only) throws IOException, SQLException {
    deleteDay(only.day());
    Path folder = Files.createDirectories(dir.resolve("table/day=" + only.day()));
    duck.run(
        "COPY (SELECT %d::BIGINT AS id) TO '%s/part-m-00000.%s'"
            .formatted(only.id(), folder, suffix()));
  }

  /** Deletes each file or folder of the table whose name matches. */
  void deleteAll(String name) throws IOException {
    try (Stream<Path> all = Files.walk(dir.resolve("table"))) {
      all.filter(path -> path.getFileName().toString().matches(name))
          .toList()
          .forEach(path -> FileUtil.fullyDelete(path.toFile()));
    }
  }

  private String suffix() {
    return format.name().toLowerCase(Locale.ROOT);
  }

  /** Empty after an error. The glob enters hidden folders too. */
  Optional<List<Hit>> asDuckDbReads(String folder) {
    try {
      return Optional.of(
          duck
              .run(
                  "SELECT regexp_extract(filename, 'day=(\\d+)', 1), id FROM read_%s('%s/**/*.%s', filename = true, hive_partitioning = false)"
                      .formatted(suffix(), dir.resolve(folder), suffix()))
              .stream()
              .map(row -> row.split("\t", -1))
              .map(row -> new Hit(Integer.parseInt(row[0]), Long.parseLong(row[1])))
              .toList());
    } catch (SQLException e) {
      return Optional.empty();
    }
  }

  /** Empty after a refusal. */
  Optional<List<Hit>> asAnnoopReads(String folder) throws IOException {
    try {
      return Optional.of(RowJobs.read(dir.resolve(folder), format, Hit.class));
    } catch (JobException e) {
      assertThat(e.isRefusal()).as(e.getMessage()).isTrue();
      return Optional.empty();
    }
  }

  /** Both readers give exactly these rows. */
  void assertHolds(String folder, Collection<Hit> hits, String step) throws IOException {
    for (Optional<List<Hit>> read : List.of(asDuckDbReads(folder), asAnnoopReads(folder))) {
      assertThat(read).as("%s after %s", folder, step).isPresent();
      assertThat(read.get())
          .as("%s after %s", folder, step)
          .containsExactlyInAnyOrderElementsOf(hits);
    }
  }

  /** Each reader gives an error, or rows that stand once each and pass the test. */
  void assertRightOrError(String folder, Predicate<Set<Hit>> right, String step)
      throws IOException {
    for (Optional<List<Hit>> read : List.of(asDuckDbReads(folder), asAnnoopReads(folder))) {
      read.ifPresent(
          hits ->
              assertThat(hits)
                  .as("%s after %s", folder, step)
                  .doesNotHaveDuplicates()
                  .matches(rows -> right.test(new HashSet<>(rows))));
    }
  }
}
