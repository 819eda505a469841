package dev.annoop.it.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.Everything;
import dev.annoop.harness.Everything.Flat;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.Samples;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import dev.annoop.tests.format.DialectsTest.Opening;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Every format reads back what it wrote, however it is cut, packed or damaged. */
class FormatsIT {
  @TempDir Path dir;

  @Row
  record Pair(long id, String text) {}

  private static List<Pair> pairs(int count) {
    Random random = new Random(1);
    return LongStream.range(0, count)
        .mapToObj(id -> new Pair(id, Long.toHexString(random.nextLong())))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "CSV,none,csv",
    "TSV,gzip,tsv.gz",
    "JSON,none,json",
    "JSON,zstd,json.zst",
    "AVRO,snappy,avro",
    "AVRO,zstd,avro",
    "AVRO,bzip2,avro",
    "AVRO,gzip,avro",
    "AVRO,none,avro",
    "PARQUET,snappy,parquet",
    "PARQUET,zstd,parquet",
    "PARQUET,gzip,parquet",
    "PARQUET,lz4,parquet",
    "PARQUET,none,parquet"
  })
  void everyTypeComesBack(RowFormat format, String codec, String suffix) throws IOException {
    Samples samples = new Samples(format.name().hashCode(), true);
    boolean flat = suffix.contains("sv");
    List<?> rows =
        Stream.generate(() -> flat ? samples.flat() : samples.everything()).limit(2000).toList();
    Path part = RowJobs.write(dir, format, rows, "--compress", codec);
    assertThat(part).hasFileName("part-m-00000." + suffix);
    // CSV has no null for a String.
    List<String> expected =
        rows.stream()
            .map(
                row -> {
                  List<Object> fields = Samples.fields(row);
                  if (row instanceof Flat cells && cells.text() == null) {
                    fields.set(11, "");
                  }
                  return Samples.show(fields);
                })
            .toList();
    assertThat(
            RowJobs.read(part, format, rows.get(0).getClass()).stream()
                .map(Samples::fields)
                .map(Samples::show)
                .toList())
        .isEqualTo(expected);
    assertThat(RowJobs.write(dir.resolve("again"), format, rows, "--compress", codec))
        .hasSameBinaryContentAs(part);
  }

  @ParameterizedTest
  @EnumSource
  void filesAreCutCombinedSampledAndUnpacked(RowFormat format) throws IOException {
    List<Pair> rows = pairs(30_000);
    Path part = RowJobs.write(dir.resolve("in"), format, rows.subList(0, 20_000));
    try (java.util.zip.ZipOutputStream zip =
        new java.util.zip.ZipOutputStream(Files.newOutputStream(dir.resolve("in/more.zip")))) {
      for (int from = 20_000; from < 30_000; from += 5000) {
        zip.putNextEntry(new java.util.zip.ZipEntry("m" + from));
        Files.copy(
            RowJobs.write(dir.resolve("member"), format, rows.subList(from, from + 5000)), zip);
      }
    }
    Files.createFile(dir.resolve("in/empty"));
    assertThat(
            RowJobs.read(part.getParent(), format, Pair.class, "--max-split-size=70k").stream()
                .sorted(Comparator.comparing(Pair::id))
                .toList())
        .isEqualTo(rows);

    JobSpec sort =
        JobSpec.named("sort")
            .mapper(AsKey.class, Pair.class, NullWritable.class)
            .inputRows(format, Pair.class)
            .combineSmallFiles()
            .totalOrder()
            .samples(300);
    RowJobs.driver(sort).execute("--reducers=3", part.getParent().toString(), dir + "/out");
    List<String> parts = TextFiles.parts(dir.resolve("out"));
    assertThat(String.join("", parts).lines().toList())
        .isEqualTo(rows.stream().map(row -> row.id() + "\t" + row.text()).toList());
    assertThat(parts).allMatch(text -> text.lines().count() > 8000);
  }

  static class AsKey extends Mapper<NullWritable, Pair, Pair, NullWritable> {
    @Override
    protected void map(NullWritable none, Pair row, Context context)
        throws IOException, InterruptedException {
      context.write(row, none);
    }
  }

  @Row
  record Narrow(byte id) {}

  @Row
  record Wider(long id, String absent) {}

  @Row
  record Lenient(@Column(name = "I_D") double number, @Column(optional = true) String absent) {}

  @ParameterizedTest
  @EnumSource
  void columnsMatchByNameAndValuesMustFit(RowFormat format) throws IOException {
    Path part = RowJobs.write(dir, format, pairs(130));
    assertThat(RowJobs.read(part, format, Lenient.class))
        .hasSize(130)
        .endsWith(new Lenient(129, null));
    assertThatThrownBy(() -> RowJobs.read(part, format, Wider.class))
        .hasMessageContainingAll(part.toString(), "absent", "optional = true");
    assertThatThrownBy(() -> RowJobs.read(part, format, Narrow.class))
        .hasMessageContainingAll(
            part.toString(),
            format.name().endsWith("SV") ? "line 130" : " 129",
            "column id: '128' is not a byte");
    assertThat(RowJobs.read(part, format, Narrow.class, "--skip-bad-records=2")).hasSize(128);
  }

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "PARQUET", "ORC"})
  void aBinaryFileThatIsCutShortIsBad(RowFormat format) throws IOException {
    List<Pair> rows = pairs(500);
    byte[] whole = Files.readAllBytes(RowJobs.write(dir, format, rows));
    int[] lengths = new Random(2).ints(1, whole.length).distinct().limit(60).toArray();
    for (int length : lengths) {
      Files.write(dir.resolve("cut-" + length), Arrays.copyOf(whole, length));
    }
    assertThat(RowJobs.read(dir, format, Pair.class, "--skip-bad-files=60")).isEqualTo(rows);
    assertThatThrownBy(() -> RowJobs.read(dir, format, Pair.class, "--skip-bad-files=59"))
        .hasMessageContaining("--skip-bad-files 59");
  }

  @Row
  record Exact(
      @Column(scale = 2) BigDecimal price,
      Instant time,
      @Column(precision = 9) Instant fine,
      String text) {}

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "PARQUET"})
  void nothingIsRoundedOnItsWayOut(RowFormat format) throws IOException {
    Instant fine = Instant.ofEpochSecond(-1, 1);
    assertThat(
            RowJobs.read(
                RowJobs.write(dir, format, List.of(new Exact(BigDecimal.ONE, null, fine, null))),
                format,
                Exact.class))
        .containsExactly(new Exact(new BigDecimal("1.00"), null, fine, null));
    Map.of(
            new Exact(new BigDecimal("1.005"), null, null, null),
            "setScale",
            new Exact(null, fine, null, null),
            "truncatedTo",
            new Exact(null, null, null, "\uD83D"),
            "surrogate")
        .forEach(
            (row, advice) ->
                assertThatThrownBy(() -> RowJobs.write(dir, format, List.of(row)))
                    .hasMessageContaining(advice));
  }

  @Test
  void apachesReaderReadsOurAvro() throws IOException {
    List<Everything> rows =
        Stream.generate(new Samples(5, true)::everything)
            .filter(
                row ->
                    row.flat() != null
                        && !Samples.fields(row.flat()).contains(null)
                        && row.texts() != null)
            .limit(50)
            .toList();
    org.apache.avro.generic.GenericData model = new org.apache.avro.generic.GenericData();
    model.addLogicalTypeConversion(new org.apache.avro.Conversions.DecimalConversion());
    model.addLogicalTypeConversion(new org.apache.avro.Conversions.UUIDConversion());
    model.addLogicalTypeConversion(new org.apache.avro.data.TimeConversions.DateConversion());
    model.addLogicalTypeConversion(
        new org.apache.avro.data.TimeConversions.TimestampMicrosConversion());
    model.addLogicalTypeConversion(
        new org.apache.avro.data.TimeConversions.LocalTimestampMicrosConversion());
    try (DataFileReader<GenericRecord> reader =
        new DataFileReader<>(
            RowJobs.write(dir, RowFormat.AVRO, rows).toFile(),
            new GenericDatumReader<>(null, null, model))) {
      for (Everything row : rows) {
        GenericRecord read = reader.next();
        GenericRecord flat = (GenericRecord) read.get("flat");
        assertThat(read.get("texts")).hasToString(row.texts().toString());
        assertThat(
                Stream.of("large", "real", "decimal", "id", "day", "clock", "instant")
                    .map(flat::get))
            .containsExactly(
                row.flat().large(),
                row.flat().real(),
                row.flat().decimal(),
                row.flat().id(),
                row.flat().day(),
                row.flat().clock(),
                row.flat().instant());
      }
      assertThat(reader.hasNext()).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource
  void theKitWritesAndReadsRows(RowFormat format) {
    assertThat(
            JobTester.of(RowJobs.driver(RowJobs.copy(Pair.class, format, format)))
                .rows("a", pairs(3))
                .run()
                .rows(Pair.class))
        .isEqualTo(pairs(3));
  }

  @Row
  record Absent(@Column(optional = true) String absent) {}

  @ParameterizedTest
  @EnumSource(names = {"JSON", "AVRO", "PARQUET", "ORC"})
  void aRowOfOnlyAbsentColumnsIsStillARow(RowFormat format) throws IOException {
    assertThat(RowJobs.read(RowJobs.write(dir, format, pairs(2)), format, Absent.class))
        .containsExactly(new Absent(null), new Absent(null));
  }

  @Row
  record ShortYear(@Column(pattern = "dd/MM/yy") LocalDate day) {}

  @Test
  void aYearThatThePatternCannotHoldIsNotWritten() throws IOException {
    assertThat(RowJobs.write(dir, RowFormat.CSV, List.of(new ShortYear(LocalDate.of(2027, 2, 1)))))
        .hasContent("day\n01/02/27\n");
    assertThatThrownBy(
            () ->
                RowJobs.write(dir, RowFormat.CSV, List.of(new ShortYear(LocalDate.of(1985, 2, 1)))))
        .hasMessageContaining("another year");
  }

  @Test
  void theKitWritesRowsAsTheJobExpectsThemAndKnowsItsSideOutputs() {
    List<Pair> rows = List.of(new Pair(1, "é"));
    JobTester.Run run =
        JobTester.of(
                RowJobs.driver(
                    RowJobs.copy(Pair.class, RowFormat.CSV, RowFormat.JSON)
                        .charset("windows-1252")))
            .rows("a.csv.gz", rows)
            .run();
    assertThat(run.rows(Pair.class)).isEqualTo(rows);
    assertThat(run.sideLines("skipped")).isEmpty();
    assertThatThrownBy(() -> run.sideLines("rejects"))
        .hasMessageContaining("no side output _rejects");
  }

  @ParameterizedTest
  @EnumSource
  void aTimeOfDayIsAFieldInEveryFormat(RowFormat format) throws IOException {
    List<Opening> rows =
        List.of(
            new Opening(LocalTime.of(23, 59, 59, 999_999_000), LocalTime.of(7, 5)),
            new Opening(LocalTime.MIDNIGHT, null));
    assertThat(RowJobs.read(RowJobs.write(dir, format, rows), format, Opening.class))
        .isEqualTo(rows);
  }
}
