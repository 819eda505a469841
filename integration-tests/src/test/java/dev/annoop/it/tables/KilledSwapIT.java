package dev.annoop.it.tables;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.RowFormat;
import dev.annoop.harness.Command;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Mortal;
import dev.annoop.it.tables.HitsTable.Hit;
import dev.annoop.runtime.internal.files.FileNames;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.log4j.Appender;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;
import org.apache.log4j.WriterAppender;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A run dies at each step of its commit in turn. Readers then get the right rows or an error, and
 * what someone does to the table before the next run stays done.
 */
class KilledSwapIT {
  private enum Hand {
    NONE,
    DELETES_A_DAY,
    EMPTIES_A_DAY,
    REWRITES_A_DAY,
    OVERWRITES_A_DAYS_FOLDER,
    COMPACTS_A_DAYS_FOLDER,
    DELETES_THE_MARKS,
    DELETES_THE_WORK
  }

  private static final List<Hit> FIRST = List.of(new Hit(1, 1), new Hit(2, 2));
  private static final List<Hit> SECOND = List.of(new Hit(1, 3), new Hit(2, 4));
  private static final Set<Hit> OLD =
      Stream.concat(FIRST.stream(), SECOND.stream()).collect(toSet());
  private static final Set<Hit> FRESH = Set.of(new Hit(1, 5), new Hit(2, 6), new Hit(3, 7));
  private static final Hit BY_HAND = new Hit(2, 9);

  @TempDir Path dir;
  private DuckDb duck;
  private HitsTable table;

  @BeforeEach
  void connect() throws SQLException {
    duck = new DuckDb();
  }

  @AfterEach
  void disconnect() throws SQLException {
    duck.close();
  }

  private void ingestTwice(RowFormat format) throws Exception {
    table = new HitsTable(dir.resolve("now"), format, duck);
    for (List<Hit> hits : List.of(FIRST, SECOND)) {
      HitsTable.writeCsv(table.dir.resolve("landing/" + hits.get(0).id() + ".csv"), hits);
      assertThat(table.ingest(Mortal.conf(false))).isEmpty();
    }
    copy("now", "start");
  }

  private void copy(String from, String to) throws Exception {
    FileUtil.fullyDelete(dir.resolve(to).toFile());
    new Command(dir, Map.of(), "cp", "-Rp", from, to).await().succeeded();
  }

  /** Returns what the hand makes of a table's rows. */
  private UnaryOperator<Set<Hit>> apply(Hand hand) throws Exception {
    switch (hand) {
      case DELETES_A_DAY -> table.deleteDay(2);
      case EMPTIES_A_DAY -> FileUtil.fullyDeleteContents(table.dir.resolve("table/day=2").toFile());
      case REWRITES_A_DAY -> table.rewriteDay(BY_HAND);
      case OVERWRITES_A_DAYS_FOLDER ->
          assertThat(table.replaceFolder(2, List.of(BY_HAND))).isEmpty();
      case COMPACTS_A_DAYS_FOLDER ->
          assertThat(table.compact(Mortal.conf(false), "table/day=2")).isZero();
      case DELETES_THE_MARKS -> table.deleteAll("part-HALF-.*");
      case DELETES_THE_WORK -> table.deleteAll("_annoop-.*");
      case NONE -> {}
    }
    return rows -> {
      Set<Hit> changed = new HashSet<>(rows);
      if (hand.name().endsWith("_A_DAY") || hand == Hand.OVERWRITES_A_DAYS_FOLDER) {
        changed.removeIf(hit -> hit.day() == 2);
      }
      if (hand == Hand.REWRITES_A_DAY || hand == Hand.OVERWRITES_A_DAYS_FOLDER) {
        changed.add(BY_HAND);
      }
      return changed;
    };
  }

  private interface Dying {
    void run(Configuration conf) throws Exception;
  }

  private interface Check {
    void after(String step, Hand hand) throws Exception;
  }

  /** With a stride, each death meets only every so many of the hands, in turn. */
  private void atEachStep(Dying run, List<Hand> hands, int stride, Check check) throws Exception {
    for (int step = 1; step == 1 || Mortal.STEPS_LEFT.get() <= 0; step++) {
      copy("start", "now");
      run.run(Mortal.dyingInItsCommit(step));
      Mortal.timePasses(dir.resolve("now"));
      copy("now", "dead");
      for (int i = step % stride; i < hands.size(); i += stride) {
        copy("dead", "now");
        check.after("step " + step + ", " + hands.get(i), hands.get(i));
      }
    }
  }

