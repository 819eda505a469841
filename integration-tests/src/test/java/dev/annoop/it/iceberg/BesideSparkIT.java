package dev.annoop.it.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.harness.Engine;
import dev.annoop.harness.Spark;
import dev.annoop.harness.ToolRun;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tools.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.NullWritable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Annoop keeps in a table outlives what Spark does to it. */
@Tag("readers")
class BesideSparkIT {
  private Lake lake;
  private String ours;
  private String theirs;

  @BeforeEach
  void start(@TempDir Path dir) {
    lake = new Lake(dir);
    ours = lake.table("t");
    theirs = Spark.tableAt(dir.resolve("t"));
  }

  private List<String> sql(String statement) throws Exception {
    return Engine.SPARK_ICEBERG.show(
        statement
            .replace("$table", theirs)
            .replace("$name", "'" + theirs.substring("disk.".length()) + "'")
            .replace("$dir", lake.dir.toString()));
  }

  private void assertBothRead(Collection<Feed.Change> applied) throws Exception {
    List<Feed.Customer> model = Feed.tableAfter(applied);
    assertThat(lake.read(ours, Feed.Customer.class)).containsExactlyInAnyOrderElementsOf(model);
    assertThat(sql("SELECT id, lsn, region, name FROM $table"))
        .containsExactlyInAnyOrderElementsOf(
            model.stream()
                .map(row -> Arrays.asList(row.id(), row.lsn(), row.region(), row.name()).toString())
                .toList());
  }

