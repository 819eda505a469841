package dev.annoop.tests.checkpoint;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.JobResult;
import dev.annoop.tests.SalesTableFixture;
import dev.annoop.tests.output.PublishingTest;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file of a landing folder goes into the table once. */
class OnlyNewTest extends SalesTableFixture {

  private Map<Path, FileTime> everything() throws IOException {
    try (Stream<Path> all = Files.walk(dir.resolve("out"))) {
      return all.collect(
          toMap(path -> path, path -> FileTime.fromMillis(path.toFile().lastModified())));
    }
  }

  @Test
  void aLateFileIsReadHoweverOldAndNothingNewChangesNothing() throws IOException {
    write("in/a", "1 tea\n");
    ingest().succeeded();
    Files.setLastModifiedTime(write("in/late/b", "1 bread\n"), FileTime.fromMillis(1000));
    assertThat(ingest().succeeded().err()).containsPattern("Read before +1 file");
    Map<Path, FileTime> before = everything();

    JobResult third = execute("--only-new", "@/in", "@/out");

    assertThat(third.jobId()).isEmpty();
    assertThat(third.recordsRead()).isZero();
    assertThat(third.summary()).contains("nothing new");
    assertThat(everything()).isEqualTo(before);
    assertThat(rows()).containsExactly("1 bread", "1 tea");
  }

  @Test
  void youngFilesWaitAndADryRunTakesNone() throws IOException {
    Files.setLastModifiedTime(
        write("in/a", "1 tea\n"), FileTime.from(Instant.now().minusSeconds(600)));
    write("in/b", "1 jam\n");
    assertThat(ingest("--dry-run").succeeded().out()).contains("2 files");
    assertThat(ingest("--min-age", "5m").succeeded().err()).containsPattern("Waiting +1 file");
    assertThat(rows()).containsExactly("1 tea");
    ingest().succeeded();
    assertThat(rows()).containsExactly("1 jam", "1 tea");
  }

  @Test
  void aFailedRunTakesNothing() throws IOException {
    write("in/a", "1 tea\n");
    write("in/b", "fail\n");
    ingest().failed("as told");
    Files.delete(dir.resolve("in/b"));
    ingest().succeeded();
    assertThat(rows()).containsExactly("1 tea");
  }

  @Test
  void aChangedFileStopsTheRunUntilToldWhatToDo() throws IOException {
    write("in/a", "1 tea\n");
    ingest().succeeded();
    write("in/a", "1 tea\n1 jam\n");
    write("in/b", "2 bread\n");

    ingest().refused(dir.resolve("in/a").toString(), "--on-changed");
    ingest("--on-changed", "skip").succeeded();
    assertThat(rows()).containsExactly("1 tea", "2 bread");
    ingest("--on-changed", "again").succeeded();
    ingest().succeeded();
    assertThat(rows()).containsExactly("1 jam", "1 tea", "1 tea", "2 bread");
  }

  @Test
  void aFileLikeOneThatIsStillThereIsNew() throws IOException {
    Path first = write("elsewhere/a", "1 tea\n");
    run(sales(), "--only-new", "@/elsewhere", "@/out").succeeded();
    Files.setLastModifiedTime(write("in/a", "1 jam\n"), Files.getLastModifiedTime(first));
    ingest().succeeded();
    assertThat(rows()).containsExactly("1 jam", "1 tea");
  }

  @Test
  void aBadOrEmptyFileIsTriedAgainOnceItHasChanged() throws IOException {
    write("in/a", "1 tea\n");
    write("in/b.gz", Arrays.copyOf(gzip(utf8("2 jam\n")), 15));
    write("in/c", "");
    ingest("--skip-bad-files=1").succeeded();
    assertThat(ingest().succeeded().err()).contains("nothing new");
    write("in/b.gz", gzip(utf8("2 jam\n")));
    write("in/c", "3 egg\n");
    ingest().succeeded();
    assertThat(rows()).containsExactly("1 tea", "2 jam", "3 egg");
    assertThat(dir.resolve("out/_skipped")).isNotEmptyDirectory();
  }