  private void killCompactions(RowFormat format, int stride) throws Exception {
    ingestTwice(format);
    atEachStep(
        conf -> table.compact(conf, "table"),
        List.of(Hand.values()),
        stride,
        (step, hand) -> {
          table.assertRightOrError("table", OLD::equals, step);
          assertThat(table.asAnnoopReads("table")).as(step).isPresent();
          Set<Hit> rows = apply(hand).apply(OLD);
          assertThat(table.compact(Mortal.conf(false), "table")).as(step).isZero();
          table.assertHolds("table", rows, step);
        });
  }

  private void killOverwrites(RowFormat format, int stride) throws Exception {
    ingestTwice(format);
    atEachStep(
        conf -> table.replace(conf, FRESH),
        Stream.of(Hand.values()).filter(hand -> hand != Hand.DELETES_THE_WORK).toList(),
        stride,
        (step, hand) -> {
          table.assertRightOrError("table", Set.of(OLD, FRESH)::contains, step);
          table.assertRightOrError(
              "table/day=2",
              rows ->
                  rows.equals(Set.of(FIRST.get(1), SECOND.get(1)))
                      || rows.equals(Set.of(new Hit(2, 6))),
              step);
          // Emptying a folder that holds nothing but marks is the same as deleting the marks.
          boolean onlyMarks = dayTwoHasOnlyMarks();
          UnaryOperator<Set<Hit>> change =
              apply(onlyMarks && hand == Hand.EMPTIES_A_DAY ? Hand.DELETES_THE_MARKS : hand);
          assertThat(table.ingest(Mortal.conf(false))).as(step).isEmpty();
          Set<Hit> rows = new HashSet<>(table.asDuckDbReads("table").orElseThrow());
          assertThat(rows).as(step).isIn(change.apply(OLD), change.apply(FRESH));
          table.assertHolds("table", rows, step);
        });
  }

  /** A file that the store has copied, and has yet to delete, counts as not there. */
  private boolean dayTwoHasOnlyMarks() throws IOException {
    try (Stream<Path> all = Files.walk(table.dir.resolve("table"))) {
      List<String> names =
          all.filter(file -> file.getParent().endsWith("day=2"))
              .map(file -> file.getFileName().toString())
              .toList();
      return names.stream()
          .filter(name -> !FileNames.isSwapMark(name) && !name.endsWith(FileNames.ASIDE))
          .allMatch(name -> names.contains(FileNames.aside(name)));
    }
  }

  @Test
  @Tag("ci")
  void compactions() throws Exception {
    killCompactions(RowFormat.PARQUET, 15);
  }

  @Test
  @Tag("ci")
  void overwrites() throws Exception {
    killOverwrites(RowFormat.CSV, 15);
  }

  @ParameterizedTest
  @CsvSource({"PARQUET,1", "CSV,5", "JSON,7"})
  @Tag("faults")
  void everyDeath(RowFormat format, int stride) throws Exception {
    killCompactions(format, stride);
    FileUtil.fullyDelete(dir.resolve("now").toFile());
    killOverwrites(format, stride);
  }

  @Test
  @Tag("faults")
  void aRebuildWhoseWorkIsDeletedStopsTheNextRun() throws Exception {
    ingestTwice(RowFormat.PARQUET);
    Set<String> stops = new HashSet<>();
    atEachStep(
        table::rebuild,
        List.of(Hand.DELETES_THE_WORK),
        3,
        (step, hand) -> {
          table.deleteAll("_annoop-.*|part-HALF-.*");
          String stop = table.ingest(Mortal.conf(false));
          if (!stop.isEmpty()) {
            stops.add(stop);
            assertThat(table.rebuild(Mortal.conf(false))).isEmpty();
            assertThat(table.ingest(Mortal.conf(false))).isEmpty();
          }
          table.assertHolds("table", OLD, step);
        });
    assertThat(stops).singleElement().asString().contains("--overwrite=all");
  }

