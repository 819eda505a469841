package dev.annoop.it.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.Dialect;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.harness.ToolRun;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tools.Tools;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.NullWritable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading, writing and following a table in a folder, and the tools on it. */
class TablesIT {
  @Row
  record Hit(long id, LocalDate day, String path) {}

  @Row
  record Narrow(int id, String path) {}

  @Row
  record Wide(
      long id, @Column(aliases = "path") String url, @Column(optional = true) Double score) {}

  @Row
  record Clashing(String id) {}

  @Row
  record Lenient(long id, @Column(optional = true) String path) {}

  private static final LocalDate MONDAY = LocalDate.of(2027, 1, 4);
  private static final Hit A = new Hit(1, MONDAY, "/a");
  private static final Hit B = new Hit(2, MONDAY.plusDays(1), "/b");
  private static final Hit C = new Hit(3, MONDAY.plusDays(1), null);

  private Lake lake;
  private String hits;

  @BeforeEach
  void start(@TempDir Path dir) {
    lake = new Lake(dir);
    hits = lake.table("hits");
  }

  private static JobSpec byDay() {
    return Lake.loading(Hit.class).partitionBy("day");
  }

  @Test
  void theModesMeanWhatTheyDoForAFolder() throws IOException {
    lake.load(byDay(), List.of(A, B), hits);
    assertThat(Lake.refusal(() -> lake.load(byDay(), List.of(C), hits)))
        .contains("has rows already");
    lake.load(Lake.loading(Hit.class), List.of(C), "--append", hits);
    assertThat(lake.read(hits, Hit.class)).containsExactlyInAnyOrder(A, B, C);
    assertThat(
            Lake.refusal(() -> lake.load(Lake.loading(Hit.class), List.of(C), "--overwrite", hits)))
        .contains("--overwrite=partitions");
    assertThat(lake.load(byDay(), List.of(C), "--overwrite=partitions", hits).summary())
        .contains("day=2027-01-05");
    assertThat(lake.read(hits, Hit.class)).containsExactlyInAnyOrder(A, C);
    assertThat(lake.read(hits, Hit.class, "--where", "path is null")).containsExactly(C);
    lake.run(Lake.copying(Hit.class), "--where", "id = 1", "--overwrite=all", hits, hits);
    assertThat(lake.read(hits, Hit.class)).containsExactly(A);
    assertThat(lake.metadata("hits").get("snapshots")).hasSize(4);
    assertThat(lake.metadata("hits").get("format-version").asInt()).isEqualTo(2);
  }

  @Test
  void columnsAreAddedWidenedAndRenamed() throws IOException {
    lake.load(Lake.loading(Narrow.class), List.of(new Narrow(1, "/a")), hits);
    lake.load(Lake.loading(Wide.class), List.of(new Wide(1L << 40, "/b", 0.5)), "--append", hits);
    assertThat(lake.read(hits, Wide.class))
        .containsExactlyInAnyOrder(new Wide(1, "/a", null), new Wide(1L << 40, "/b", 0.5));
    assertThat(Lake.refusal(() -> lake.read(hits, Narrow.class))).contains("path");
    assertThat(
            Lake.refusal(
                () ->
                    lake.load(
                        Lake.loading(Clashing.class),
                        List.of(new Clashing("x")),
                        "--append",
                        hits)))
        .contains("id is of the type long");
  }

  @Test
  void aMergeIsNeverDoneBefore() throws IOException {
    JobSpec merging = Lake.loading(Hit.class).mergeBy("id");
    lake.load(merging, List.of(A), hits);
    assertThat(Lake.refusal(() -> lake.load(merging, List.of(B), "--skip-if-done", hits)))
        .contains("always looks complete");
  }

  @Test
  void aKeyThatIsBackGoesByItsRow() throws IOException {
    lake.load(Feed.merging(), List.of(new Feed.Change(1, 10, null, null, true)), hits);
    lake.load(
        Lake.loading(Feed.Customer.class),
        List.of(new Feed.Customer(1, 1, "a", "reloaded")),
        "--append",
        hits);
    List<Feed.Change> next = List.of(new Feed.Change(1, 2, "a", "changed", false));
    lake.load(Feed.merging(), next, hits);
    assertThat(lake.read(hits, Feed.Customer.class))
        .containsExactly(new Feed.Customer(1, 2, "a", "changed"));

    assertThatThrownBy(
            () ->
                lake.load(
                    Feed.merging().mergeBy("id", "region").latest("lsn").deleteIf("deleted"),
                    next,
                    hits))
        .hasMessageContaining("deleted keys have no region");
    lake.load(
        Lake.loading(Feed.Customer.class),
        List.of(new Feed.Customer(2, 1, "a", "x")),
        "--overwrite=all",
        hits);
    assertThat(lake.metadata("hits").at("/properties/annoop.checkpoint").asText()).isEqualTo("1");
  }

