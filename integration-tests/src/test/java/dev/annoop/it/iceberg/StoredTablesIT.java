package dev.annoop.it.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.runtime.JobResult;
import dev.annoop.tools.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that release 0.4.0 has written go on. Those files must never be written again. */
class StoredTablesIT {
  private static final Path STORED = Path.of("src/test/resources/stored/tables-0.4");

  /**
   * A table's metadata names each file in full, so the tables are mounted where they were written.
   */
  private static final String ROOT = "viewfs://stored/lake/";

  private static final String CUSTOMERS = "iceberg:" + ROOT + "customers";
  private static final String IMPORTED = "iceberg:" + ROOT + "imported";

  // A merge and an append have each read these in two runs. Then two copies were derived from the
  // merge's table. The append's folder was followed after its first run, and compacted and imported
  // after its second.
  private static final List<Feed.Change> FIRST =
      List.of(
          new Feed.Change(1, 1, "north", "one", false),
          new Feed.Change(2, 2, "south", "two", false),
          new Feed.Change(3, 3, "", "three", false));
  private static final List<Feed.Change> SECOND =
      List.of(
          new Feed.Change(1, 5, null, null, true), new Feed.Change(2, 6, "north", "moved", false));

  private Lake lake;

  @BeforeEach
  void restore(@TempDir Path dir) throws Exception {
    lake = new Lake(dir);
    lake.conf.set("fs.viewfs.mounttable.stored.link./lake", dir.toUri().toString());
    lake.conf.setBoolean("fs.viewfs.impl.disable.cache", true);

    new Command(dir, Map.of(), "cp", "-R", STORED.toAbsolutePath() + "/.", dir).await().succeeded();
  }

  private JobResult ingest() {
    return lake.run(Feed.merging(), "--only-new", ROOT + "landing", CUSTOMERS);
  }

  private JobResult append() {
    return lake.run(
        Lake.loading(Feed.Change.class).partitionBy("region"),
        "--only-new",
        ROOT + "landing",
        ROOT + "folder");
  }

  private JobResult follow() {
    return lake.run(
        Lake.copying(Feed.Change.class), "--only-new", ROOT + "folder", ROOT + "follower");
  }

  private JobResult derive(String from, String to) {
    return lake.run(
        Lake.copying(Feed.Customer.class).partitionBy("region"), "--only-changed", from, to);
  }

  @Test
  void anIcebergTableKnowsItsFilesAndItsDeletedKeys() throws Exception {
    assertThat(ingest().recordsRead()).isZero();
    lake.land("landing", List.of(new Feed.Change(1, 4, "north", "late", false)));
    assertThat(ingest().summary()).contains("1 read", "1 ignored");
    assertThat(Tools.run(lake.conf, "compact", "--expire", "0s", CUSTOMERS)).isZero();
    assertThat(lake.read(CUSTOMERS, Feed.Customer.class))
        .containsExactlyInAnyOrder(
            new Feed.Customer(2, 6, "north", "moved"), new Feed.Customer(3, 3, "", "three"));
  }

  @Test
  void aFollowerKnowsWhatItHasReadOfAMergedFile() {
    assertThat(follow().recordsRead()).isEqualTo(SECOND.size());
    assertThat(lake.read(ROOT + "follower", Feed.Change.class))
        .containsExactlyInAnyOrderElementsOf(lake.read(ROOT + "folder", Feed.Change.class));
  }

  @Test
  void anImportedTableKnowsItsFilesAndItsFolder() {
    assertThat(
            lake.run(Lake.loading(Feed.Change.class), "--only-new", ROOT + "landing", IMPORTED)
                .recordsRead())
        .isZero();
    assertThat(
            Lake.refusal(
                () ->
                    lake.run(
                        Lake.copying(Feed.Change.class),
                        "--only-new",
                        "--on-changed=again",
                        IMPORTED,
                        ROOT + "follower")))
        .contains("was imported from");
  }

  @Test
  void aFolderNoticesThatItsLogIsLost() {
    FileUtil.fullyDelete(lake.dir.resolve("folder/_annoop").toFile());
    assertThat(Lake.refusal(this::append)).contains("has lost files");
  }

  @Test
  void aFolderKnowsItsFiles() throws IOException {
    assertThat(append().recordsRead()).isZero();
    lake.land("landing", FIRST.subList(0, 1));
    assertThat(append().recordsRead()).isEqualTo(1);
    assertThat(lake.read(ROOT + "folder", Feed.Change.class))
        .hasSize(6)
        .containsAll(FIRST)
        .containsAll(SECOND);
  }

  @Test
  void whatIsDerivedKnowsItsPartitions() throws IOException {
    lake.land("landing", List.of(new Feed.Change(4, 7, "east", "four", false)));
    ingest();
    for (String derived : List.of(ROOT + "derived", "iceberg:" + ROOT + "derived-table")) {
      assertThat(derive(CUSTOMERS, derived).recordsRead()).isEqualTo(1);
      assertThat(lake.read(derived, Feed.Customer.class))
          .containsExactlyInAnyOrderElementsOf(lake.read(CUSTOMERS, Feed.Customer.class));
    }
  }
}
