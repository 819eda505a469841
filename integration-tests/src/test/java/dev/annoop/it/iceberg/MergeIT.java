package dev.annoop.it.iceberg;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.ToolRun;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.hadoop.io.NullWritable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table keeps one row for each key. */
@Tag("ci")
class MergeIT {
  @Row
  record Event(String id, @Column(precision = 9, scale = 2) BigDecimal amount) {}

  @Row
  record OnlyId(String id) {}

  @Row
  record ByUuid(UUID id, @Column(precision = 9, scale = 2) BigDecimal amount) {}

  private Lake lake;
  private String table;

  @BeforeEach
  void start(@TempDir Path dir) {
    lake = new Lake(dir);
    table = lake.table("t");
  }

  private static Feed.Change put(long id, long lsn) {
    return new Feed.Change(id, lsn, "north", "name " + lsn, false);
  }

  private static Feed.Change delete(long id, long lsn) {
    return new Feed.Change(id, lsn, null, null, true);
  }

  private static Event event(String id, String amount) {
    return new Event(id, new BigDecimal(amount));
  }

  @Test
  void anyCuttingOfAFeedGivesTheSameTable() throws Exception {
    Random random = new Random(36);
    List<Feed.Change> applied = new ArrayList<>();
    for (List<Feed.Change> run : new Feed(random, 40, 300).cut(random, 8)) {
      lake.load(Feed.merging(), run, table);
      applied.addAll(run);
      if (random.nextInt(3) == 0) {
        ToolRun.of("compact", "--expire", "0s", table).printed();
      }
      assertThat(lake.read(table, Feed.Customer.class))
          .containsExactlyInAnyOrderElementsOf(Feed.tableAfter(applied));
    }
    assertThat(lake.load(Feed.merging(), applied, table).summary())
        .contains("0 added, 0 changed, 0 deleted, " + applied.size() + " ignored");
  }

  @Test
  void theSummaryAndTheReportCountTheRows() throws IOException {
    lake.load(Feed.merging(), List.of(put(1, 1), put(2, 1), put(3, 5)), table);
    Path report = lake.dir.resolve("report.json");
    assertThat(
            lake.load(
                    Feed.merging(),
                    List.of(
                        put(1, 2),
                        put(1, 3),
                        delete(2, 2),
                        put(3, 4),
                        put(4, 1),
                        put(5, 1),
                        delete(6, 1)),
                    "--report",
                    report,
                    table)
                .summary())
        .contains("2 added, 1 changed, 1 deleted, 3 ignored");
    assertThat(report)
        .content()
        .contains("\"merged\":{\"added\":2,\"changed\":1,\"deleted\":1,\"ignored\":3}");
  }

  @Test
  void aUuidKeyFindsItsRowThatIsStoredInUpperCase() throws IOException {
    String id = "ABCDEF00-0000-0000-0000-00000000000A";
    lake.load(Lake.loading(Event.class), List.of(event(id, "1.00")), table);
    ByUuid later = new ByUuid(UUID.fromString(id), new BigDecimal("2.00"));
    lake.load(Lake.loading(ByUuid.class).mergeBy("id"), List.of(later), table);
    assertThat(lake.read(table, ByUuid.class)).containsExactly(later);
  }

  @Test
  void withoutLatestTheRunsRowReplacesTheTables() throws IOException {
    JobSpec job = Lake.loading(Event.class).mergeBy("id");
    lake.load(
        Lake.loading(Event.class),
        List.of(event("a", "1.00"), event("a", "2.00"), event("b", "1.00")),
        table);
    lake.load(job, List.of(event("a", "3.00"), event("a", "3.00")), table);
    assertThatThrownBy(() -> lake.load(job, List.of(event("c", "1.00"), event("c", "2.00")), table))
        .hasMessageContaining("Two rows with id = 'c' differ");
    assertThatThrownBy(() -> lake.load(job, List.of(event(null, "1.00")), table))
        .hasMessageContaining("id is null");
    assertThat(lake.read(table, Event.class))
        .containsExactlyInAnyOrder(event("a", "3.00"), event("b", "1.00"));
    assertThat(lake.files("t/data")).hasSize(3);

    assertThat(
            Lake.refusal(
                () ->
                    lake.load(
                        Lake.loading(OnlyId.class).mergeBy("id"), List.of(new OnlyId("a")), table)))
        .contains("amount, which a merge would empty");
    assertThat(
            Lake.refusal(
                () -> lake.load(job, List.of(event("a", "1.00")), lake.dir.resolve("folder"))))
        .contains("needs a table");
    lake.load(job, List.of(event("d", "1.00"), event("d", "1.00")), "--overwrite", table);
    assertThat(lake.read(table, Event.class)).containsExactly(event("d", "1.00"));
  }