  @Test
  @Tag("faults")
  void theSourcesOfAMergedFileThatIsDeletedBesideItsMarkComeBack() throws Exception {
    ingestTwice(RowFormat.PARQUET);
    atEachStep(
        conf -> table.compact(conf, "table"),
        List.of(Hand.NONE),
        2,
        (step, hand) -> {
          File[] files = dir.resolve("now/table/day=2").toFile().listFiles();
          if (Stream.of(files).anyMatch(file -> FileNames.isSwapMark(file.getName()))) {
            Stream.of(files)
                .filter(file -> file.getName().contains("merged"))
                .forEach(FileUtil::fullyDelete);
            assertThat(table.compact(Mortal.conf(false), "table")).as(step).isZero();
            table.assertHolds("table", OLD, step);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"_annoop-.*", ".*_ASIDE_"})
  @Tag("ci")
  void anAppendWhoseWorkIsDeletedLosesNoRowInSilence(String deleted) throws Exception {
    ingestTwice(RowFormat.PARQUET);
    HitsTable.writeCsv(dir.resolve("start/landing/fresh.csv"), FRESH);
    Set<String> stops = new HashSet<>();
    atEachStep(
        table::ingest,
        List.of(Hand.DELETES_THE_WORK),
        1,
        (step, hand) -> {
          table.deleteAll(deleted);
          String stop = table.ingest(Mortal.conf(false));
          if (!stop.isEmpty()) {
            stops.add(stop);
            table.deleteAll(
                ".*" + stop.replaceFirst("(?s).* that has (\\w+) in its name.*", "$1") + ".*");
            assertThat(table.ingest(Mortal.conf(false))).isEmpty();
          }
          table.assertHolds("table", Stream.concat(OLD.stream(), FRESH.stream()).toList(), step);
        });
    assertThat(stops).isNotEmpty();
  }

  @Test
  @Tag("faults")
  void aFirstRunWhoseWorkAndLogAreDeletedDoublesNoRow() throws Exception {
    table = new HitsTable(dir.resolve("now"), RowFormat.PARQUET, duck);
    HitsTable.writeCsv(dir.resolve("start/landing/fresh.csv"), FRESH);
    atEachStep(
        table::ingest,
        List.of(Hand.DELETES_THE_WORK),
        1,
        (step, hand) -> {
          table.deleteAll("_annoop.*");
          String stop = table.ingest(Mortal.conf(false));
          if (!stop.isEmpty()) {
            assertThat(stop).contains("--overwrite=all");
            assertThat(table.rebuild(Mortal.conf(false))).isEmpty();
          }
          table.assertHolds("table", FRESH, step);
        });
  }

  @Test
  @Tag("faults")
  void aRunThatAddsTheRestOfADeadOnesRowsSaysSo() throws Exception {
    ingestTwice(RowFormat.PARQUET);
    HitsTable.writeCsv(dir.resolve("start/landing/fresh.csv"), FRESH);
    StringWriter warnings = new StringWriter();
    Appender listener = new WriterAppender(new SimpleLayout(), warnings);
    Logger log = Logger.getLogger("dev.annoop.runtime.internal.output.publish.Publisher");
    log.addAppender(listener);
    try {
      atEachStep(
          table::ingest,
          List.of(Hand.NONE),
          3,
          (step, hand) -> assertThat(table.ingest(Mortal.conf(false))).as(step).isEmpty());
    } finally {
      log.removeAppender(listener);
    }
    assertThat(warnings.toString()).contains("The rest of its rows have now been added");
  }

  @Test
  void aHalfCompactedTableOfAppendedFilesMayBeCopiedWithNewTimes() throws Exception {
    ingestTwice(RowFormat.PARQUET);
    table.compact(Mortal.dyingInItsCommit(7), "table");
    new Command(dir, Map.of(), "cp", "-R", "now/table", "now/copy").await().succeeded();
    Mortal.timePasses(dir);
    assertThat(table.asDuckDbReads("copy")).isEmpty();
    assertThat(table.compact(Mortal.conf(false), "copy")).isZero();
    table.assertHolds("copy", OLD, "the copy's compaction");
  }

  @Test
  void aFollowerStopsAtADayThatWasReplaced() throws Exception {
    ingestTwice(RowFormat.PARQUET);
    assertThat(table.follow(Mortal.conf(false))).isEmpty();
    assertThat(table.replace(Mortal.conf(false), List.of(BY_HAND))).isEmpty();
    assertThat(table.follow(Mortal.conf(false))).contains("has replaced", "--on-changed");
    table.assertHolds("copy", OLD, "the stop");
  }

  @Test
  void anOverwriteWhoseWorkIsDeletedIsRefusedUntilItIsRunAgain() throws Exception {
    ingestTwice(RowFormat.PARQUET);
    table.replace(Mortal.dyingInItsCommit(8), FRESH);
    table.deleteAll("_annoop-.*");
    assertThat(table.asDuckDbReads("table")).isEmpty();
    assertThat(table.asAnnoopReads("table")).isEmpty();
    assertThat(table.replace(Mortal.conf(false), FRESH)).isEmpty();
    table.assertHolds("table", FRESH, "the second run");
  }
}