  @Row
  record Scored(int id, String path, @Column(optional = true) Integer score) {}

  @Test
  void aMergeCannotGoOverToAColumnThatSomeRowsLack() throws Exception {
    lake.load(
        Lake.loading(Narrow.class).mergeBy("id").latest("path"),
        List.of(new Narrow(1, "/b")),
        hits);
    assertThat(lake.metadata("hits").at("/properties/annoop.merged-by").asText()).isEqualTo("1;2");
    List<Scored> older = List.of(new Scored(1, "/a", 5));
    JobSpec scoring = Lake.loading(Scored.class);
    assertThat(Lake.refusal(() -> lake.load(scoring.mergeBy("id").latest("score"), older, hits)))
        .contains("have no score");
    lake.load(scoring.mergeBy("id").latest("path"), List.of(new Scored(2, "/a", 5)), hits);
    assertThat(
            Lake.refusal(
                () -> lake.load(scoring.mergeBy("id", "score").latest("path"), older, hits)))
        .contains("have no score");
    lake.load(scoring.mergeBy("id").latest("path"), List.of(new Scored(1, "/c", 4)), hits);
    assertThat(Tools.run(lake.conf, "compact", hits)).isZero();
    lake.load(scoring.mergeBy("id").latest("score"), older, hits);
    assertThat(lake.read(hits, Scored.class))
        .containsExactlyInAnyOrder(older.get(0), new Scored(2, "/a", 5));
  }

  @Test
  void aMergeMayGainItsFirstLatest() throws IOException {
    lake.load(Lake.loading(Narrow.class).mergeBy("id"), List.of(new Narrow(1, "/b")), hits);
    List<Scored> rows = List.of(new Scored(1, "/a", 5));
    lake.load(Lake.loading(Scored.class).mergeBy("id").latest("score"), rows, hits);
    assertThat(lake.read(hits, Scored.class)).isEqualTo(rows);
  }

  @Row
  record Labelled(String id, int version) {}