  @Test
  void overwritingKeepsTheListUnlessItRebuilds() throws IOException {
    write("in/a", "1 tea\n");
    write("fix", "1 jam\n");
    ingest().succeeded();
    for (String overwrite : List.of("--overwrite=partitions", "--overwrite=all")) {
      run(sales(), overwrite, "@/fix", "@/out").succeeded();
      ingest().succeeded();
      assertThat(rows()).containsExactly("1 jam");
    }
    ingest("--overwrite=all").succeeded();
    ingest().succeeded();
    assertThat(rows()).containsExactly("1 tea");
    assertThat(dir.resolve("out/_annoop").toFile().list()).hasSize(1);
  }

  @Test
  void twoRunsNeverBothTakeAFileButMayTakeOthers() throws Exception {
    write("in/a", "1 tea\n");
    assertThat(around(() -> execute("--only-new", "@/in", "@/out"), "--only-new", "@/in", "@/out"))
        .contains("Another run has added", "in/a");
    write("in/b", "1 bread\n");
    write("more/c", "1 egg\n");
    assertThat(
            around(() -> execute("--only-new", "@/more", "@/out"), "--only-new", "@/in", "@/out"))
        .isEmpty();
    assertThat(ingest().succeeded().err()).contains("nothing new");
    assertThat(rows()).containsExactly("1 bread", "1 egg", "1 tea");
  }

  @Test
  void theLogStaysAFewFilesAndMovesWithItsTable() throws IOException {
    for (int run = 0; run < 20; run++) {
      write("in/" + run + " \"é\\\n", "1 item" + run);
      execute("--only-new", "@/in", "@/first");
    }
    Files.move(dir.resolve("first"), dir.resolve("out"));
    assertThat(ingest().succeeded().err()).contains("nothing new", "20 files");
    assertThat(rows()).hasSize(20).doesNotHaveDuplicates();
    assertThat(dir.resolve("out/_annoop").toFile().list()).hasSizeLessThan(5);
  }

  @Test
  void aLogOfVersionOneIsReadAndANewerOrDamagedOneIsRefused() throws IOException {
    String stored =
        Files.readString(Path.of("src/test/resources/stored/log-v1/read-0000000002-0.jsonl"))
            .replace("/landing", dir.toRealPath() + "/in");
    Files.setLastModifiedTime(write("in/read", "1 tea\n"), FileTime.fromMillis(1798761600000L));
    write("in/bad", "2 mended\n");
    Path log =
        write(
            "out/_annoop/read-0000000002-0.jsonl",
            stored.replace("\"version\":1", "\"version\":3"));
    ingest().refused("newer Annoop", "version 3");
    Files.writeString(log, stored.substring(0, stored.length() - 9));
    ingest().refused("is damaged");
    Files.writeString(log, stored);
    ingest().succeeded();
    assertThat(rows()).containsExactly("2 mended");
  }

  @Test
  @Tag("slow")
  void whereverAStoreFailsEachRowEndsUpThereOnce() throws IOException {
    mayLeaveWork = true;
    List<String> store =
        List.of(
            "-Dfs.brittle.impl=" + PublishingTest.Brittle.class.getName(),
            "-Dfs.brittle.impl.disable.cache=true",
            "--only-new",
            "@/in",
            "brittle:@/out");
    List<String> expected = new ArrayList<>();
    for (int step = 1; step == 1 || PublishingTest.Brittle.STEPS_LEFT.get() <= 0; step++) {
      List<String> landed = List.of("1 item" + step, step + 1 + " item" + step);
      expected.addAll(landed);
      write("in/" + step, String.join("\n", landed));
      PublishingTest.Brittle.STEPS_LEFT.set(step);
      run(sales(), store.toArray(String[]::new));
      int left = PublishingTest.Brittle.STEPS_LEFT.getAndSet(Integer.MAX_VALUE);
      // A lock that could not be removed would take its time to run out.
      try (Stream<Path> all =
          Files.exists(dir.resolve("out")) ? Files.walk(dir.resolve("out"), 2) : Stream.empty()) {
        all.filter(path -> path.endsWith("publishing"))
            .forEach(path -> path.toFile().setLastModified(1));
      }
      run(sales(), store.toArray(String[]::new)).succeeded();
      assertThat(rows()).as("step %d", step).containsExactlyInAnyOrderElementsOf(expected);
      PublishingTest.Brittle.STEPS_LEFT.set(left);
    }
  }

