package dev.annoop.it.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.RowJobs;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Avro and Parquet with the types, codecs and metadata of other writers. */
class ForeignFilesIT {
  @TempDir Path dir;

  @Row
  record AsText(String v) {}

  @Row
  record AsNumber(Long v) {}

  @Row
  record AsDate(LocalDate v) {}

  @Row
  record AsClock(LocalDateTime v) {}

  @Row
  record AsInstant(Instant v) {}

  @Row
  record AsDecimal(BigDecimal v) {}

  private static Path sample(String name) {
    return Path.of("../formats/parquet/src/test/resources/foreign", name);
  }

  private Path avro(
      String type, String logical, Object value, CodecFactory codec, String... metadata)
      throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                """
                {"type": "record", "name": "R", "fields": [{"name": "v", "type": {"type": "%s", "logicalType": "%s"}}]}
                """
                    .formatted(type, logical));
    Path file = dir.resolve("file.avro");
    try (DataFileWriter<Object> writer =
        new DataFileWriter<>(new GenericDatumWriter<>(schema)).setCodec(codec)) {
      for (int i = 0; i < metadata.length; i += 2) {
        writer.setMeta(metadata[i], metadata[i + 1]);
      }
      GenericData.Record record = new GenericData.Record(schema);
      record.put(0, value);
      writer.create(schema, file.toFile()).append(record);
    }
    return file;
  }

  private Path avro(String type, String logical, Object value, String... metadata)
      throws IOException {
    return avro(type, logical, value, CodecFactory.nullCodec(), metadata);
  }

  private Path parquet(String value, String options) throws Exception {
    try (DuckDb duck = new DuckDb()) {
      duck.run(
          "COPY (SELECT %s AS v) TO '%s/file' (FORMAT parquet%s)".formatted(value, dir, options));
    }
    return dir.resolve("file");
  }

  @Test
  void noLogicalTypeIsReadAsItsRawNumber() throws Exception {
    for (Map.Entry<Path, RowFormat> file :
        Map.of(
                parquet("TIME '12:34:56'", ""),
                RowFormat.PARQUET,
                avro("int", "time-millis", 45_296_000),
                RowFormat.AVRO)
            .entrySet()) {
      assertThat(RowJobs.read(file.getKey(), file.getValue(), AsText.class))
          .containsExactly(new AsText("12:34:56"));
      assertThatThrownBy(() -> RowJobs.read(file.getKey(), file.getValue(), AsNumber.class))
          .hasMessageContaining("is not a long");
    }
    assertThatThrownBy(
            () -> RowJobs.read(parquet("INTERVAL 1 DAY", ""), RowFormat.PARQUET, AsText.class))
        .hasMessageContaining("INTERVAL");
    assertThat(
            RowJobs.read(
                avro("bytes", "big-decimal", ByteBuffer.wrap(new byte[] {2, 15, 2})),
                RowFormat.AVRO,
                AsDecimal.class))
        .containsExactly(new AsDecimal(new BigDecimal("1.5")));
  }

  @Test
  void hivesTimesAreReadInItsZone() throws IOException {
    Instant stored = Instant.parse("2027-01-02T04:00:00Z");
    AsClock meant = new AsClock(LocalDateTime.parse("2027-01-01T20:00"));
    Path avro =
        avro(
            "long",
            "timestamp-millis",
            stored.toEpochMilli(),
            "writer.time.zone",
            "America/Los_Angeles");
    assertThat(RowJobs.read(sample("hive-los-angeles.parquet"), RowFormat.PARQUET, AsClock.class))
        .containsExactly(meant);
    assertThat(RowJobs.read(avro, RowFormat.AVRO, AsClock.class)).containsExactly(meant);
    assertThat(RowJobs.read(avro, RowFormat.AVRO, AsInstant.class))
        .containsExactly(new AsInstant(stored));
  }

  @Test
  void hivesCalendarIsReadAndOursIsStated() throws IOException {
    List<AsDate> first = List.of(new AsDate(LocalDate.of(1, 1, 1)));
    assertThat(
            RowJobs.read(
                avro("int", "date", -719_164, "writer.proleptic", "false"),
                RowFormat.AVRO,
                AsDate.class))
        .isEqualTo(first);
    try (DataFileReader<Object> ours =
        new DataFileReader<>(
            RowJobs.write(dir, RowFormat.AVRO, first).toFile(), new GenericDatumReader<>())) {
      assertThat(ours.getMetaString("writer.proleptic")).isEqualTo("true");
      assertThat(ours.getMetaString("writer.time.zone")).isEqualTo("UTC");
    }
  }

  @Test
  void anEmptyBlockIsNoDamage() throws IOException {
    Path file = avro("string", "none", "a");
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, new byte[] {0, 0}, StandardOpenOption.APPEND);
    Files.write(
        file,
        Arrays.copyOfRange(bytes, bytes.length - 16, bytes.length),
        StandardOpenOption.APPEND);
    assertThat(RowJobs.read(file, RowFormat.AVRO, AsText.class)).containsExactly(new AsText("a"));
  }

  @Test
  void brotliIsRead() throws Exception {
    assertThat(
            RowJobs.read(
                parquet("repeat('ab', 500)", ", COMPRESSION brotli"),
                RowFormat.PARQUET,
                AsText.class,
                "--skip-bad-files=1"))
        .containsExactly(new AsText("ab".repeat(500)));
  }

  @Test
  void aMissingCodecIsNamedAndNeverSkipped() throws Exception {
    Path avro = avro("string", "none", "a");
    Files.writeString(
        avro, Files.readString(avro, ISO_8859_1).replace("codec\bnull", "codec\blzma"), ISO_8859_1);
    assertThatThrownBy(() -> RowJobs.read(avro, RowFormat.AVRO, AsText.class, "--skip-bad-files=1"))
        .hasMessageContaining("codec 'lzma'");
  }

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "PARQUET"})
  void theKitWritesDecimalsThatHaveNoScale(RowFormat format) {
    List<AsDecimal> rows =
        List.of(new AsDecimal(new BigDecimal("1.5")), new AsDecimal(new BigDecimal("0.125")));
    assertThat(
            JobTester.of(RowJobs.driver(RowJobs.copy(AsDecimal.class, format, RowFormat.JSON)))
                .rows("a", rows)
                .run()
                .rows(AsDecimal.class))
        .isEqualTo(rows);
  }

  @Row
  record Dated(@Column(pattern = "yyyy-MM-dd HH:mm") LocalDateTime v) {}

  @Test
  void aPatternWritesOnlyThePartsThatItHas() throws IOException {
    assertThat(
            RowJobs.write(
                dir, RowFormat.CSV, List.of(new Dated(LocalDateTime.parse("2027-01-02T03:04:05")))))
        .hasContent("v\n2027-01-02 03:04\n");
  }

  @Test
  void helpGivesTheFormatsOwnCodec() {
    assertThatThrownBy(
            () ->
                RowJobs.driver(RowJobs.copy(AsText.class, RowFormat.CSV, RowFormat.PARQUET))
                    .execute("--help-all"))
        .message()
        .containsPattern("(?s)--compress[^(]*\\(default:\\s+snappy")
        .doesNotContain("bzip2");
  }
}
