package dev.annoop.it.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingLong;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Row;
import dev.annoop.harness.TextFiles;
import dev.annoop.harness.ToolRun;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A derived table is what a full run would give, though each run reads only what has changed. */
@Tag("ci")
class OnlyChangedIT {
  @Row
  record Click(long id, long version, LocalDate day, Instant time, boolean deleted) {}

  @Row
  record Stored(long id, LocalDate day) {}

  @Row
  record Timed(long id, Instant time) {}

  @Row
  record Sums(LocalDate day, long clicks, long ids) {}

  private static final LocalDate FIRST = LocalDate.of(1969, 12, 30);

  private Lake lake;

  @BeforeEach
  void start(@TempDir Path dir) {
    lake = new Lake(dir);
  }

  private static Click click(long id, long version, int day, boolean deleted) {
    return new Click(
        id,
        version,
        FIRST.plusDays(day),
        FIRST.plusDays(day).atTime((int) (id % 24), 30).toInstant(ZoneOffset.UTC),
        deleted);
  }

  private String place(String kind, String name) {
    return kind.equals("table") ? lake.table(name) : lake.dir.resolve(name).toString();
  }

  @ParameterizedTest
  @CsvSource({"table,table", "table,folder", "folder,table", "folder,folder"})
  void afterAnyHistoryItGivesWhatAFullRunGives(String from, String to) throws Exception {
    Random random = new Random((from + to).hashCode() + Integer.getInteger("seed", 0));
    String input = place(from, "in");
    String output = place(to, "out");
    Map<Long, Click> model = new HashMap<>();
    for (int step = 0; step < Integer.getInteger("steps", 7); step++) {
      Map<Long, Click> before = new HashMap<>(model);
      do {
        change(
            random,
            step == 0 && model.isEmpty() ? 0 : random.nextInt(5),
            from.equals("table"),
            input,
            model);
      } while (random.nextBoolean());
      Set<LocalDate> touched =
          Stream.concat(
                  before.values().stream().filter(click -> !click.equals(model.get(click.id))),
                  model.values().stream().filter(click -> !click.equals(before.get(click.id))))
              .map(Click::day)
              .collect(toCollection(() -> touchedDays));
      JobResult result =
          new RollupDriver().withOnlyChanged(true).withAllowEmpty(true).execute(input, output);
      assertThat(result.recordsRead())
          .as("step %d", step)
          .isLessThanOrEqualTo(
              model.values().stream().filter(click -> touched.contains(click.day)).count());
      touchedDays.clear();
      List<Sums> expected =
          model.values().stream()
              .collect(groupingBy(Click::day, summarizingLong(Click::id)))
              .entrySet()
              .stream()
              .map(
                  day -> new Sums(day.getKey(), day.getValue().getCount(), day.getValue().getSum()))
              .toList();
      assertThat(lake.read(output, Sums.class))
          .as("step %d", step)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
    List<String> files = lake.files("out");
    assertThat(
            new RollupDriver()
                .withOnlyChanged(true)
                .withAllowEmpty(true)
                .execute(input, output)
                .summary())
        .contains("nothing new");
    assertThat(lake.files("out")).isEqualTo(files);
  }

  /** The days that any change since the last run has met, even if a later one has undone it. */
  private final Set<LocalDate> touchedDays = new HashSet<>();

  private long next;

  private void change(
      Random random, int kind, boolean isTable, String input, Map<Long, Click> model)
      throws Exception {
    int day = random.nextInt(4);
    if (kind == 3) {
      ToolRun.of("compact", input).printed();
    } else if (kind == 4) {
      touchedDays.add(FIRST.plusDays(day));
      model.values().removeIf(click -> click.day.equals(FIRST.plusDays(day)));
      if (isTable) {
        ToolRun.of("delete", "--where", "day = " + FIRST.plusDays(day), input).printed();
      } else {
        FileUtil.fullyDelete(lake.dir.resolve("in/day=" + FIRST.plusDays(day)).toFile());
      }
    } else {
      List<Click> clicks = new ArrayList<>();
      for (int i = 0; i < (model.isEmpty() ? 8 : 2); i++) {
        long id = isTable && kind == 2 ? random.nextLong(next + 1) : next + 1;
        Click click =
            click(
                id,
                ++next,
                model.size() < 4 ? i % 4 : day,
                isTable && kind == 2 && random.nextBoolean());
        clicks.add(click);
        touchedDays.add(click.day);
        Optional.ofNullable(click.deleted ? model.remove(id) : model.put(id, click))
            .ifPresent(old -> touchedDays.add(old.day));
      }
      JobSpec job = Lake.loading(Click.class).partitionBy("day");
      lake.load(
          isTable ? job.mergeBy("id").latest("version").deleteIf("deleted") : job,
          clicks,
          "--append",
          input);
    }
  }

  @Test
  void aDateStandsForTheDayOfTheInputsTime() throws IOException {
    String input = lake.table("in");
    Path output = lake.dir.resolve("out");
    JobSpec byHour = Lake.loading(Timed.class).partitionBy("hour(time)");
    lake.load(
        byHour,
        Stream.of(click(1, 0, 0, false), click(23, 0, 1, false))
            .map(click -> new Timed(click.id, click.time))
            .toList(),
        input);
    Path ignored = TextFiles.write(lake.dir.resolve("ignored"), "0\n");
    Supplier<JobResult> run =
        () ->
            new DaysDriver()
                .withOnlyChanged(true)
                .withIgnored(ignored.toString())
                .execute(input, output.toString());
    assertThat(run.get().recordsRead()).isEqualTo(2);
    List<String> first = lake.files("out/day=1969-12-30");

    lake.load(byHour, List.of(new Timed(2, click(2, 0, 1, false).time)), "--append", input);
    assertThat(run.get().recordsRead()).isEqualTo(2);
    assertThat(lake.files("out/day=1969-12-30")).isEqualTo(first);

    TextFiles.write(ignored, "1\n2\n");
    assertThat(run.get().recordsRead()).isEqualTo(3);
    assertThat(lake.read(output.toString(), Stored.class))
        .containsExactly(new Stored(23, FIRST.plusDays(1)));
    assertThat(output.resolve("day=1969-12-30")).doesNotExist();

    for (String other : List.of(output.toString(), lake.table("other"))) {
      assertThatThrownBy(
              () -> new DaysDriver().withOnlyChanged(true).withShift(1).execute(input, other))
          .hasMessageContaining("each row must stay");
    }
    assertThat(lake.read(output.toString(), Stored.class)).hasSize(1);
  }

  private String twoDays() throws IOException {
    lake.load(
        Lake.loading(Timed.class).partitionBy("day(time)"),
        Stream.of(click(1, 0, 0, false), click(2, 0, 1, false))
            .map(click -> new Timed(click.id, click.time))
            .toList(),
        lake.table("in"));
    return lake.table("in");
  }

  @Test
  void aRowThatLeavesItsPartitionFailsEvenIfTheOtherIsReadToo() throws IOException {
    String input = twoDays();
    assertThatThrownBy(
            () ->
                new DaysDriver()
                    .withOnlyChanged(true)
                    .withShift(1)
                    .execute("--threads=1", input, lake.table("out")))
        .hasMessageContaining("from the input's partition 'day=1969-12-30'");
  }

  @Test
  void aNarrowerRunRemovesNoPartitionUnasked() throws IOException {
    String input = twoDays();
    String output = lake.table("out");
    new DaysDriver().execute("--only-changed", input, output);
    DaysDriver narrower =
        new DaysDriver().withOnlyChanged(true).withWhere("time >= 1969-12-31T00:00:00Z");
    assertThat(Lake.refusal(() -> narrower.execute(input, output)))
        .contains("day=1969-12-30", "--allow-empty");
    narrower.withAllowEmpty(true).execute(input, output);
    assertThat(lake.read(output, Stored.class)).containsExactly(new Stored(2, FIRST.plusDays(1)));
  }

  @Test
  void aFilterOfFilesRemovesNoPartitionUnasked() throws IOException {
    Path input = lake.dir.resolve("folder");
    JobSpec copying = Lake.copying(Stored.class).partitionBy("day");
    lake.load(
        Lake.loading(Stored.class).partitionBy("day"),
        List.of(new Stored(1, FIRST), new Stored(2, FIRST.plusDays(1))),
        input);
    lake.run(copying, "--only-changed", input, lake.table("out"));
    assertThat(
            Lake.refusal(
                () ->
                    lake.run(
                        copying,
                        "--only-changed",
                        "--exclude",
                        "day=" + FIRST + "/*",
                        input,
                        lake.table("out"))))
        .contains("day=" + FIRST, "--allow-empty");
  }

  @Test
  void aKeptStepThatHasReadATableIsReused() throws IOException {
    String[] arguments = {"--keep-steps", lake.dir + "/kept", twoDays(), lake.table("out")};
    DaysThenSums.fails = true;
    assertThatThrownBy(() -> new DaysThenSumsDriver().execute(arguments))
        .hasMessageContaining("Told to fail");
    DaysThenSums.fails = false;
    assertThat(new DaysThenSumsDriver().execute(arguments).summary())
        .contains("is kept from an earlier try");
    assertThat(lake.read(lake.table("out"), Sums.class))
        .containsExactlyInAnyOrder(new Sums(FIRST, 1, 1), new Sums(FIRST.plusDays(1), 1, 2));
  }

  @Test
  void whatWouldGiveWrongTotalsIsRefused() throws IOException {
    String input = lake.table("in");
    lake.load(Lake.loading(Click.class), List.of(click(1, 1, 0, false)), input);
    assertThat(
            Lake.refusal(
                () -> new RollupDriver().execute("--only-changed", input, lake.table("out"))))
        .contains("partitioned by day");
    assertThat(
            Lake.refusal(() -> new RollupDriver().execute("--only-new", input, lake.table("out"))))
        .contains("--only-changed");
    assertThat(
            new RollupDriver()
                .execute("--only-new", "--append", input, lake.table("out"))
                .recordsWritten())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ignored.jar", "ignored/a"})
  void anySideFileAndTheCharsetCount(String side) throws IOException {
    String input = twoDays();
    Path file = TextFiles.write(lake.dir.resolve(side), "0\n");
    Supplier<DaysDriver> job =
        () ->
            new DaysDriver()
                .withOnlyChanged(true)
                .withIgnored(lake.dir.resolve(side.split("/", 2)[0]).toString());
    job.get().execute(input, lake.table("out"));
    assertThat(job.get().execute(input, lake.table("out")).recordsRead()).isZero();
    TextFiles.write(file, "0\n1\n");
    assertThat(job.get().execute(input, lake.table("out")).recordsWritten()).isEqualTo(1);
    assertThat(job.get().execute("--charset", "ISO-8859-1", input, lake.table("out")).recordsRead())
        .isEqualTo(2);
  }

  @Test
  void aRowOfAnArchiveMustStayInItsPartitionToo() throws IOException {
    for (String day : List.of("1969-12-30", "1969-12-31")) {
      Path folder = Files.createDirectories(lake.dir.resolve("in/day=" + day));
      try (ZipOutputStream zip =
          new ZipOutputStream(Files.newOutputStream(folder.resolve("a.zip")))) {
        zip.putNextEntry(new ZipEntry("a.json"));
        zip.write("{\"id\":1,\"day\":\"1969-12-31\"}\n".getBytes(UTF_8));
      }
    }
    assertThatThrownBy(
            () ->
                lake.run(
                    Lake.loading(Stored.class).partitionBy("day"),
                    "--only-changed",
                    lake.dir.resolve("in"),
                    lake.table("out")))
        .hasMessageContaining("from the input's partition 'day=1969-12-30'");
  }

  @Test
  void anEditOfAMergedFileIsAChange() throws Exception {
    Path folder = lake.dir.resolve("in/day=" + FIRST);
    TextFiles.write(folder.resolve("a.json"), "{\"id\":1}\n");
    TextFiles.write(folder.resolve("b.json"), "{\"id\":2}\n");
    Supplier<JobResult> run =
        () ->
            lake.run(
                Lake.loading(Stored.class).partitionBy("day"),
                "--only-changed",
                folder.getParent(),
                lake.table("out"));
    assertThat(run.get().recordsRead()).isEqualTo(2);
    ToolRun.of("compact", "--min-age=0", folder.getParent()).printed();
    assertThat(run.get().recordsRead()).isZero();
    Path merged = folder.resolve(lake.files("in/day=" + FIRST).get(0));
    Files.writeString(merged, Files.readString(merged).replace('2', '7'));
    Files.deleteIfExists(merged.resolveSibling("." + merged.getFileName() + ".crc"));
    assertThat(run.get().recordsRead()).isEqualTo(2);
    assertThat(lake.read(lake.table("out"), Stored.class))
        .extracting(Stored::id)
        .containsExactlyInAnyOrder(1L, 7L);
  }

  @Row
  record Named(String id) {}

  @Test
  void bucketsOfAnotherTypeAreOtherPartitions() throws IOException {
    lake.load(
        Lake.loading(Named.class).partitionBy("bucket(4, id)"),
        IntStream.range(0, 40).mapToObj(id -> new Named("" + id)).toList(),
        lake.table("in"));
    assertThat(
            lake.run(
                    Lake.copying(Named.class).partitionBy("bucket(4, id)"),
                    "--only-changed",
                    lake.table("in"),
                    lake.table("same"))
                .recordsWritten())
        .isEqualTo(40);
    assertThatThrownBy(
            () ->
                lake.run(
                    Lake.copying(Numbered.class).partitionBy("bucket(4, id)"),
                    "--only-changed",
                    lake.table("in"),
                    lake.table("other")))
        .hasMessageContaining("of the same type in both tables");
  }

  @Test
  void totalsOfNewRowsAreNotMergedOverTheWholeOnes() {
    assertThat(
            Lake.refusal(
                () ->
                    lake.run(
                        new RollupDriver().define().mergeBy("day"),
                        "--only-new",
                        "--append",
                        "in",
                        lake.table("out"))))
        .contains("replace a group's totals");
    assertThatThrownBy(
            () ->
                new SumsThenMergeDriver()
                    .execute("--only-new", "--append", twoDays(), lake.table("out")))
        .hasMessageContaining("replace a group's totals");
  }

  @Test
  void anUnfinishedFileWaits() throws IOException {
    JobSpec job = Lake.loading(Stored.class).partitionBy("day");
    TextFiles.write(lake.dir.resolve("in/day=" + FIRST + "/a.json"), "{\"id\":1}\n");
    Path unfinished =
        TextFiles.write(lake.dir.resolve("in/day=" + FIRST + "/b.json.part"), "{\"id\":2}\n");
    Supplier<JobResult> run =
        () -> lake.run(job, "--only-changed", lake.dir.resolve("in"), lake.table("out"));
    assertThat(run.get().summary()).contains("1 file, named as unfinished");
    assertThat(lake.read(lake.table("out"), Stored.class)).containsExactly(new Stored(1, FIRST));
    Files.move(unfinished, unfinished.resolveSibling("b.json"));
    assertThat(run.get().recordsWritten()).isEqualTo(2);
  }

  @Test
  void sideOutputsAreRepeatedOnlyIfThatIsAskedFor() throws IOException {
    String input = lake.table("in");
    lake.load(
        Lake.loading(Stored.class).partitionBy("day"),
        List.of(new Stored(1, FIRST), new Stored(2, FIRST.plusDays(1))),
        input);
    String output = lake.table("out");
    assertThat(
            Lake.refusal(
                () -> new RollupDriver().execute("--only-changed", "--append", input, output)))
        .contains("leave out --append");
    assertThat(Lake.refusal(() -> new AuditedDriver().execute("--only-changed", input, output)))
        .contains("Side outputs", "add --append");
    new AuditedDriver().execute("--only-changed", "--append", input, output);
    lake.load(Lake.loading(Stored.class), List.of(new Stored(3, FIRST)), "--append", input);
    new AuditedDriver().execute("--only-changed", "--append", input, output);
    assertThat(lake.read(output, Stored.class))
        .extracting(Stored::id)
        .containsExactlyInAnyOrder(1L, 2L, 3L);
  }

  @Row
  record Numbered(long id) {}

  @Test
  void eachStepThatFollowsATableHasItsOwnConditions() throws IOException {
    String[] arguments = {
      "--only-new", "--where", "time > 1900-01-01T00:00:00Z", twoDays(), lake.table("out")
    };
    new TwoFollowersDriver().execute(arguments);
    lake.load(
        Lake.loading(Timed.class),
        List.of(new Timed(3, Instant.EPOCH)),
        "--append",
        lake.table("in"));
    new TwoFollowersDriver().execute(arguments);
    assertThat(lake.read(lake.table("out"), Stored.class)).hasSize(3);
  }

  @Test
  void aJobWithoutPartitionsIsToldWhatItLacks() {
    assertThat(
            Lake.refusal(() -> lake.run(Lake.copying(Stored.class), "--only-changed", "in", "out")))
        .contains("@PartitionBy");
  }

  @Test
  void aColumnThatContradictsItsFolderFailsAnAggregateOfBatches() throws IOException {
    for (int day = 0; day < 2; day++) {
      lake.load(
          Lake.loading(Stored.class),
          List.of(new Stored(day, FIRST)),
          lake.dir.resolve("in/day=" + FIRST.plusDays(day)));
    }
    assertThatThrownBy(
            () -> new RollupDriver().execute("--only-changed", lake.dir + "/in", lake.table("out")))
        .hasMessageContaining("from the input's partition 'day=1969-12-31'");
  }
}