  /** The second run's part of the log is too small to take in the first's. */
  private void ingestIntoTwoParts() throws IOException {
    for (int i = 0; i < 9; i++) {
      write("in/" + i, "1 item" + i + "\n");
    }
    ingest().succeeded();
    write("in/late", "2 jam\n");
    ingest().succeeded();
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "read-0000000001-*", "read-0000000002-*"})
  void aLogThatHasLostAPartStopsTheRun(String lost) throws IOException {
    ingestIntoTwoParts();
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(dir.resolve("out/_annoop"), lost)) {
      parts.forEach(part -> assertThat(part.toFile().delete()).isTrue());
    }
    ingest().refused("_annoop has lost files", "--overwrite=all");
    ingest("--overwrite=all").succeeded();
    assertThat(ingest().succeeded().err()).contains("nothing new");
    assertThat(rows()).hasSize(10).doesNotHaveDuplicates();
  }

  @Test
  void aTableThatHasLostItsRowsWithItsLogStartsAfresh() throws IOException {
    ingestIntoTwoParts();
    for (File visible : dir.resolve("out").toFile().listFiles(file -> !file.isHidden())) {
      FileUtil.fullyDelete(visible);
    }
    ingest().succeeded();
    assertThat(ingest().succeeded().err()).contains("nothing new");
    assertThat(rows()).hasSize(10);
  }

  @ParameterizedTest
  @CsvSource({
    "--only-new --overwrite=all, made anew",
    "--overwrite=partitions, a table that was in"
  })
  void aTableThatIsMovedAndWrittenAgainStopsItsFollower(String options, String reason)
      throws IOException {
    write("in/a", "1 tea\n");
    ingest().succeeded();
    follow().succeeded();
    run(sales(), (options + " @/in @/out").split(" ", -1)).succeeded();
    Files.move(dir.resolve("out"), dir.resolve("moved"));
    run(echo(), "--only-new", "@/moved", "@/copy").refused(reason, "--overwrite=all");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kept", "rebuilt", "made anew"})
  void aBackupThatIsCopiedOverAnotherLogStopsTheNextRun(String meanwhile) throws IOException {
    write("in/a", "1 tea\n");
    ingest().succeeded();
    FileUtils.copyDirectory(dir.resolve("out").toFile(), dir.resolve("backup").toFile());
    write("in/b", "1 jam\n");
    if (meanwhile.equals("made anew")) {
      FileUtil.fullyDelete(dir.resolve("out").toFile());
    }
    ingest(meanwhile.equals("rebuilt") ? "--overwrite=all" : "--threads=1").succeeded();
    FileUtils.copyDirectory(dir.resolve("backup").toFile(), dir.resolve("out").toFile());
    if (!meanwhile.equals("kept")) {
      ingest().refused("has files of another log");
      ingest("--overwrite=all").succeeded();
    }
    ingest().succeeded();
    assertThat(rows()).containsExactly("1 jam", "1 tea");
  }

  @Test
  void aFollowersLogHasThePositionInItsStoredForm() throws IOException {
    write("in/a", "1 tea\n");
    ingest().succeeded();
    follow().succeeded();
    String part =
        dir.resolve("out/_annoop").toFile().list((folder, name) -> name.startsWith("read-"))[0];
    File[] log =
        dir.resolve("copy/_annoop").toFile().listFiles((folder, name) -> name.startsWith("read-"));
    assertThat(Files.readString(log[0].toPath()))
        .containsPattern("\"position\":\"" + part + " [\\w+/]{16}\"");
    assertThat(dir.resolve("copy/.annoop-log-1-1")).isEmptyFile();
  }

  @Test
  void aFollowerMayGoOnToAMovedTableOrToAnother() throws IOException {
    write("in/a", "1 tea\n");
    ingest().succeeded();
    follow().succeeded();
    write("in/b", "1 jam\n");
    ingest().succeeded();
    Files.move(dir.resolve("out"), dir.resolve("moved"));
    run(echo(), "--only-new", "@/moved", "@/copy").succeeded();
    write("more/c", "1 egg\n");
    run(sales(), "--only-new", "@/more", "@/other").succeeded();
    run(echo(), "--only-new", "@/other", "@/copy").succeeded();
    assertThat(String.join("", parts("copy")).lines().filter(line -> !line.equals("item")))
        .containsExactlyInAnyOrder("tea", "jam", "egg");
  }

  private Run follow(String... options) {
    return run(
        echo(),
        Stream.concat(Stream.of(options), Stream.of("--only-new", "@/out", "@/copy"))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableThatIsMadeAnewOrRestoredStopsItsFollower(boolean restored) throws IOException {
    File table = dir.resolve("out").toFile();
    write("in/a", "1 tea\n");
    ingest().succeeded();
    FileUtils.copyDirectory(table, dir.resolve("backup").toFile());
    write("in/b", "1 jam\n");
    ingest().succeeded();
    follow().succeeded();

    FileUtil.fullyDelete(table);
    if (restored) {
      Files.move(dir.resolve("backup"), table.toPath());
    }
    for (int i = 0; i < 3; i++) {
      write("in/" + i, "1 egg" + i + "\n");
      ingest("--threads=1").succeeded();
    }
    follow().refused("rebuilt, restored or made anew");
    follow("--overwrite=all").succeeded();
    write("in/d", "1 ham\n");
    ingest().succeeded();
    follow().succeeded();
    assertThat(String.join("", parts("copy")).lines().filter(line -> !line.equals("item")))
        .containsExactlyInAnyOrder("tea", "jam", "egg0", "egg1", "egg2", "ham");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aDayThatIsDeletedAndAppendedAgainStopsAFollowerUnlessItWasTheOldest(int day)
      throws IOException {
    for (int each = 1; each <= 2; each++) {
      write("in/a", each + " tea\n");
      run(sales(), "--append", "@/in", "@/out").succeeded();
    }
    follow().succeeded();
    FileUtil.fullyDelete(dir.resolve("out/day=" + day).toFile());
    write("in/a", day + " jam\n");
    run(sales(), "--append", "@/in", "@/out").succeeded();
    if (day == 1) {
      follow().succeeded();
    } else {
      follow().refused("has replaced the files");
    }
  }

  @Test
  void aFollowerThatSkipsAnOverwriteStillGetsWhatWasAppendedAfterIt() throws IOException {
    write("in/a", "1 tea\n2 egg\n");
    ingest().succeeded();
    follow().succeeded();
    write("fix", "1 Tea\n");
    run(sales(), "--overwrite=partitions", "@/fix", "@/out").succeeded();
    write("in/b", "1 jam\n");
    ingest().succeeded();
    follow().refused("has replaced the files");
    follow("--on-changed=skip").succeeded();
    assertThat(String.join("", parts("copy")).lines().filter(line -> !line.equals("item")))
        .containsExactlyInAnyOrder("tea", "egg", "jam");
  }

  @Test
  void aTableOfAppendsThatIsFilledAgainStopsItsFollower() throws IOException {
    for (String item : List.of("tea", "jam")) {
      write("in/a", "1 " + item + "\n");
      run(sales(), "--append", "@/in", "@/out").succeeded();
      follow().succeeded();
      FileUtil.fullyDelete(dir.resolve("out/day=1").toFile());
    }
    FileUtil.fullyDelete(dir.resolve("out").toFile());
    write("in/a", "1 tea\n1 jam\n1 egg\n");
    run(sales(), "--append", "@/in", "@/out").succeeded();
    follow().refused("rebuilt, restored or made anew");
  }

  @Test
  void aTableWhoseRowsAreDeletedOnceTheyAreReadIsStillFollowed() throws IOException {
    for (int run = 0; run < 6; run++) {
      write("in/" + run, "1 thing" + run + "\n");
      ingest().succeeded();
      if (run % 5 == 0) {
        follow().succeeded();
        FileUtil.fullyDelete(dir.resolve("out/day=1").toFile());
      }
    }
    assertThat(String.join("", parts("copy")).lines().filter(line -> line.startsWith("thing")))
        .hasSize(6)
        .doesNotHaveDuplicates();
  }
}