  @Test
  void onlyFilesThatCanHoldAKeyAreRead() throws IOException {
    lake.load(Feed.merging(), List.of(put(1000, 1), put(1001, 1)), table);
    Files.writeString(lake.dir.resolve("t/data/" + lake.files("t/data").get(0)), "damaged");
    List<Feed.Change> around =
        LongStream.range(0, 300)
            .mapToObj(i -> put(i * 7, 1))
            .filter(change -> change.id() != 1001)
            .toList();
    assertThat(lake.load(Feed.merging(), around, table).summary()).contains("299 added");
  }

  @Test
  void aMergeIsDoneAgainIfItsSnapshotExpires() throws IOException {
    lake.load(Feed.merging(), List.of(put(1, 1)), table);
    Meanwhile.work =
        () -> {
          lake.load(Feed.merging(), List.of(put(2, 1)), table);
          lake.load(Feed.merging(), List.of(put(3, 1)), table);
          return ToolRun.of("compact", "--expire", "0s", table).printed();
        };
    Lake hooked = new Lake(lake.dir);
    hooked.conf = Meanwhile.Disk.conf();
    hooked.load(Feed.merging(), List.of(put(1, 2)), "--threads=1", table);
    assertThat(Meanwhile.work).isNull();
    assertThat(lake.read(table, Feed.Customer.class))
        .containsExactlyInAnyOrderElementsOf(
            Feed.tableAfter(List.of(put(1, 2), put(2, 1), put(3, 1))));
  }

  @Test
  void aMergeIsDoneAgainIfAnotherWriterComesBetween() throws IOException {
    Meanwhile.work =
        () -> lake.load(Feed.merging(), List.of(put(1, 5), put(2, 1), delete(3, 5)), table);
    lake.load(
        Feed.merging().mapper(Meanwhile.class, NullWritable.class, Feed.Change.class),
        List.of(put(1, 2), put(2, 2), put(3, 2)),
        "--threads=1",
        table);
    assertThat(lake.read(table, Feed.Customer.class))
        .containsExactlyInAnyOrderElementsOf(Feed.tableAfter(List.of(put(1, 5), put(2, 2))));

    Meanwhile.work = () -> ToolRun.of("compact", table).printed();
    lake.load(
        Feed.merging().mapper(Meanwhile.class, NullWritable.class, Feed.Change.class),
        List.of(put(1, 6)),
        "--threads=1",
        table);
    assertThat(lake.read(table, Feed.Customer.class))
        .containsExactlyInAnyOrderElementsOf(Feed.tableAfter(List.of(put(1, 6), put(2, 2))));
  }

  @Test
  void erasedValuesAreInNoFile() throws Exception {
    lake.load(
        Feed.merging(),
        List.of(new Feed.Change(1, 1, "ZZ-secret", "zz-secret old", false), put(2, 1)),
        "--compress",
        "none",
        table);
    lake.load(
        Feed.merging(),
        List.of(new Feed.Change(1, 2, "north", "zz-secret new", false), put(3, 1)),
        table);
    assertThat(filesWith("secret"))
        .anyMatch(file -> file.endsWith(".avro"))
        .anyMatch(file -> file.endsWith(".parquet"));
    assertThat(ToolRun.of("delete", "--where", "id = 1", table).printed()).contains("1 row");
    ToolRun.of("compact", "--expire", "0s", table).printed();
    assertThat(filesWith("secret")).isEmpty();
    assertThat(lake.read(table, Feed.Customer.class)).hasSize(2);
  }

  /** Manifests are compressed, so Avro's own reader opens them. */
  private List<String> filesWith(String text) throws IOException {
    List<String> found = new ArrayList<>();
    for (String name : lake.files("t")) {
      Path file = lake.dir.resolve("t/" + name);
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      content.write(Files.readAllBytes(file));
      if (name.endsWith(".avro")) {
        try (DataFileStream<Object> blocks =
            new DataFileStream<>(Files.newInputStream(file), new GenericDatumReader<>())) {
          while (blocks.hasNext()) {
            ByteBuffer block = blocks.nextBlock();
            while (block.hasRemaining()) {
              content.write(block.get());
            }
          }
        }
      }
      if (content.toString(ISO_8859_1).contains(text)) {
        found.add(name);
      }
    }
    return found;
  }

  @Test
  void theTestKitRunsAMerge() {
    assertThat(
            JobTester.of(RowJobs.driver(Feed.merging()))
                .rows("a.json", List.of(put(1, 1), put(1, 2), put(2, 1), delete(2, 2)))
                .run()
                .rows(Feed.Customer.class))
        .containsExactlyElementsOf(Feed.tableAfter(List.of(put(1, 2))));
  }
}