  private JobResult ingest() {
    return lake.run(Feed.merging(), "--only-new", lake.dir.resolve("landing"), ours);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void anyCuttingOfAFeedGivesTheSameTable(int seed) throws Exception {
    Random random = new Random(seed);
    List<Feed.Change> applied = new ArrayList<>();
    for (List<Feed.Change> run : new Feed(new Random(0), 60, 500).cut(random, 12)) {
      lake.land("landing", run);
      applied.addAll(run);
      assertThat(ingest().recordsRead()).isEqualTo(run.size());
      switch (random.nextInt(5)) {
        case 0 -> ToolRun.of("compact", "--expire", "0s", ours).printed();
        case 1 ->
            sql(
                "ALTER TABLE $table SET TBLPROPERTIES ('format-version' = '"
                    + (seed == 3 ? 3 : 2)
                    + "')");
        case 2 -> maintain();
        default -> {}
      }
      assertBothRead(applied);
    }
  }

  private void maintain() throws Exception {
    sql(
        "CALL disk.system.rewrite_data_files(table => $name, options => map('rewrite-all',"
            + " 'true'))");
    sql("CALL disk.system.rewrite_manifests($name)");
    sql("CALL disk.system.expire_snapshots(table => $name, older_than => TIMESTAMP '9000-01-01')");
    try (Stream<Path> all = Files.walk(lake.dir.resolve("t"))) {
      all.forEach(file -> file.toFile().setLastModified(1000));
    }
    sql("CALL disk.system.remove_orphan_files($name)");
  }

  @Test
  void afterARollbackTheLostFilesAreReadAgain() throws Exception {
    List<Feed.Change> changes =
        List.of(
            new Feed.Change(1, 1, "a", "x", false),
            new Feed.Change(1, 2, null, null, true),
            new Feed.Change(2, 1, "a", "y", false));
    lake.land("landing", changes.subList(0, 1));
    ingest();
    long first = lake.metadata("t").get("current-snapshot-id").asLong();
    lake.land("landing", changes.subList(1, 3));
    ingest();
    sql("CALL disk.system.rollback_to_snapshot($name, " + first + ")");
    maintain();
    assertThat(ingest().recordsRead()).isEqualTo(2);
    assertBothRead(changes);

    // With no trace of its own last commit, a run cannot know.
    sql("ALTER TABLE $table SET TBLPROPERTIES ('write.metadata.previous-versions-max' = '1')");
    maintain();
    maintain();
    assertThat(Lake.refusal(this::ingest)).contains("annoop.checkpoint.snapshot");
    sql(
        "ALTER TABLE $table SET TBLPROPERTIES ('annoop.checkpoint.snapshot' = '"
            + lake.metadata("t").get("current-snapshot-id").asLong()
            + "')");
    assertThat(ingest().summary()).contains("nothing new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void aMergeBesideSparksLeavesNoKeyTwice(String mode) throws Exception {
    List<Feed.Change> all = new ArrayList<>(List.of(new Feed.Change(1, 1, "a", "x", false)));
    lake.load(Feed.merging(), all, ours);
    sql("ALTER TABLE $table SET TBLPROPERTIES ('write.merge.mode' = '" + mode + "')");
    Meanwhile.work =
        () ->
            sql(
                "MERGE INTO $table t USING (SELECT * FROM VALUES (1L, 2L, 'b', 's'), (2L, 9L, 'b',"
                    + " 's'), (3L, 1L, 'b', 's') AS v(id, lsn, region, name)) s ON t.id = s.id WHEN"
                    + " MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
    List<Feed.Change> own =
        LongStream.of(1, 2, 3).mapToObj(id -> new Feed.Change(id, 5, "a", "o", false)).toList();
    lake.load(
        Feed.merging().mapper(Meanwhile.class, NullWritable.class, Feed.Change.class),
        own,
        "--threads=1",
        ours);
    all.addAll(own);
    all.add(new Feed.Change(2, 9, "b", "s", false));
    assertBothRead(all);
  }

  @Row
  record Adopted(
      long id,
      String title,
      String part,
      @Column(optional = true) LocalDate day,
      @Column(optional = true) Instant time) {}

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void adoptedFilesAreReadByTheNameMapping(String format) throws Exception {
    sql(
        "INSERT OVERWRITE DIRECTORY '$dir/plain/part=x' USING "
            + format
            + " SELECT 1L AS id, 'a' AS name");
    sql(
        "CREATE TABLE $table (id BIGINT, name STRING, part STRING, day DATE, time TIMESTAMP) USING"
            + " iceberg PARTITIONED BY (part) TBLPROPERTIES ('write.format.default' = '"
            + format
            + "')");
    sql("CALL disk.system.add_files($name, '`" + format + "`.`$dir/plain`')");
    sql("ALTER TABLE $table RENAME COLUMN name TO title");
    sql(
        "INSERT INTO $table VALUES (2, 'b', NULL, DATE '1000-01-01', TIMESTAMP '1000-01-01"
            + " 00:00:00.5')");
    List<Adopted> rows =
        List.of(
            new Adopted(1, "a", "x", null, null),
            new Adopted(
                2, "b", null, LocalDate.of(1000, 1, 1), Instant.parse("1000-01-01T00:00:00.5Z")));
    assertThat(lake.read(ours, Adopted.class)).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(lake.read(ours, Adopted.class, "--where", "day = 1000-01-01"))
        .containsExactly(rows.get(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void theOldDatesOfAdoptedFilesAreThoseThatSparkReads(String format) throws Exception {
    sql("SET spark.sql.parquet.datetimeRebaseModeInWrite=LEGACY");
    sql(
        "INSERT OVERWRITE DIRECTORY '$dir/plain' USING "
            + format
            + " SELECT DATE '1000-01-01' AS d");
    sql("RESET spark.sql.parquet.datetimeRebaseModeInWrite");
    sql("CREATE TABLE $table (d DATE) USING iceberg");
    sql("CALL disk.system.add_files($name, '`" + format + "`.`$dir/plain`')");
    String day = sql("SELECT d FROM $table").get(0).replaceAll("[\\[\\]]", "");
    assertThat(ToolRun.of("head", ours).printed()).contains(day);
    assertThat(ToolRun.of("delete", "--where", "d = " + day, ours).printed()).contains("1 row");
  }

  @Row
  record Timed(Instant time, String part) {}

  @Test
  void theBoundsAndTheColumnsOfAdoptedFilesAreNotTrusted() throws Exception {
    sql("SET spark.sql.parquet.outputTimestampType=TIMESTAMP_MILLIS");
    sql(
        "INSERT OVERWRITE DIRECTORY '$dir/plain/part=x' USING parquet SELECT /*+ COALESCE(1) */"
            + " make_timestamp(2020 + id, 1, 1, 0, 0, 0) AS time, 'own' AS part FROM range(3)");
    sql("RESET spark.sql.parquet.outputTimestampType");
    sql("CREATE TABLE $table (time TIMESTAMP, part STRING) USING iceberg PARTITIONED BY (part)");
    sql("CALL disk.system.add_files($name, '`parquet`.`$dir/plain`')");
    Timed last = new Timed(Instant.parse("2022-01-01T00:00:00Z"), "x");
    assertThat(lake.read(ours, Timed.class, "--where", "time > 2021-06-01T00:00:00Z"))
        .containsExactly(last);
    assertThat(lake.load(Lake.loading(Timed.class).mergeBy("time"), List.of(last), ours).summary())
        .contains("0 added, 1 changed");
    assertThat(ToolRun.of("delete", "--where", "time < 2020-06-01T00:00:00Z", ours).printed())
        .contains("1 row");
  }

  @Row
  record Keyed(UUID id) {}

  @Test
  void equalityDeletesFindUuidsOfEitherSign() throws Exception {
    List<Keyed> rows =
        Stream.of("1", "f")
            .map(start -> new Keyed(UUID.fromString(start + "0000000-0000-0000-0000-000000000000")))
            .toList();
    sql("SELECT java_method('EqualityDeletes', 'createWithUuids', '$dir/t')");
    sql(
        "INSERT INTO $table SELECT /*+ COALESCE(1) */ * FROM VALUES ('"
            + rows.get(0).id
            + "'), ('"
            + rows.get(1).id
            + "')");
    sql(
        "SELECT java_method('EqualityDeletes', 'write', '$dir/t', 'parquet', '"
            + rows.get(0).id
            + "')");
    assertThat(lake.read(ours, Keyed.class)).containsExactly(rows.get(1));
  }

  @Test
  void aFollowerStopsWhenRemovingADeleteFileBringsRowsBack() throws Exception {
    sql("CREATE TABLE $table (id BIGINT) USING iceberg");
    sql("INSERT INTO $table SELECT * FROM range(1, 5, 1, 1)");
    sql("SELECT java_method('EqualityDeletes', 'write', '$dir/t', 'parquet', '1')");
    Supplier<JobResult> follow =
        () ->
            lake.run(
                Lake.copying(OnlyChangedIT.Numbered.class), "--only-new", ours, lake.table("copy"));
    assertThat(follow.get().recordsWritten()).isEqualTo(3);
    sql("SELECT java_method('EqualityDeletes', 'undo', '$dir/t')");
    assertThat(Lake.refusal(follow::get)).contains("changed or deleted");
  }

  @Test
  void deleteRefusesANameThatFitsTwoColumns() throws Exception {
    sql("CREATE TABLE $table (_id INT, id INT) USING iceberg");
    sql("INSERT INTO $table VALUES (4, 5), (5, 4)");
    assertThat(ToolRun.of("delete", "--where", "ID = 4", ours).refusal())
        .contains("could mean _id or id");
    ToolRun.of("delete", "--where", "id = 4", ours).printed();
    assertThat(sql("SELECT id FROM $table")).containsExactly("[5]");
  }

  @Test
  void deleteCountsTheRowsOfAFileThatIsListedTwice() throws Exception {
    sql("CREATE TABLE $table (id BIGINT) USING iceberg");
    sql("INSERT INTO $table SELECT * FROM range(1, 5, 1, 1)");
    sql("SELECT java_method('EqualityDeletes', 'replay', '$dir/t')");
    assertThat(ToolRun.of("delete", "--where", "id = 4", ours).printed()).contains("2 rows");
    assertThat(sql("SELECT id FROM $table")).hasSize(6).doesNotContain("[4]");
  }

  @Test
  void aFileThatDeleteRewritesLosesAllOfItsDeletedRows() throws Exception {
    sql("CREATE TABLE $table (id BIGINT) USING iceberg");
    sql("INSERT INTO $table SELECT * FROM range(1, 5, 1, 1)");
    sql("SELECT java_method('EqualityDeletes', 'write', '$dir/t', 'parquet', '1')");
    ToolRun.of("delete", "--where", "id = 4", ours).printed();
    assertThat(sql("SELECT id FROM $table")).containsExactlyInAnyOrder("[2]", "[3]");
  }

  @Test
  void expiryKeepsAFileWhoseOtherDeletionVectorsAreInUse() throws Exception {
    sql(
        "CREATE TABLE $table (id INT, p INT) USING iceberg PARTITIONED BY (p) TBLPROPERTIES"
            + " ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')");
    sql("INSERT INTO $table VALUES (1, 1), (2, 1), (3, 2), (4, 2)");
    sql("DELETE FROM $table WHERE id IN (1, 3)");
    assertThat(sql("SELECT DISTINCT file_path FROM $table.delete_files")).hasSize(1);
    ToolRun.of("compact", "--where", "p = 1", "--expire", "0s", ours).printed();
    assertThat(sql("SELECT id FROM $table")).containsExactlyInAnyOrder("[2]", "[4]");
    sql("ALTER TABLE $table SET TBLPROPERTIES ('gc.enabled' = 'false')");
    assertThat(ToolRun.of("compact", "--expire", "0s", ours).refusal()).contains("gc.enabled");
  }

  @Test
  void anErasedRowGoesOnceNoTagHoldsAnySnapshot() throws Exception {
    sql("CREATE TABLE $table (id INT) USING iceberg");
    sql("INSERT INTO $table SELECT * FROM range(1, 3, 1, 1)");
    ToolRun.of("delete", "--where", "id = 1", ours).printed();
    sql("ALTER TABLE $table CREATE TAG later");
    ToolRun.of("compact", "--expire", "0s", ours).printed();
    sql("ALTER TABLE $table DROP TAG later");
    ToolRun.of("compact", "--expire", "0s", ours).printed();
    assertThat(lake.files("t/data")).hasSize(1);
  }

  @Test
  void aTableThatWasReplacedWithItsOwnRowsStopsTheNextRun() throws Exception {
    lake.land("landing", List.of(new Feed.Change(1, 1, "a", "x", false)));
    ingest();
    sql(
        "CREATE OR REPLACE TABLE $table USING iceberg PARTITIONED BY (region) AS SELECT * FROM"
            + " $table");
    assertThat(Lake.refusal(this::ingest)).contains("it has been replaced");
    lake.run(Feed.merging(), "--overwrite=all", lake.dir.resolve("landing"), ours);
    assertThat(ingest().summary()).contains("nothing new");
  }

  @Test
  void filesOfADroppedPartitionColumnMustBeCompactedBeforeAnyChange() throws Exception {
    sql(
        "CREATE TABLE $table (id BIGINT, lsn BIGINT, region STRING, name STRING, old STRING) USING"
            + " iceberg PARTITIONED BY (old) TBLPROPERTIES ('write.delete.mode' ="
            + " 'merge-on-read')");
    sql("INSERT INTO $table VALUES (1, 1, 'a', 'x', 'o'), (2, 1, 'a', 'x', 'o')");
    sql("INSERT INTO $table VALUES (3, 1, 'a', 'x', 'p')");
    sql("DELETE FROM $table WHERE id = 2");
    sql("ALTER TABLE $table DROP PARTITION FIELD old");
    sql("ALTER TABLE $table DROP COLUMN old");
    List<Feed.Change> changes = List.of(new Feed.Change(1, 2, "a", "y", false));
    JobSpec merging =
        Lake.loading(Feed.Change.class).mergeBy("id").latest("lsn").deleteIf("deleted");
    assertThat(Lake.refusal(() -> lake.load(merging, changes, ours))).contains("has been dropped");
    assertThat(ToolRun.of("delete", "--where", "id = 3", ours).refusal())
        .contains("has been dropped");
    ToolRun.of("compact", "--expire", "0s", ours).printed();
    lake.load(merging, changes, ours);
    assertBothRead(List.of(changes.get(0), new Feed.Change(3, 1, "a", "x", false)));
  }

  @Row
  record Id(long id) {}

  @Test
  void anEqualityDeleteOfAnInnerNullTakesANullStructToo() throws Exception {
    sql("CREATE TABLE $table (id BIGINT, s STRUCT<a: INT>) USING iceberg");
    sql(
        "INSERT INTO $table VALUES (1, NULL), (2, named_struct('a', NULL)), (3, named_struct('a',"
            + " 7))");
    sql("SELECT java_method('EqualityDeletes', 'writeInnerNull', '$dir/t')");
    assertThat(lake.read(ours, Id.class)).containsExactly(new Id(3));
  }

  @Row
  record Reading(double level) {}

  @Test
  void sparksLeastValueKeepsTheSignOfItsZero() throws Exception {
    lake.load(Lake.loading(Reading.class), List.of(new Reading(0), new Reading(1)), ours);
    assertThat(sql("SELECT CAST(least AS STRING) FROM (SELECT min(level) AS least FROM $table)"))
        .containsExactly("[0.0]");
  }

  @Row
  record Parted(long id, String part, String name) {}

  @Test
  void theMetricsOfAdoptedFilesCountOnlyForTheColumnsThatAreRead() throws Exception {
    sql(
        "INSERT OVERWRITE DIRECTORY '$dir/plain/part=a' USING parquet SELECT 1L AS id, 'other' AS"
            + " part, 'x' AS name");
    sql(
        "CREATE TABLE $table (id BIGINT, part STRING, name STRING) USING iceberg PARTITIONED BY"
            + " (part)");
    sql("CALL disk.system.add_files($name, '`parquet`.`$dir/plain`')");
    assertThat(lake.read(ours, Parted.class, "--where", "part = a"))
        .containsExactly(new Parted(1, "a", "x"));
    sql("ALTER TABLE $table RENAME COLUMN name TO title");
    sql("ALTER TABLE $table ADD COLUMN name STRING");
    assertThat(ToolRun.of("delete", "--where", "title = x", ours).printed())
        .contains("removed 0 rows");
    assertThat(ToolRun.of("delete", "--where", "title is null", ours).printed())
        .contains("removed 1 row");
  }

  @Row
  record Mapped(Map<String, String> m) {}

  @Test
  void aMapOfNumbersGetsNoKeyTwice() throws Exception {
    sql("CREATE TABLE $table (m MAP<INT, STRING>) USING iceberg");
    lake.load(Lake.loading(Mapped.class), List.of(new Mapped(Map.of("01", "a"))), "--append", ours);
    assertThatThrownBy(
            () ->
                lake.load(
                    Lake.loading(Mapped.class),
                    List.of(new Mapped(Map.of("1", "a", "01", "b"))),
                    "--append",
                    ours))
        .hasMessageContaining("two spellings");
    assertThat(sql("SELECT m[1] FROM $table")).containsExactly("[a]");
  }

  @Test
  void anExpirySaysWhichSnapshotsTheTableKeeps() throws Exception {
    for (int id = 1; id <= 3; id++) {
      lake.load(Feed.merging(), List.of(new Feed.Change(id, 1, "r" + id, "x", false)), ours);
    }
    sql("ALTER TABLE $table SET TBLPROPERTIES ('history.expire.min-snapshots-to-keep' = '2')");
    assertThat(ToolRun.of("compact", "--expire", "0s", ours).err())
        .contains("has left 1 older snapshot");
  }

  @Test
  void aRunThatWasCherryPickedIsNotRepeated() throws Exception {
    List<Long> snapshots = new ArrayList<>();
    JobSpec appending = Lake.loading(Feed.Customer.class);
    for (int id = 1; id <= 3; id++) {
      lake.run(
          appending,
          "--only-new",
          lake.land("landing", List.of(new Feed.Customer(id, 1, "a", "x"))),
          ours);
      snapshots.add(lake.metadata("t").get("current-snapshot-id").asLong());
    }
    sql("CALL disk.system.rollback_to_snapshot($name, " + snapshots.get(0) + ")");
    sql("CALL disk.system.cherrypick_snapshot($name, " + snapshots.get(2) + ")");
    assertThat(
            Lake.refusal(
                () -> lake.run(appending, "--only-new", lake.dir.resolve("landing"), ours)))
        .contains("cherry-picked");
  }

  @Test
  void columnsThatSwapTheirNamesAreAChange() throws Exception {
    lake.load(
        Lake.loading(Feed.Customer.class).partitionBy("id"),
        List.of(new Feed.Customer(1, 1, "a", "b")),
        ours);
    JobSpec copying = Lake.copying(Feed.Customer.class).partitionBy("id");
    lake.run(copying, "--only-changed", ours, lake.table("copy"));
    for (String names : List.of("name TO other", "region TO name", "other TO region")) {
      sql("ALTER TABLE $table RENAME COLUMN " + names);
    }
    lake.run(copying, "--only-changed", ours, lake.table("copy"));
    assertThat(lake.read(lake.table("copy"), Feed.Customer.class))
        .containsExactly(new Feed.Customer(1, 1, "b", "a"));
  }

  @Test
  void compactionKeepsColumnsThatNoJobWouldWrite() throws Exception {
    sql(
        "CREATE TABLE $table (id INT NOT NULL, m MAP<INT, ARRAY<STRUCT<`a b`: DECIMAL(20, 3) NOT"
            + " NULL>>>, d MAP<DATE, BINARY>, s STRUCT<k: STRING>, aB INT, a_b INT, t"
            + " TIMESTAMP_NTZ) USING iceberg PARTITIONED BY (s.k)");
    for (int id = 0; id < 2; id++) {
      sql(
          "INSERT INTO $table VALUES ("
              + id
              + ", map(1, array(named_struct('a b', -1.5))), map(DATE '1969-01-01', X'00FF'),"
              + " named_struct('k', 'x'), 1, 2, TIMESTAMP_NTZ '1969-01-01 00:00:00.25')");
    }
    List<String> before = sql("SELECT * FROM $table");
    ToolRun compact = ToolRun.of("compact", ours);
    assertThat(compact.err()).contains("2 files into 1");
    assertThat(sql("SELECT * FROM $table WHERE s.k = 'x'"))
        .containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void aDeleteThatComesWhileItsPartitioningIsRewrittenHolds() throws Exception {
    sql("CREATE TABLE $table (id BIGINT, part STRING) USING iceberg PARTITIONED BY (part)");
    sql("INSERT INTO $table VALUES (1, 'x'), (2, 'x')");
    sql("ALTER TABLE $table REPLACE PARTITION FIELD part WITH truncate(10, id)");
    Meanwhile.work =
        () -> sql("SELECT java_method('EqualityDeletes', 'writeIn', '$dir/t', 'x', '1')");
    assertThat(Tools.run(Meanwhile.Disk.conf(), "compact", ours)).isZero();
    assertThat(Meanwhile.work).isNull();
    assertThat(sql("SELECT id FROM $table")).containsExactly("[2]");
  }
}