  @Test
  void anEmptyCellIsNoKeyUnlessADialectSaysSo() throws IOException {
    Path input = TextFiles.write(lake.dir.resolve("a.csv"), "id,version\n\"\",1\n\"\",2\n");
    JobSpec job =
        RowJobs.copy(Labelled.class, RowFormat.CSV, RowFormat.PARQUET)
            .mergeBy("id")
            .latest("version");
    assertThatThrownBy(() -> lake.run(job, input, hits)).hasMessageContaining("id is empty");
    assertThat(lake.run(job.inputDialect(Dialect.RFC4180), input, hits).summary())
        .contains(" " + hits);
    assertThat(lake.read(hits, Labelled.class)).containsExactly(new Labelled("", 2));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "path != ",
        "path != null",
        "path >= ",
        "path <",
        "path != /a,/b",
        "path != (/a)",
        "path != /a;",
        "path != /a|/b",
        "path != /a*"
      })
  void deleteRefusesWhatWouldMatchAllByMistake(String condition) throws Exception {
    lake.load(byDay(), List.of(A, B), hits);
    assertThat(Tools.run(lake.conf, "delete", "--where", condition, hits)).isEqualTo(2);
    assertThat(lake.read(hits, Hit.class)).hasSize(2);
  }

  @Test
  void aTableThatHasGoneOnInACatalogIsRefused() throws Exception {
    lake.load(byDay(), List.of(A), hits);
    Path first = lake.dir.resolve("hits/metadata/v1.metadata.json");
    Files.copy(first, first.resolveSibling("00000-" + UUID.randomUUID() + ".metadata.json"));
    assertThat(Lake.refusal(() -> lake.read(hits, Hit.class))).contains("a catalog's table");
    assertThat(Tools.run(lake.conf, "compact", "--expire", "0s", hits)).isEqualTo(2);
  }

  @Row
  record Dated(LocalDate at) {}

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theBoundsOfADateAreNotThoseOfTheTimestampThatItBecomes(boolean hasExpired) throws Exception {
    List<Dated> rows = List.of(new Dated(LocalDate.of(2024, 1, 1)));
    lake.load(Lake.loading(Dated.class), rows, hits);
    lake.load(Lake.loading(Dated.class), rows, "--append", hits);
    editSecondVersion(
        "\"current-schema-id\":0,\"schemas\":\\[",
        "\"current-schema-id\":1,\"schemas\":[{\"type\":\"struct\",\"schema-id\":1,\"fields\":[{\"id\":1,\"name\":\"at\",\"required\":false,\"type\":\"timestamp\"}]},");
    if (hasExpired) {
      editSecondVersion(",\\{\"type\":\"struct\",\"schema-id\":0.*?]}", "");
      editSecondVersion("\"schema-id\":0", "\"schema-id\":1");
      editSecondVersion("\"format-version\":2", "\"format-version\":3,\"next-row-id\":0");
    }
    assertThat(ToolRun.of("delete", "--where", "at < 2000-01-01T00:00:00", hits).printed())
        .contains("0 rows");
    assertThat(ToolRun.of("delete", "--where", "at = 2024-01-01T00:00:00", hits).printed())
        .contains("2 rows");
  }

  @Test
  void deletesInThePartitionsOfAnUnknownTransformAreRefused() throws IOException {
    JobSpec merging = Lake.loading(Hit.class).partitionBy("bucket(1, path)").mergeBy("id");
    lake.load(merging, List.of(A, B), hits);
    lake.load(merging, List.of(new Hit(A.id(), MONDAY, "/c")), hits);
    editSecondVersion("bucket\\[", "zorder[");
    assertThat(Lake.refusal(() -> lake.read(hits, Hit.class))).contains("unknown transform zorder");
  }

  /** Does to the second version's metadata what another writer might have done. */
  private void editSecondVersion(String regex, String replacement) throws IOException {
    Path file = lake.dir.resolve("hits/metadata/v2.metadata.json");
    String edited = Files.readString(file).replaceAll(regex, replacement);
    assertThat(edited).isNotEqualTo(Files.readString(file));
    Files.writeString(file, edited);
    Files.deleteIfExists(file.resolveSibling(".v2.metadata.json.crc"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--only-new", "--only-changed"})
  void aFollowerReadsAnAppendWhoseSummaryHasNoCounts(String mode) throws IOException {
    JobSpec copying = Lake.copying(Hit.class).partitionBy("day");
    lake.load(byDay(), List.of(A), hits);
    lake.run(copying, mode, hits, lake.table("copy"));
    lake.load(byDay(), List.of(B), "--append", hits);
    editSecondVersion(",\"(added-[a-z-]+|changed-partition-count)\":\"\\d+\"", "");
    lake.run(copying, mode, hits, lake.table("copy"));
    assertThat(lake.read(lake.table("copy"), Hit.class)).containsExactlyInAnyOrder(A, B);
  }

  @Test
  void aFollowerStopsAtRemovedRowsWhateverTheirSnapshotIsCalled() throws Exception {
    lake.load(byDay(), List.of(A, B), hits);
    lake.run(Lake.copying(Hit.class), "--only-new", hits, lake.table("copy"));
    ToolRun.of("delete", "--where", "id = 1", hits).printed();
    editSecondVersion("\"operation\":\"delete\"", "\"operation\":\"append\"");
    assertThat(
            Lake.refusal(
                () -> lake.run(Lake.copying(Hit.class), "--only-new", hits, lake.table("copy"))))
        .contains("changed or deleted");
  }

  @ParameterizedTest
  @CsvSource({"iceberg:, iceberg:", "iceberg:, ''", "'', iceberg:"})
  void aFollowerGoesOverToAnotherTableOnlyWhenItIsTold(String first, String second)
      throws IOException {
    JobSpec copying = Lake.copying(Hit.class);
    String old = first + lake.dir.resolve("old");
    String next = second + lake.dir.resolve("next");
    lake.load(byDay(), List.of(A), "--only-new", old);
    lake.run(copying, "--only-new", old, hits);
    lake.load(byDay(), List.of(B), "--only-new", next);
    assertThat(Lake.refusal(() -> lake.run(copying, "--only-new", next, hits)))
        .contains("--overwrite=all", "--on-changed again");
    lake.run(copying, "--only-new", "--on-changed=again", next, hits);
    lake.load(byDay(), List.of(C), "--only-new", next);
    lake.run(copying, "--only-new", next, hits);
    assertThat(lake.read(hits, Hit.class)).containsExactlyInAnyOrder(A, B, C);
  }

  @Test
  void aFollowerStopsWhenItGainsACondition() throws IOException {
    lake.load(byDay(), List.of(A), hits);
    lake.run(Lake.copying(Hit.class), "--only-new", hits, lake.table("copy"));
    assertThat(
            Lake.refusal(
                () ->
                    lake.run(
                        Lake.copying(Hit.class),
                        "--only-new",
                        "--where",
                        "id > 5",
                        hits,
                        lake.table("copy"))))
        .contains("--where has changed");
  }

  @Test
  void aTableThatHasMovedSaysSo() throws IOException {
    lake.load(byDay(), List.of(A), hits);
    Files.move(lake.dir.resolve("hits"), lake.dir.resolve("moved"));
    assertThat(Lake.refusal(() -> lake.read(lake.table("moved"), Hit.class)))
        .contains("Move it back");
  }

  @Test
  void aNewColumnCannotBeAKey() throws IOException {
    lake.load(Lake.loading(Narrow.class), List.of(new Narrow(1, "/a")), hits);
    assertThat(
            Lake.refusal(
                () ->
                    lake.load(
                        Lake.loading(Wide.class).mergeBy("id", "score"),
                        List.of(new Wide(1, "/a", 0.5)),
                        hits)))
        .contains("have no score");
  }

  @Test
  void aFollowerStopsWhereItWouldMissOrRepeatRows() throws IOException {
    lake.load(byDay(), List.of(A, B), hits);
    JobSpec copying = Lake.copying(Hit.class).partitionBy("day");
    String copy = lake.table("copy");
    lake.run(copying, "--only-new", "--where", "day < 2027-01-05", hits, copy);
    assertThat(Lake.refusal(() -> lake.run(copying, "--only-new", hits, copy)))
        .contains("--where has changed");
    lake.run(copying, "--only-changed", "--overwrite=all", hits, copy);
    assertThat(Lake.refusal(() -> lake.run(copying, "--only-new", hits, copy)))
        .contains("--only-changed has kept");
    assertThat(
            Lake.refusal(
                () -> lake.run(copying.totalOrder("id").limit(1), "--only-changed", hits, copy)))
        .contains("over all rows");
    assertThat(lake.read(copy, Hit.class)).containsExactlyInAnyOrder(A, B);
  }

  @Test
  void aJobFromBeforeARenameIsRefused() throws IOException {
    lake.load(Lake.loading(Narrow.class), List.of(new Narrow(1, "/a")), hits);
    lake.load(Lake.loading(Wide.class), List.of(new Wide(2, "/b", 0.5)), "--append", hits);
    assertThat(
            Lake.refusal(
                () ->
                    lake.load(
                        Lake.loading(Narrow.class),
                        List.of(new Narrow(3, "/c")),
                        "--append",
                        hits)))
        .contains("path has been renamed to url");
    assertThat(Lake.refusal(() -> lake.read(hits, Lenient.class)))
        .contains("path has been renamed to url");
  }

  @Test
  void aTableWithAFieldsNameAndItsAliasIsRefused() throws Exception {
    Path folder = lake.dir.resolve("folder");
    lake.load(Lake.loading(Hit.class), List.of(A), folder);
    lake.load(Lake.loading(Wide.class), List.of(new Wide(2, "/b", 0.5)), "--append", folder);
    ToolRun.of("import", folder, hits).printed();
    assertThat(Lake.refusal(() -> lake.read(hits, Wide.class))).contains("both url and path");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "truncate(10, id)"})
  void aMergeWidensAColumnOfThePartitioning(String term) throws IOException {
    lake.load(Lake.loading(Narrow.class).partitionBy(term), List.of(new Narrow(1, "/a")), hits);
    List<Wide> rows = List.of(new Wide(1, "/b", 0.5), new Wide(1L << 40, "/c", null));
    lake.load(Lake.loading(Wide.class).mergeBy("id"), rows, hits);
    assertThat(lake.read(hits, Wide.class)).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void aNewFieldOfLatestMustComeLast() throws IOException {
    lake.load(Lake.loading(Narrow.class), List.of(new Narrow(1, "/b")), hits);
    List<Wide> older = List.of(new Wide(1, "/a", 0.5));
    assertThatThrownBy(
            () ->
                lake.load(
                    Lake.loading(Wide.class).mergeBy("id").latest("score", "url"), older, hits))
        .hasMessageContaining("has url but no score");
    assertThat(
            lake.load(Lake.loading(Wide.class).mergeBy("id").latest("url", "score"), older, hits)
                .summary())
        .contains("1 ignored");
  }

  @Test
  void importAndSchemaRefuseAFileThatHasLostItsHeader() throws Exception {
    TextFiles.write(lake.dir.resolve("cut/a.csv"), "name,city\nann,Lund\n");
    TextFiles.write(lake.dir.resolve("cut/b.csv"), "bob,Oslo\neve,Rome\n");
    assertThat(ToolRun.of("import", lake.dir.resolve("cut"), hits).refusal())
        .contains("no name in common");
    assertThat(ToolRun.of("schema", lake.dir.resolve("cut")).refusal())
        .contains("no name in common");
  }

  @Test
  void deleteRefusesSlipsOnBytesToo() throws Exception {
    Path file = lake.dir.resolve("bytes.parquet");
    try (DuckDb duck = new DuckDb()) {
      duck.run("COPY (SELECT 'x'::BLOB AS b) TO '" + file + "'");
    }
    Path folder = Files.createDirectory(lake.dir.resolve("bytes"));
    Files.move(file, folder.resolve("a.parquet"));
    assertThat(Tools.run(lake.conf, "import", folder.toString(), hits)).isZero();
    for (String condition : List.of("b != null", "b != ")) {
      assertThat(ToolRun.of("delete", "--where", condition, hits).refusal())
          .contains("looks like a slip");
    }
  }

  @Test
  void onlyNewGoesOnFromAnImportedLandingFolder() throws Exception {
    Path landing =
        TextFiles.write(
                lake.dir.resolve("landing/a.json"),
                "{\"id\":\"u1\",\"version\":1}\n{\"id\":7,\"version\":1}\n")
            .getParent();
    ToolRun.of("import", landing, hits).printed();
    lake.land("landing", List.of(new Labelled("u1", 2)));
    lake.run(Lake.loading(Labelled.class), "--only-new", landing, hits);
    assertThat(lake.read(hits, Labelled.class))
        .containsExactlyInAnyOrder(
            new Labelled("u1", 1), new Labelled("7", 1), new Labelled("u1", 2));
  }

  @Row
  record Framed(@Column(optional = true) Long id, @Column(optional = true) String month) {}

  @ParameterizedTest
  @CsvSource({"named-index, id, index=True", "period, month, to_timestamp"})
  void whatOnlyPandasCanRestoreIsRefused(String sample, String column, String advice)
      throws Exception {
    Path folder = Files.createDirectories(lake.dir.resolve("frames"));
    Files.copy(
        Path.of("../formats/parquet/src/test/resources/foreign/pandas-" + sample + ".parquet"),
        folder.resolve("a.parquet"));
    assertThatThrownBy(() -> lake.read(folder.toString(), Framed.class))
        .hasMessageContainingAll(column, advice);
    assertThat(ToolRun.of("import", folder, hits).refusal())
        .contains("No field can take the column '" + column);
  }

  @Test
  void aFoldersFollowerDoesNotReadItsRowsAgainAfterImport() throws Exception {
    Path folder = lake.dir.resolve("folder");
    Path copy = lake.dir.resolve("copy");
    lake.load(byDay(), List.of(A), folder);
    lake.run(Lake.copying(Hit.class), "--only-new", folder, copy);
    ToolRun.of("import", folder, hits).printed();
    assertThat(Lake.refusal(() -> lake.run(Lake.copying(Hit.class), "--only-new", hits, copy)))
        .contains("imported from");
    lake.run(Lake.copying(Hit.class), "--only-new", "--overwrite=all", hits, copy);
    assertThat(lake.run(Lake.copying(Hit.class), "--only-new", hits, copy).summary())
        .contains("nothing new");
    assertThat(lake.read(copy.toString(), Hit.class)).containsExactly(A);
  }

  @ParameterizedTest
  @CsvSource({"1.1, 1.10, --bare-files", "7, '', --bare-files", "7, 12, --text=path"})
  void importKeepsPartitionsOfTextApart(String one, String other, String option) throws Exception {
    Path folder = lake.dir.resolve("folder");
    List<Narrow> rows = List.of(new Narrow(1, one), new Narrow(2, other));
    lake.load(Lake.loading(Narrow.class).partitionBy("path"), rows, folder);
    ToolRun.of("import", option, folder, hits).printed();
    assertThat(lake.read(hits, Narrow.class)).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Row
  record Camel(long id, long userId) {}

  @Row(snakeCase = true)
  record Snake(long id, long userId) {}

  @Test
  void anotherSpellingIsTheSameColumnOfATableAndIsRefusedByAFolder() throws IOException {
    Path folder = lake.dir.resolve("folder");
    List<Snake> next = List.of(new Snake(2, 2));
    for (Object output : List.of(hits, folder)) {
      lake.load(Lake.loading(Camel.class), List.of(new Camel(1, 1)), output);
    }
    lake.load(Lake.loading(Snake.class), next, "--append", hits);
    assertThat(lake.read(hits, Camel.class))
        .containsExactlyInAnyOrder(new Camel(1, 1), new Camel(2, 2));
    assertThat(Lake.refusal(() -> lake.load(Lake.loading(Snake.class), next, "--append", folder)))
        .contains("called userId");
  }

  @Test
  void whatCannotWorkIsRefusedBeforeAnyWork() throws IOException {
    lake.load(byDay(), List.of(A), hits);
    List<String> before = lake.files("hits");
    assertThat(
            Lake.refusal(
                () ->
                    lake.load(
                        Lake.loading(Hit.class).partitionBy("bucket(4, id)"),
                        List.of(B),
                        "--append",
                        hits)))
        .contains("partitioned by day");
    assertThat(
            Lake.refusal(
                () ->
                    lake.load(
                        Lake.loading(Hit.class).partitionBy("month(day)"),
                        List.of(B),
                        lake.dir.resolve("folder"))))
        .contains("Only an Iceberg table");
    assertThat(
            Lake.refusal(
                () ->
                    lake.load(
                        RowJobs.copy(Hit.class, RowFormat.JSON, RowFormat.ORC),
                        List.of(B),
                        "--append",
                        hits)))
        .contains("PARQUET");
    assertThat(Lake.refusal(() -> lake.read(lake.dir.resolve("hits").toString(), Hit.class)))
        .contains("iceberg:");
    assertThat(Lake.refusal(() -> lake.read(lake.table("none"), Hit.class)))
        .contains("does not exist");
    assertThat(Lake.refusal(() -> lake.read("iceberg:web.hits", Hit.class)))
        .contains("No catalog is configured");
    assertThat(Lake.refusal(() -> lake.load(byDay(), List.of(B), lake.table("loads"))))
        .contains("it is no table");
    assertThat(lake.files("hits")).isEqualTo(before);
  }

  @Test
  void eachFileIsReadOnceAndEachRowFollowedOnce() throws Exception {
    Path landing = lake.land("landing", List.of(A));
    String copy = lake.table("copy");
    for (Hit next : List.of(B, C)) {
      lake.run(byDay(), "--only-new", landing, hits);
      lake.run(Lake.copying(Hit.class), "--only-new", hits, copy);
      lake.land("landing", List.of(next));
    }
    lake.run(byDay(), "--only-new", landing, hits);
    assertThat(ToolRun.of("compact", hits).err()).contains("2 files into 1");
    lake.run(Lake.copying(Hit.class), "--only-new", hits, copy);
    ToolRun.of("compact", "--expire", "0s", hits).printed();
    assertThat(lake.run(byDay(), "--only-new", landing, hits).summary()).contains("nothing new");
    assertThat(lake.run(Lake.copying(Hit.class), "--only-new", hits, copy).summary())
        .contains("nothing new");
    assertThat(lake.read(copy, Hit.class)).containsExactlyInAnyOrder(A, B, C);
    assertThat(lake.files("hits/data")).hasSize(2);
    assertThat(lake.files("hits/_annoop")).noneMatch(file -> file.startsWith("read-0000000001"));

    ToolRun.of("delete", "--where", "id = 2", hits).printed();
    assertThat(Lake.refusal(() -> lake.run(Lake.copying(Hit.class), "--only-new", hits, copy)))
        .contains("--only-changed");
  }

  @Test
  void onlyARebuildForgetsWhatWasRead() throws IOException {
    Path landing = lake.land("landing", List.of(A));
    lake.run(byDay(), "--only-new", landing, hits);
    lake.run(Lake.copying(Hit.class), "--overwrite=all", hits, hits);
    assertThat(lake.run(byDay(), "--only-new", landing, hits).summary()).contains("nothing new");
    FileUtil.fullyDeleteContents(lake.dir.resolve("hits/_annoop").toFile());
    assertThatThrownBy(() -> lake.run(byDay(), "--only-new", landing, hits))
        .hasMessageContaining("is missing");
    lake.run(byDay(), "--only-new", "--overwrite=all", landing, hits);
    assertThat(lake.run(byDay(), "--only-new", landing, hits).summary()).contains("nothing new");
    assertThat(lake.read(hits, Hit.class)).containsExactly(A);
  }

  @Test
  void importKeepsRowsPartitionsAndTheListOfFilesRead() throws Exception {
    Path landing = lake.land("landing", List.of(A, B));
    Path folder = lake.dir.resolve("folder");
    lake.run(byDay(), "--only-new", landing, folder);
    List<String> before = lake.files("folder");
    ToolRun.of("import", folder, hits).printed();
    assertThat(lake.files("folder")).isEqualTo(before);
    assertThat(ToolRun.of("import", folder, hits).refusal()).contains("has rows already");

    lake.land("landing", List.of(C));
    assertThat(lake.run(byDay(), "--only-new", landing, hits).recordsRead()).isEqualTo(1);
    assertThat(lake.read(hits, Hit.class)).containsExactlyInAnyOrder(A, B, C);
    assertThat(ToolRun.of("schema", hits).printed())
        .contains("those of the table", "record Hits(", "Long id", "LocalDate day");
    assertThat(ToolRun.of("head", "--json", hits).printed().lines())
        .hasSize(3)
        .contains("{\"id\":1,\"path\":\"/a\",\"day\":\"2027-01-04\"}");
  }

  @Test
  void skippedInputIsListedInAHiddenFolder() throws IOException {
    Path landing = lake.land("landing", List.of(A));
    TextFiles.write(landing.resolve("bad.json"), "{\"id\": \"x\"}\n");
    for (int runs = 1; runs <= 2; runs++) {
      lake.run(byDay(), "--append", "--skip-bad-records=1", landing, hits);
      assertThat(lake.files("hits/_skipped")).hasSize(runs);
    }
    Path foreign = TextFiles.write(lake.dir.resolve("hits/_delta_log/0.json"), "{}");
    lake.load(byDay(), List.of(B), "--overwrite=all", hits);
    assertThat(lake.dir.resolve("hits/_skipped")).doesNotExist();
    assertThat(foreign).exists();
    assertThat(lake.files("hits/_annoop")).isEmpty();
  }

  @Test
  void deleteLeavesRowsWithNullAndSaysHowMany() throws Exception {
    lake.load(byDay(), List.of(A, B, C), hits);
    assertThat(ToolRun.of("delete", hits).refusal()).contains("--where");
    assertThat(ToolRun.of("delete", "--where", "user = 1", hits).refusal()).contains("no column");
    assertThat(ToolRun.of("delete", "--dry-run", "--where", "path != /x", hits).printed())
        .contains("would remove 2 rows");
    assertThat(ToolRun.of("delete", "--where", "path < /z", hits).printed())
        .contains("has removed 2 rows");
    assertThat(lake.read(hits, Hit.class)).containsExactly(C);
    assertThat(ToolRun.of("delete", "--where", "path is not null", hits).printed())
        .contains("0 rows");
    assertThat(ToolRun.of("delete", "--where", "path IS NULL", hits).printed()).contains("1 row");
    assertThat(lake.read(hits, Hit.class)).isEmpty();
  }

  @Test
  void aFileThatCanOnlyMatchIsDroppedUnread() throws Exception {
    lake.load(byDay(), List.of(A, B), hits);
    for (String file : lake.files("hits/data")) {
      Files.writeString(lake.dir.resolve("hits/data/" + file), "damaged");
    }
    assertThat(ToolRun.of("delete", "--where", "day < 2027-01-05", hits).printed())
        .contains("1 row");
  }

  @Test
  void aCommitFailsIfWhatItWouldReplaceHasChanged() throws IOException {
    lake.load(byDay(), List.of(A), hits);
    Meanwhile.work = () -> lake.load(byDay(), List.of(B), "--append", hits);
    assertThatThrownBy(
            () ->
                lake.run(
                    Lake.copying(Hit.class).mapper(Meanwhile.class, NullWritable.class, Hit.class),
                    "--threads=1",
                    "--overwrite=all",
                    hits,
                    hits))
        .hasMessageContaining("has changed since it was read");
    assertThat(lake.read(hits, Hit.class)).containsExactlyInAnyOrder(A, B);
    assertThat(lake.files("hits/data")).hasSize(2);
  }

  @Test
  void aControlCharacterInAConditionIsData() throws Exception {
    List<Narrow> rows = List.of(new Narrow(1, ""), new Narrow(2, "\u0001"));
    lake.load(Lake.loading(Narrow.class), rows, hits);
    ToolRun.of("delete", "--where", "path = \u0001", hits).printed();
    assertThat(lake.read(hits, Narrow.class)).containsExactly(rows.get(0));
  }

  @Test
  void theLeastNumberDoesNotUpsetATruncatedPartitioning() throws Exception {
    JobSpec merging = Lake.loading(Narrow.class).partitionBy("truncate(10, id)").mergeBy("id");
    List<Narrow> rows =
        IntStream.of(Integer.MIN_VALUE, 1, 25).mapToObj(id -> new Narrow(id, "/a")).toList();
    lake.load(merging, rows.subList(1, 3), hits);
    lake.load(merging, rows, hits);
    lake.load(merging, rows, hits);
    assertThat(lake.read(hits, Narrow.class)).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(lake.read(hits, Narrow.class, "--where", "id < 0")).containsExactly(rows.get(0));
    assertThat(lake.read(hits, Narrow.class, "--where", "id >= " + Integer.MIN_VALUE)).hasSize(3);
    ToolRun.of("delete", "--where", "id < " + Integer.MIN_VALUE, hits).printed();
    ToolRun.of("delete", "--where", "id > 5", hits).printed();
    assertThat(lake.read(hits, Narrow.class))
        .containsExactlyInAnyOrderElementsOf(rows.subList(0, 2));
    Wide least = new Wide(Integer.MIN_VALUE, "/b", null);
    lake.load(Lake.loading(Wide.class).mergeBy("id"), List.of(least), hits);
    assertThat(lake.read(hits, Wide.class))
        .containsExactlyInAnyOrder(least, new Wide(1, "/a", null));
  }

  @Row
  record Moment(Instant time) {}

  @Test
  void theLastFractionOfAnOldSecondDoesNotUpsetAPartitioningByHour() throws Exception {
    JobSpec merging = Lake.loading(Moment.class).partitionBy("hour(time)").mergeBy("time");
    List<Moment> rows =
        Stream.of("5", "999999")
            .map(fraction -> new Moment(Instant.parse("1969-12-31T23:00:00." + fraction + "Z")))
            .toList();
    lake.load(merging, rows, hits);
    lake.load(merging, rows, hits);
    ToolRun.of("delete", "--where", "time < 1969-12-31T23:00:00Z", hits).printed();
    assertThat(lake.read(hits, Moment.class)).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void aCommitNeverFillsAGapBeforeLaterMetadata() throws IOException {
    lake.load(byDay(), List.of(A), hits);
    Path metadata = lake.dir.resolve("hits/metadata");
    Files.copy(metadata.resolve("v1.metadata.json"), metadata.resolve("v3.metadata.json"));
    assertThatThrownBy(() -> lake.load(byDay(), List.of(B), "--append", hits))
        .hasMessageContaining("v3.metadata.json is later");
    Files.delete(metadata.resolve("v3.metadata.json"));
    lake.load(byDay(), List.of(B), "--append", hits);
    assertThat(lake.read(hits, Hit.class)).containsExactlyInAnyOrder(A, B);
  }

  @Row
  record Cents(@Column(precision = 9, scale = 2) BigDecimal amount) {}

  @Row
  record Money(@Column(scale = 2) BigDecimal amount) {}

  @Row
  record LongCents(@Column(precision = 18, scale = 2) BigDecimal amount) {}

  @ParameterizedTest
  @ValueSource(strings = {"10000000.00", "-30000000.00"})
  void aDecimalThatIsCopiedInABatchMustFitItsColumn(String amount) throws IOException {
    Cents greatest = new Cents(new BigDecimal("9999999.99"));
    lake.load(Lake.loading(Cents.class), List.of(greatest), hits);
    lake.run(Lake.copying(Money.class), "--append", hits, hits);
    Path large = lake.dir.resolve("large");
    lake.load(Lake.loading(LongCents.class), List.of(new LongCents(new BigDecimal(amount))), large);
    assertThatThrownBy(() -> lake.run(Lake.copying(Money.class), "--append", large, hits))
        .hasMessageContaining("does not fit a decimal of precision 9");
    assertThat(lake.read(hits, Cents.class)).containsExactly(greatest, greatest);
  }

  @Test
  void importKeepsInnerKeysApartThatAFieldWouldTakeForOne() throws Exception {
    TextFiles.write(
        lake.dir.resolve("votes/a.json"), "{\"votes\":{\"1\":7}}\n{\"votes\":{\"-1\":3}}\n");
    assertThat(ToolRun.of("import", lake.dir.resolve("votes"), hits).refusal())
        .contains("votes", "-1");
  }

  @Test
  void importRoundsNoNumber() throws Exception {
    TextFiles.write(
        lake.dir.resolve("shares/a.json"),
        "{\"share\":0.1234567890123456789}\n{\"share\":0.001}\n");
    ToolRun.of("import", lake.dir.resolve("shares"), hits).printed();
    assertThat(ToolRun.of("head", "--json", hits).printed())
        .contains("0.1234567890123456789", "0.001");
  }

  @Test
  void anImportThatLosesToAnotherLeavesThatOnesListOfFiles() throws Exception {
    Path landing = lake.land("landing", List.of(A));
    Path folder = lake.dir.resolve("folder");
    lake.run(byDay(), "--only-new", landing, folder);
    Meanwhile.work = () -> ToolRun.of("import", folder, hits).printed();
    assertThat(Tools.run(Meanwhile.Disk.conf(), "import", folder.toString(), hits)).isNotZero();
    assertThat(Meanwhile.work).isNull();
    assertThat(lake.run(byDay(), "--only-new", landing, hits).summary()).contains("nothing new");
    assertThat(lake.read(hits, Hit.class)).containsExactly(A);
  }

  @Test
  void aCommitOfNoRowsDoesNotFailAnOverwrite() throws IOException {
    Path landing = lake.land("landing", List.of(A, B));
    lake.run(byDay(), "--only-new", landing, hits);
    Path moved = Files.move(landing, lake.dir.resolve("moved"));
    Meanwhile.work = () -> lake.run(byDay(), "--only-new", moved, hits);
    lake.run(
        Lake.copying(Hit.class).mapper(Meanwhile.class, NullWritable.class, Hit.class),
        "--threads=1",
        "--where",
        "id = 1",
        "--overwrite=all",
        hits,
        hits);
    assertThat(lake.metadata("hits").get("snapshots")).hasSize(3);
    assertThat(lake.read(hits, Hit.class)).containsExactly(A);
  }
}
