package dev.annoop.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Mortal;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.harness.ToolRun;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.files.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionInputStream;
import org.apache.hadoop.io.compress.DecompressorStream;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compaction keeps every value, and a job that follows the table still gets each row once. */
@Tag("slow")
class CompactTest {
  @TempDir Path dir;

  private int compact(String... options) throws Exception {
    return Tools.run(
        new Configuration(),
        Stream.of(
                Stream.of("compact", "--min-age=0"), Stream.of(options), Stream.of(dir + "/table"))
            .flatMap(part -> part)
            .toArray(String[]::new));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(dir.resolve("table"))) {
      return all.filter(Files::isRegularFile)
          .filter(file -> FileNames.isVisible(dir.relativize(file).toString()))
          .sorted()
          .toList();
    }
  }

  private void put(String name, String text) throws IOException {
    TextFiles.write(dir.resolve("table").resolve(name), text);
  }

  private List<String> texts() throws IOException {
    List<String> texts = new ArrayList<>();
    for (Path file : files()) {
      texts.add(Files.readString(file));
    }
    return texts;
  }

  @Test
  void duckDbsFilesKeepTheirTypesValuesAndOrderInOneRowGroup() throws Exception {
    Files.createDirectories(dir.resolve("table"));
    String all = "read_parquet('" + dir + "/table/*.parquet')";
    try (DuckDb duck = new DuckDb()) {
      for (int file = 10; file < 30; file++) {
        duck.run(
            """
            COPY (SELECT range AS id, (range * 1e17)::UBIGINT AS big, uuid() AS key, range / 7 AS part,
              (range - 99.5)::DECIMAL(30, 3) AS price, range %% 3 = 0 AS flag, nullif(range %% 4, 0)::TEXT AS word,
              [{'n': range}, NULL] AS list, MAP {'k': range::FLOAT} AS map, DATE '1500-01-01' + range::INT AS day,
              to_days(range::INT) AS span FROM range(%d, %d)) TO '%s/table/%d.parquet' (COMPRESSION zstd)
            """
                .formatted(5 * file, 5 * file + 5, dir, file));
      }
      List<String> before = duck.run("FROM " + all);
      List<String> types = duck.run("DESCRIBE FROM " + all);
      assertThat(compact()).isZero();
      assertThat(files()).hasSize(1);
      assertThat(duck.run("FROM " + all)).isEqualTo(before);
      assertThat(duck.run("DESCRIBE FROM " + all)).isEqualTo(types);
      assertThat(duck.run("SELECT count(*) FROM " + all + " WHERE big > 1e19 AND price > 0"))
          .containsExactly("49");
      assertThat(
              duck.run(
                  "SELECT DISTINCT row_group_id, compression FROM parquet_metadata('"
                      + files().get(0)
                      + "')"))
          .containsExactly("0\tZSTD");
    }
    List<Path> once = files();
    assertThat(compact()).isZero();
    assertThat(files()).isEqualTo(once);
  }

  @Row
  record Zero(double level, List<Float> levels) {}

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "PARQUET", "ORC"})
  void zerosKeepTheirSigns(RowFormat format) throws Exception {
    List<Zero> rows = List.of(new Zero(0.0, List.of(-0f)), new Zero(-0.0, List.of(0f)));
    Path first = RowJobs.write(dir.resolve("table"), format, rows);
    assertThat(RowJobs.read(first, format, Zero.class)).isEqualTo(rows);
    Files.copy(first, first.resolveSibling("copy-" + first.getFileName()));

    assertThat(compact()).isZero();
    assertThat(files()).hasSize(1);
    assertThat(RowJobs.read(dir.resolve("table"), format, Zero.class))
        .isEqualTo(Stream.concat(rows.stream(), rows.stream()).toList());
  }

  @Row
  record Hit(long id, String note) {}

  @ParameterizedTest
  @CsvSource({
    "PARQUET,snappy",
    "ORC,zstd",
    "AVRO,zstd",
    "CSV,none",
    "CSV,gzip",
    "TSV,bzip2",
    "JSON,zstd",
    "JSON,lz4"
  })
  void aFollowerGetsOnlyTheRowsOfAMergedFileThatItLacks(RowFormat format, String codec)
      throws Exception {
    List<Hit> all =
        LongStream.range(0, 12).mapToObj(id -> new Hit(id, "two\nlines " + id)).toList();
    Runnable follow =
        () ->
            RowJobs.driver(RowJobs.copy(Hit.class, format, RowFormat.JSON))
                .execute("--only-new", "--where", "id != 5", dir + "/table", dir + "/copy");
    // The names put the files that have been read between those that have not.
    List<String> names = List.of("b", "d", "a", "c", "e", "a2");
    for (int file = 0; file < names.size(); file++) {
      Path written =
          RowJobs.write(
              dir.resolve("made"),
              format,
              all.subList(2 * file, 2 * file + 2),
              "--compress=" + codec);
      Files.move(
          written,
          Files.createDirectories(dir.resolve("table/day=1"))
              .resolve(written.getFileName().toString().replace("part-m-00000", names.get(file))));
      if (file == 1) {
        follow.run();
      } else if (file >= 4) {
        assertThat(compact("--header=true")).isZero();
      }
    }
    follow.run();
    follow.run();

    assertThat(files()).hasSize(1);
    assertThat(RowJobs.read(dir.resolve("table"), format, Hit.class))
        .containsExactlyInAnyOrderElementsOf(all);
    assertThat(RowJobs.read(dir.resolve("copy"), RowFormat.JSON, Hit.class))
        .containsExactlyInAnyOrderElementsOf(all.stream().filter(hit -> hit.id() != 5).toList());
  }

  private void appendHit(long id) throws IOException {
    TextFiles.write(dir.resolve("in/" + id + ".json"), "{\"id\":" + id + ",\"note\":\"a\"}\n");
    RowJobs.driver(RowJobs.copy(Hit.class, RowFormat.JSON, RowFormat.PARQUET))
        .execute("--only-new", dir + "/in", dir + "/table");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--include=orders-*",
        "--exclude=test-*",
        "--exclude={test,part}-*",
        "*/orders-*",
        "*/orders-2.csv",
        "day=3/{orders-2,none}.csv"
      })
  void aFilterGoesByTheFilesThatWereMerged(String filter) throws Exception {
    put("day=1/orders-1.csv", "id,note\n1,a\n");
    put("day=1/test-1.csv", "id,note\n99,a\n");
    put("day=1/orders-2.csv", "id,note\n2,a\n");
    put("day=2/test-2.csv", "id,note\n98,a\n");
    put("day=2/test-3.csv", "id,note\n97,a\n");
    assertThat(compact("--header=true")).isZero();
    assertThat(files()).hasSize(2);
    Files.move(dir.resolve("table/day=1"), dir.resolve("table/day=3"));
    boolean isGlob = !filter.startsWith("--");
    for (String mode : List.of("--overwrite", "--only-new")) {
      FileUtils.deleteDirectory(dir.resolve("copy").toFile());
      RowJobs.driver(RowJobs.copy(Hit.class, RowFormat.CSV, RowFormat.JSON))
          .execute(
              mode,
              isGlob ? "--threads=1" : filter,
              dir + "/table/" + (isGlob ? filter : ""),
              dir + "/copy");
      assertThat(copied()).isEqualTo(filter.endsWith(".csv") ? List.of(2L) : List.of(1L, 2L));
    }
    if (!isGlob) {
      // Without the filter, only the rows that it has left out are new.
      assertThat(follow()).isEqualTo(3);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "renamed, is in another partition",
    "copied, has the content of",
    "rotated, may be a rotated form of"
  })
  void compactionHidesNoMoveFromAFollower(String move, String doubt) throws Exception {
    put("old/day=1/app.csv", "id,note\n1,a\n");
    put("old/day=1/web.csv", "id,note\n2,a\n");
    follow();
    Path folder = dir.resolve("table/old/day=1");
    if (move.equals("renamed")) {
      Files.move(folder, folder.resolveSibling("day=2"));
    } else if (move.equals("copied")) {
      copyFolder("table/old", "table/new");
      FileUtils.cleanDirectory(folder.toFile());
    } else {
      Files.move(
          Files.writeString(folder.resolve("app.csv"), "3,a\n", APPEND),
          folder.resolve("app.1.csv"));
    }
    assertThat(compact("--header=true")).isZero();
    assertThat(files()).hasSize(1);
    assertThatThrownBy(this::follow).hasMessageContaining(doubt);
  }

  @Test
  void aMergedFileCanStillBeSingledOut() throws Exception {
    put("a.csv", "id,note\n1,a\n");
    put("b.csv", "id,note\n2,a\n");
    assertThat(compact("--header=true")).isZero();
    String merged = files().get(0).getFileName().toString();
    put("c.csv", "id,note\n3,a\n");
    assertThat(follow("--exclude", merged)).isEqualTo(1);
    assertThat(follow("--include", merged)).isEqualTo(2);
  }

  @Test
  void aFollowerKnowsByTheirContentFilesThatAreRenamedPackedAndMerged() throws Exception {
    put("a.csv", "id,note\n1,a\n");
    put("b.csv", "id,note\n2,a\n");
    follow();
    for (Path file : files()) {
      putGzipped("old-" + file.getFileName() + ".gz", Files.readString(file));
      Files.setLastModifiedTime(
          file.resolveSibling("old-" + file.getFileName() + ".gz"),
          Files.getLastModifiedTime(file));
      Files.delete(file);
    }
    putGzipped("c.csv.gz", "id,note\n3,a\n");
    assertThat(compact("--header=true")).isZero();
    follow();
    assertThat(copied()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aFollowerStopsAtAMergedFileThatIsRenamedAfterItWasRead() throws Exception {
    put("a.csv", "id,note\n1,a\n");
    put("b.csv", "id,note\n2,a\n");
    assertThat(compact("--header=true")).isZero();
    follow();
    Files.move(files().get(0), dir.resolve("table/january.csv"));
    assertThatThrownBy(this::follow).hasMessageContaining("starts with all of");
  }

  @Test
  void aFollowerKnowsTheRowsOfAMergedFileWhoseFolderHasMoved() throws Exception {
    put("new/a.csv", "id,note\n1,a\n");
    follow();
    put("new/b.csv", "id,note\n2,a\n");
    assertThat(compact("--header=true")).isZero();
    Files.move(dir.resolve("table/new"), dir.resolve("table/done"));
    assertThat(follow()).isEqualTo(1);
    assertThat(copied()).containsExactly(1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "3,a\n"})
  void aFileThatIsDeliveredAgainAfterItWasMergedIsInDoubt(String more) throws Exception {
    put("a.csv", "id,note\n1,a\n");
    put("b.csv", "id,note\n2,a\n");
    follow();
    assertThat(compact("--header=true")).isZero();
    put("b.csv", "id,note\n2,a\n" + more);
    assertThatThrownBy(this::follow).hasMessageContaining("starts like the earlier, now merged");
  }

  @Test
  void aFollowerKnowsATableThatIsCopiedInPlaceAndThenCompacted() throws Exception {
    appendHit(1);
    appendHit(2);
    JobSpec follow = RowJobs.copy(Hit.class, RowFormat.PARQUET, RowFormat.JSON);
    RowJobs.driver(follow).execute("--only-new", dir + "/table", dir + "/copy");
    Files.move(dir.resolve("table"), dir.resolve("old"));
    copyFolder("old", "table");
    assertThat(compact()).isZero();
    RowJobs.driver(follow).execute("--only-new", dir + "/table", dir + "/copy");
    assertThat(copied()).containsExactly(1L, 2L);
  }

  /** As {@code cp -r} does, which gives the files new times. */
  private void copyFolder(String from, String to) throws IOException {
    FileUtils.copyDirectory(dir.resolve(from).toFile(), dir.resolve(to).toFile(), false);
  }

  @Test
  void aFollowerKnowsATableThatIsCopiedAndThenCompacted() throws Exception {
    appendHit(1);
    appendHit(2);
    Files.move(dir.resolve("table"), dir.resolve("old"));
    JobSpec follow = RowJobs.copy(Hit.class, RowFormat.PARQUET, RowFormat.JSON);
    RowJobs.driver(follow).execute("--only-new", dir + "/old", dir + "/copy");
    copyFolder("old", "table");
    appendHit(3);
    assertThat(compact()).isZero();
    RowJobs.driver(follow).execute("--only-new", dir + "/table", dir + "/copy");
    assertThat(RowJobs.read(dir.resolve("copy"), RowFormat.JSON, Hit.class))
        .extracting(Hit::id)
        .containsExactlyInAnyOrder(1L, 2L, 3L);
  }

  @Test
  void aHalfCompactedFolderOfOtherFilesIsRefusedOnceTheyHaveNewTimes() throws Exception {
    put("a.csv", "id,note\n1,a\n");
    put("b.csv", "id,note\n2,b\n");
    assertThat(compact("--header=true")).isZero();
    String run = files().get(0).getFileName().toString().split("-", -1)[1];
    put(FileNames.HALF_COMPACTED + run + ".csv", "");
    put("a.csv", "id,note\n1,a\n");
    assertThat(ToolRun.of("compact", "--header=true", dir + "/table").refusal())
        .contains("is half compacted");
  }

  @Test
  void twoMergedFilesOfTheSamePartsAreRefused() throws Exception {
    appendHit(1);
    appendHit(2);
    copyFolder("table", "before");
    assertThat(compact()).isZero();
    Files.move(dir.resolve("table"), dir.resolve("after"));
    Files.move(dir.resolve("before"), dir.resolve("table"));
    assertThat(compact()).isZero();
    copyFolder("after", "table");
    assertThatThrownBy(() -> RowJobs.read(dir.resolve("table"), RowFormat.PARQUET, Hit.class))
        .hasMessageContaining("both have the rows of");
  }

  @Test
  void filesThatAreRestoredBesideTheirMergedFileAreNeitherReadTwiceNorDeleted() throws Exception {
    appendHit(1);
    appendHit(2);
    copyFolder("table", "backup");
    assertThat(compact()).isZero();
    copyFolder("table", "backup");
    for (int id = 3; id <= 4; id++) {
      appendHit(id);
      assertThat(compact()).isZero();
    }
    copyFolder("backup", "table");
    assertThat(RowJobs.read(dir.resolve("table"), RowFormat.PARQUET, Hit.class)).hasSize(4);
    assertThat(ToolRun.of("compact", dir + "/table").refusal())
        .contains("is back beside the merged file");
    assertThat(files()).hasSize(4);
  }

  private SequenceFile.Writer sequenceFile(String name, SequenceFile.CompressionType type)
      throws IOException {
    return SequenceFile.createWriter(
        new Configuration(),
        SequenceFile.Writer.file(new org.apache.hadoop.fs.Path(dir + "/table/" + name)),
        SequenceFile.Writer.keyClass(LongWritable.class),
        SequenceFile.Writer.valueClass(Text.class),
        SequenceFile.Writer.compression(type));
  }

  @ParameterizedTest
  @EnumSource
  void sequenceFilesKeepTheirRecordsAndCanBeFollowed(SequenceFile.CompressionType type)
      throws Exception {
    Runnable follow =
        () ->
            RowJobs.driver(
                    JobSpec.named("read")
                        .mapper(Mapper.class, LongWritable.class, Text.class)
                        .inputFormat(SequenceFileInputFormat.class))
                .execute("--only-new", dir + "/table", dir + "/copy");
    for (int file = 0; file < 3; file++) {
      try (SequenceFile.Writer out = sequenceFile("part-r-0000" + file, type)) {
        for (int i = 0; i < 5000; i++) {
          out.append(new LongWritable(5000L * file + i), new Text("a value of some length"));
        }
      }
      if (file == 0) {
        follow.run();
      }
    }
    assertThat(compact()).isZero();
    follow.run();

    assertThat(files()).hasSize(1);
    assertThat(
            String.join("", TextFiles.parts(dir.resolve("copy")))
                .equals(
                    IntStream.range(0, 15_000)
                        .mapToObj(i -> i + "\ta value of some length\n")
                        .collect(joining())))
        .isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void aSequenceFileThatIsCutShortFailsTheRun(SequenceFile.CompressionType type) throws Exception {
    for (String name : List.of("a.seq", "b.seq")) {
      try (SequenceFile.Writer out = sequenceFile(name, type)) {
        out.append(new LongWritable(1), new Text("a value of some length"));
      }
    }
    byte[] whole = Files.readAllBytes(dir.resolve("table/b.seq"));
    Files.write(dir.resolve("table/c.seq"), Arrays.copyOf(whole, whole.length - 5));
    List<Path> before = files();
    assertThat(compact()).isEqualTo(1);
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void anEmptyPartitionColumnDoesNotNameTheFormat() throws Exception {
    put("a.json_kind=.txt", "a\n");
    put("b.json_kind=.txt", "b\n");
    assertThat(compact()).isZero();
    assertThat(texts()).containsExactly("a\nb\n");
  }

  @Test
  void textIsMergedWithItsOwnKindAndWhatIsNoLinesIsLeft() throws Exception {
    put("a.csv", "x,y\r\n1,2");
    put("b.csv", "y,x\r\n3,4\r\n");
    put("c.csv", "x,y\r\n5,6\r\n");
    put("d.json", "[\n{}]");
    put("e.json", "[\n{}]");
    put("f.png", "one");
    put("g.png", "two");
    put("h", "a\0");
    put("i", "b\0");

    assertThat(compact()).isEqualTo(2);
    assertThat(compact("--header=true", "--dry-run")).isZero();
    assertThat(files()).hasSize(9);
    assertThat(compact("--header=true")).isZero();
    assertThat(texts())
        .containsExactlyInAnyOrder(
            "x,y\r\n1,2\n5,6\r\n",
            "y,x\r\n3,4\r\n",
            "[\n{}]",
            "[\n{}]",
            "one",
            "two",
            "a\0",
            "b\0");
  }

  @Test
  void sizesPartitionsAndEmptyValuesAreKeptApart() throws Exception {
    for (String name :
        List.of(
            "day=9/a.txt",
            "day=9/b.txt",
            "day=10/a.txt",
            "day=10/b.txt",
            "day=10/c.site=.txt",
            "day=10/d.site=.txt")) {
      put(name, name.substring(4) + "\n");
    }
    put("day=10/large.txt", "x".repeat(75));

    assertThat(compact("--where", "site = a")).isEqualTo(2);
    assertThat(compact("--target-size", "100", "--where", "day >= 10")).isZero();
    assertThat(texts())
        .containsExactlyInAnyOrder(
            "9/a.txt\n",
            "9/b.txt\n",
            "10/a.txt\n10/b.txt\n",
            "10/c.site=.txt\n10/d.site=.txt\n",
            "x".repeat(75));
    assertThat(files()).anyMatch(file -> file.toString().matches(".*-merged-.*\\.site=\\.txt"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "_delta_log/0.json",
        "delta_0000001_0000001/bucket_00000",
        "part-00000-abc_00003.c000.txt",
        "000000_0",
        "topic+0+0000000000+0000000099.json"
      })
  void aTableWhoseFilesMeanMoreThanTheirRowsIsRefused(String mark) throws Exception {
    put("a.txt", "a\n");
    put("b.txt", "b\n");
    put(mark, "c\n");
    assertThat(compact()).isEqualTo(2);
    assertThat(dir.resolve("table/a.txt")).exists();
  }

  @Test
  void aDamagedFileFailsTheRunAndNothingIsSwapped() throws Exception {
    byte[] whole =
        Files.readAllBytes(
            RowJobs.write(dir.resolve("table"), RowFormat.AVRO, List.of(new Hit(1, "a"))));
    Files.write(dir.resolve("table/z.avro"), Arrays.copyOf(whole, whole.length - 5));
    List<Path> before = files();
    assertThat(compact()).isEqualTo(1);
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void aFollowerStopsAtAMergedFileThatWasRewritten() throws Exception {
    put("a.csv", "id,note\n1,a\n");
    assertThat(follow()).isEqualTo(1);
    put("b.csv", "id,note\n2,b\n");
    assertThat(compact("--header=true")).isZero();
    Path merged = files().get(0);
    Files.deleteIfExists(merged.resolveSibling("." + merged.getFileName() + ".crc"));
    Files.writeString(merged, "id,note\n3,longer\n2,b\n");

    assertThatThrownBy(() -> follow("--on-changed=stop")).hasMessageContaining("has changed");
    assertThat(follow("--on-changed=again")).isEqualTo(2);
    assertThat(follow()).isZero();
  }

  @Test
  void aNewFileMayHaveTheNameOfOneThatWasReadTwiceAndMerged() throws Exception {
    put("a.csv", "id,note\n1,a\n");
    put("b.csv", "id,note\n2,b\n");
    follow();
    put("a.csv", "id,note\n3,changed\n");
    follow("--on-changed=again");
    assertThat(compact("--header=true")).isZero();
    put("a.csv", "id,note\n4,a new file\n");
    assertThat(follow()).isEqualTo(1);
  }

  @Test
  void aFollowerStopsAtAMergedFileThatHasLeftItsLog() throws Exception {
    put("day=1/a.csv", "id,note\n1,a\n");
    put("day=1/b.csv", "id,note\n2,b\n");
    follow();
    assertThat(compact("--header=true")).isZero();
    Files.move(dir.resolve("table/day=1"), dir.resolve("table/day=2"));
    assertThatThrownBy(this::follow)
        .hasMessageContainingAll("day=2/a.csv (now in part-", "is in another partition");
    FileUtils.deleteDirectory(dir.resolve("table/_annoop").toFile());
    assertThatThrownBy(this::follow).hasMessageContaining("is a merged file");
  }

  @Test
  void aFollowerKnowsAFileThatWasCompressedAndThenMerged() throws Exception {
    put("a.csv", "id,note\n1,a\n");
    follow();
    Files.delete(dir.resolve("table/a.csv"));
    putGzipped("a.csv.gz", "id,note\n1,a\n");
    putGzipped("b.csv.gz", "id,note\n2,b\n");
    assertThat(compact("--header=true")).isZero();
    follow();
    assertThat(copied()).containsExactly(1L, 2L);
  }

  @Test
  void aHeaderAloneMayComeAgain() throws Exception {
    put("a.csv", "id,note\n");
    Files.setLastModifiedTime(dir.resolve("table/a.csv"), FileTime.fromMillis(5000));
    follow();
    Files.delete(dir.resolve("table/a.csv"));
    put("b.csv", "id,note\n");
    put("c.csv", "id,note\n1,a\n");
    assertThat(follow()).isEqualTo(1);
  }

  @Test
  void aFileThatCouldStillGrowWaitsUnlessAJobPublishedIt() throws Exception {
    for (String name : List.of("a.log", "b.log", "c.log", "part-m-00000.log")) {
      put(name, name + "\n");
    }
    for (String name : List.of("a.log", "c.log")) {
      Files.setLastModifiedTime(
          dir.resolve("table/" + name), FileTime.from(Instant.now().minusSeconds(3700)));
    }
    try (OutputStream open = Files.newOutputStream(dir.resolve("table/b.log"), APPEND)) {
      assertThat(Tools.run(new Configuration(), "compact", dir + "/table")).isZero();
      open.write("later\n".getBytes(UTF_8));
    }
    assertThat(texts()).containsExactly("b.log\nlater\n", "a.log\nc.log\npart-m-00000.log\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "table/day=1"})
  void parquetsSummaryGoesWithItsFiles(String folder) throws Exception {
    Path first =
        RowJobs.write(dir.resolve("table/day=1"), RowFormat.PARQUET, List.of(new Hit(1, "a")));
    Files.copy(first, first.resolveSibling("copy.parquet"));
    put("_metadata", "");
    put("_common_metadata", "");
    assertThat(Tools.run(new Configuration(), "compact", dir + "/" + folder)).isZero();
    assertThat(dir.resolve("table/_metadata")).doesNotExist();
    assertThat(dir.resolve("table/_common_metadata")).exists();
  }

  @Test
  void aTableWithNoSuccessMarkIsReadBesideACompaction() throws Exception {
    put("a.csv", "id,note\n1,a\n");
    put("b.csv", "id,note\n2,b\n");
    Tools.run(Mortal.dyingInItsCommit(1), "compact", "--header=true", "mortal:" + dir + "/table");
    assertThat(dir.resolve("table").toFile().list()).anyMatch(name -> name.startsWith("_annoop-"));
    assertThat(follow()).isEqualTo(2);
  }

  @Test
  void theTrashHasTheOldFilesUnderTheirOwnNames() throws Exception {
    put("day=1/a.csv", "id,note\n1,a\n");
    put("day=1/b.csv", "id,note\n2,b\n");
    Configuration conf = Mortal.conf(false);
    conf.set("fs.trash.interval", "60");
    conf.set("home", dir + "/home");
    assertThat(Tools.run(conf, "compact", "--header=true", "mortal:" + dir + "/table")).isZero();
    try (Stream<Path> trash = Files.walk(dir.resolve("home/.Trash"))) {
      assertThat(trash.filter(Files::isRegularFile).map(file -> file.getFileName().toString()))
          .containsExactlyInAnyOrder("a.csv", "b.csv");
    }
  }

  /** Returns how many rows were new. */
  private long follow(String... options) {
    return RowJobs.driver(RowJobs.copy(Hit.class, RowFormat.CSV, RowFormat.JSON))
        .execute(
            Stream.concat(
                    Stream.of(options), Stream.of("--only-new", dir + "/table", dir + "/copy"))
                .toArray(String[]::new))
        .recordsRead();
  }

  private List<Long> copied() throws IOException {
    return RowJobs.read(dir.resolve("copy"), RowFormat.JSON, Hit.class).stream()
        .map(Hit::id)
        .sorted()
        .toList();
  }

  private void putGzipped(String name, String text) throws IOException {
    Path file = Files.createDirectories(dir.resolve("table")).resolve(name);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(text.getBytes(UTF_8));
    }
  }

  @Test
  void aMergedFileThatWasSkippedAsBadIsReadOnceItIsRestored() throws Exception {
    putGzipped("a.csv.gz", "id,note\n1,a\n");
    assertThat(follow()).isEqualTo(1);
    putGzipped("b.csv.gz", "id,note\n2,bb\n");
    assertThat(compact("--header=true")).isZero();
    Path merged = files().get(0);
    Files.deleteIfExists(merged.resolveSibling("." + merged.getFileName() + ".crc"));
    byte[] whole = Files.readAllBytes(merged);
    Files.write(merged, new byte[whole.length]);
    Files.setLastModifiedTime(merged, FileTime.fromMillis(5000));
    putGzipped("c.csv.gz", "id,note\n3,ccc\n");

    assertThat(follow("--skip-bad-files=1")).isEqualTo(1);
    assertThat(follow()).isZero();
    Files.write(merged, whole);
    assertThat(follow()).isEqualTo(1);
    assertThat(follow()).isZero();
    assertThat(copied()).containsExactly(1L, 2L, 3L);
  }

  @ParameterizedTest
  @CsvSource({"table,table/day=1", "table/day=1,table"})
  void aFollowerGetsEachRowOnceWhicheverFolderIsCompacted(String first, String second)
      throws Exception {
    put("day=1/a.csv", "id,note\n1,a\n");
    put("day=1/b.csv", "id,note\n2,bb\n");
    assertThat(follow()).isEqualTo(2);
    for (String folder : List.of(first, second)) {
      int id = folder.equals(first) ? 3 : 4;
      put("day=1/" + id + ".csv", "id,note\n" + id + ",later\n");
      assertThat(
              Tools.run(
                  new Configuration(),
                  "compact",
                  "--min-age=0",
                  "--header=true",
                  dir + "/" + folder))
          .isZero();
    }
    assertThat(files()).hasSize(1);
    assertThat(follow()).isEqualTo(2);
    assertThat(copied()).containsExactly(1L, 2L, 3L, 4L);
  }

  /** The follower runs before each compaction, after it, or only at the end. */
  @ParameterizedTest
  @CsvSource({"a.csv,before", "z.csv,before", "a.csv,after", "z.csv,after", "a.csv,never"})
  void aNewFileMayHaveTheNameOfOneThatWasMerged(String name, String follows) throws Exception {
    put("first.csv", "id,note\n0,a\n");
    for (int id = 1; id <= 3; id++) {
      put(name, "id,note\n" + id + "," + "a".repeat(id + 1) + "\n");
      if (follows.equals("before")) {
        assertThat(follow()).isEqualTo(id == 1 ? 2 : 1);
        assertThat(follow()).isZero();
      }
      assertThat(compact("--header=true")).isZero();
      if (follows.equals("after")) {
        assertThat(follow()).isEqualTo(id == 1 ? 2 : 1);
      }
    }
    follow();
    assertThat(follow()).isZero();
    assertThat(copied()).containsExactly(0L, 1L, 2L, 3L);
  }

  @Test
  void aMergedFileThatWasRewrittenIsNotMergedAgain() throws Exception {
    for (long id : new long[] {1, 2}) {
      Files.move(
          RowJobs.write(dir.resolve("made" + id), RowFormat.PARQUET, List.of(new Hit(id, "a"))),
          Files.createDirectories(dir.resolve("table")).resolve(id + ".parquet"));
    }
    assertThat(compact()).isZero();
    Path merged = files().get(0);
    Files.deleteIfExists(merged.resolveSibling("." + merged.getFileName() + ".crc"));
    Files.copy(
        RowJobs.write(
            dir.resolve("other"),
            RowFormat.PARQUET,
            List.of(new Hit(1, "another"), new Hit(2, "note"))),
        merged,
        StandardCopyOption.REPLACE_EXISTING);
    Files.copy(merged, merged.resolveSibling("3.parquet"));
    assertThat(compact()).isEqualTo(1);
    assertThat(files()).hasSize(2);
  }

  @Test
  void theLogsEntryOfAReplacedPartitionHidesNoLaterFile() throws Exception {
    Runnable replace =
        () ->
            RowJobs.driver(
                    RowJobs.copy(Hit.class, RowFormat.CSV, RowFormat.CSV).partitionBy("note"))
                .execute("--overwrite=partitions", dir + "/in", dir + "/table");
    for (long id : new long[] {1, 3}) {
      TextFiles.write(dir.resolve("in/a.csv"), "id,note\n" + id + ",a\n");
      replace.run();
      // Both rounds' files have the same names and lengths.
      put("note=a/b.csv", "id\n" + (id + 1) + "\n");
      List<Hit> hits = List.of(new Hit(id, "a"), new Hit(id + 1, "a"));
      assertThat(RowJobs.read(dir.resolve("table"), RowFormat.CSV, Hit.class))
          .containsExactlyInAnyOrderElementsOf(hits);
      assertThat(compact("--header=true")).isZero();
      assertThat(files()).hasSize(1);
      assertThat(follow("--on-changed=again")).isEqualTo(2);
    }
    assertThat(copied()).containsExactly(1L, 2L, 3L, 4L);
  }

  /** Notes each opening and closing in a file, since tasks may have their own classes. */
  public static final class NotingCodec extends DefaultCodec {
    private void note(String event) throws IOException {
      Files.writeString(Path.of(getConf().get("notes")), event + "\n", CREATE, APPEND);
    }

    @Override
    public CompressionInputStream createInputStream(InputStream in) throws IOException {
      note("opened");
      return new DecompressorStream(in, createDecompressor()) {
        @Override
        public void close() throws IOException {
          note("closed");
          super.close();
        }
      };
    }
  }

  @Test
  void theDecompressorOfAFileThatIsLeftIsClosed() throws Exception {
    Path table = Files.createDirectories(dir.resolve("table"));
    for (String name : List.of("a.deflate", "b.deflate")) {
      try (OutputStream out =
          new DeflaterOutputStream(Files.newOutputStream(table.resolve(name)))) {
        out.write("no\0text".getBytes(UTF_8));
      }
    }
    Configuration conf = new Configuration();
    conf.set("io.compression.codecs", NotingCodec.class.getName());
    conf.set("notes", dir + "/notes");

    assertThat(Tools.run(conf, "compact", "--min-age=0", table.toString())).isZero();
    assertThat(files()).hasSize(2);
    assertThat(Files.readAllLines(dir.resolve("notes")))
        .containsExactly("opened", "closed", "opened", "closed");
  }
}
