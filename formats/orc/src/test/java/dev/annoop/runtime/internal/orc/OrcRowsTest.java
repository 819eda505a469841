package dev.annoop.runtime.internal.orc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.orc.CompressionKind;
import org.apache.orc.EncryptionAlgorithm;
import org.apache.orc.InMemoryKeystore;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that the library has written as other programs would. */
class OrcRowsTest {
  @TempDir Path dir;

  @Row
  record Item(long id, String name) {}

  @Row
  record Loose(@Column(optional = true) Long id) {}

  @Row
  record Seen(Instant at, LocalDate day) {}

  private interface Filler {
    void fill(ColumnVector[] columns, int place, int number);
  }

  private byte[] file(
      String schema, int rows, UnaryOperator<OrcFile.WriterOptions> choices, Filler filler)
      throws IOException {
    Path file = Files.createTempFile(dir, "", ".orc");
    TypeDescription type = TypeDescription.fromString(schema);
    try (Writer out =
        OrcFile.createWriter(
            new org.apache.hadoop.fs.Path(file.toUri()),
            choices.apply(
                OrcFile.writerOptions(new Configuration()).setSchema(type).overwrite(true)))) {
      VectorizedRowBatch batch = type.createRowBatch();
      for (int number = 0; number < rows; number++) {
        filler.fill(batch.cols, batch.size++, number);
        if (batch.size == batch.getMaxSize() || number == rows - 1) {
          out.addRowBatch(batch);
          batch.reset();
        }
      }
    }
    return Files.readAllBytes(file);
  }

  private static void item(ColumnVector[] columns, int place, int number) {
    ((LongColumnVector) columns[0]).vector[place] = number;
    ((BytesColumnVector) columns[1]).setVal(place, ("n" + number).getBytes(UTF_8));
  }

  private static List<Item> items(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> new Item(id, "n" + id)).toList();
  }

  private static JobTester reading(Class<?> row, byte[] file) {
    return JobTester.of(
            new JobDriver() {
              @Override
              public JobSpec define() {
                return JobSpec.named("copy")
                    .mapper(Mapper.class, NullWritable.class, row)
                    .combineSmallFiles()
                    .inputRows(RowFormat.ORC, row)
                    .outputRows(RowFormat.JSON, row);
              }
            })
        .file("a", file);
  }

  @ParameterizedTest
  @EnumSource(names = "BROTLI", mode = EnumSource.Mode.EXCLUDE)
  void eachCodecInEachVersion(CompressionKind codec) throws IOException {
    for (OrcFile.Version version : List.of(OrcFile.Version.V_0_11, OrcFile.Version.V_0_12)) {
      assertThat(
              reading(
                      Item.class,
                      file(
                          "struct<ID:int,name:varchar(9)>",
                          3000,
                          options -> options.compress(codec).version(version),
                          OrcRowsTest::item))
                  .run()
                  .rows(Item.class))
          .isEqualTo(items(0, 3000));
    }
  }

  /** Writing Brotli needs a native library, so the file only says that it has it. */
  @Test
  void aMissingCodecAndEncryptionAreNamedAndNeverSkipped() throws IOException {
    byte[] brotli =
        file(
            "struct<id:int,name:string>",
            1,
            options -> options.compress(CompressionKind.ZLIB),
            OrcRowsTest::item);
    int length = brotli[brotli.length - 1];
    int start = brotli.length - 1 - length;
    byte[] postScript =
        OrcProto.PostScript.parseFrom(Arrays.copyOfRange(brotli, start, start + length)).toBuilder()
            .setCompression(OrcProto.CompressionKind.BROTLI)
            .build()
            .toByteArray();
    System.arraycopy(postScript, 0, brotli, start, length);
    InMemoryKeystore keys =
        new InMemoryKeystore().addKey("key", EncryptionAlgorithm.AES_CTR_128, new byte[16]);
    byte[] secret =
        file(
            "struct<id:int,name:string>",
            1,
            options -> options.setKeyProvider(keys).encrypt("key:name"),
            OrcRowsTest::item);

    assertThatThrownBy(() -> reading(Item.class, brotli).options("--skip-bad-files=9").run())
        .hasMessageContaining("BROTLI");
    assertThatThrownBy(() -> reading(Item.class, secret).options("--skip-bad-files=9").run())
        .hasMessageContaining("encrypted");
  }

  @Test
  void unionsNoRowsAndHivesNames() throws IOException {
    byte[] unions =
        file(
            "struct<id:bigint,name:uniontype<int,string>>",
            2,
            options -> options,
            (columns, place, number) -> {
              UnionColumnVector union = (UnionColumnVector) columns[1];
              ((LongColumnVector) columns[0]).vector[place] = union.tags[place] = number;
              item(union.fields, place, 7);
            });
    assertThat(reading(Item.class, unions).run().rows(Item.class))
        .containsExactly(new Item(0, "7"), new Item(1, "n7"));
    assertThat(
            reading(Item.class, file("struct<>", 0, options -> options, OrcRowsTest::item))
                .run()
                .rows(Item.class))
        .isEmpty();
    assertThatThrownBy(
            () ->
                reading(
                        Loose.class,
                        file(
                            "struct<_col0:int,_col1:string>",
                            1,
                            options -> options,
                            OrcRowsTest::item))
                    .run())
        .hasMessageContaining("Hive's names _col0");
  }

  @Test
  void aClocksZoneAndTheOldCalendarAreTheWriters() throws IOException {
    TimeZone before = TimeZone.getDefault();
    Instant at = Instant.parse("2027-07-01T12:00:00Z");
    byte[] file;
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      file =
          file(
              "struct<at:timestamp,day:date>",
              1,
              options -> options,
              (columns, place, number) -> {
                ((TimestampColumnVector) columns[0]).time[place] = at.toEpochMilli();
                // The day before the Gregorian calendar began.
                ((LongColumnVector) columns[1]).vector[place] =
                    LocalDate.of(1582, 10, 14).toEpochDay();
              });
    } finally {
      TimeZone.setDefault(before);
    }
    assertThat(reading(Seen.class, file).run().rows(Seen.class))
        .containsExactly(new Seen(at, LocalDate.of(1582, 10, 4)));
  }

  @Test
  void stripesAreCutAndRuledOut() throws IOException {
    Configuration small = new Configuration();
    small.setInt("orc.stripe.row.count", 5120);
    byte[] file =
        file(
            "struct<id:bigint,name:string>",
            20_000,
            options ->
                OrcFile.writerOptions(small)
                    .setSchema(options.getSchema())
                    .overwrite(true)
                    .rowIndexStride(1000)
                    .compress(CompressionKind.NONE),
            OrcRowsTest::item);

    JobTester.Run cut = reading(Item.class, file).options("--max-split-size=40k").run();
    assertThat(cut.result().splits()).isGreaterThan(2);
    assertThat(cut.rows(Item.class).stream().sorted(Comparator.comparing(Item::id)))
        .isEqualTo(items(0, 20_000));
    assertThat(
            reading(Item.class, file)
                .options("--where=id >= 7900", "--where=id < 11300")
                .run()
                .rows(Item.class))
        .isEqualTo(items(7900, 11_300));
    // Damage in the first stripe is never met.
    Arrays.fill(file, 3, 20_000, (byte) -1);
    assertThat(reading(Item.class, file).options("--where=id >= 19990").run().rows(Item.class))
        .isEqualTo(items(19_990, 20_000));
  }

  @Test
  void aConditionPassesOverBloomFilters() throws IOException {
    byte[] file =
        file(
            "struct<id:bigint,name:string>",
            3000,
            options -> options.rowIndexStride(1000).bloomFilterColumns("id,name"),
            OrcRowsTest::item);

    assertThat(reading(Item.class, file).options("--where=id = 2500").run().rows(Item.class))
        .isEqualTo(items(2500, 2501));
  }

  @Test
  void theHourThatAClockRepeatsKeepsItsInstants() throws IOException {
    TimeZone before = TimeZone.getDefault();
    List<Instant> times =
        Stream.of("2027-11-07T05:30:00Z", "2027-11-07T06:30:00Z", "1969-12-31T22:00:00.500Z")
            .map(Instant::parse)
            .toList();
    byte[] file;
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      file =
          file(
              "struct<at:timestamp,clock:timestamp>",
              times.size(),
              options -> options,
              (columns, place, number) -> {
                ((TimestampColumnVector) columns[0]).set(place, Timestamp.from(times.get(number)));
                ((TimestampColumnVector) columns[1]).set(place, Timestamp.from(times.get(number)));
              });
    } finally {
      TimeZone.setDefault(before);
    }
    assertThat(reading(Moment.class, file).run().rows(Moment.class))
        .isEqualTo(
            times.stream()
                .map(
                    at ->
                        new Moment(at, LocalDateTime.ofInstant(at, ZoneId.of("America/New_York"))))
                .toList());
  }

  @Row
  record Moment(Instant at, LocalDateTime clock) {}

  @Row
  record Timed(long id, LocalDate day, LocalDateTime clock, Instant at, Instant sparks) {}

  /** A row for each day from 1970 on. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "day >= 2024-10-03",
        "clock >= 2024-10-03T00:00",
        "at >= 2024-10-03T00:00:00Z",
        "sparks > 2024-10-02T23:59:59Z"
      })
  void datesAndTimesRuleStripesOut(String condition) throws IOException {
    Configuration small = new Configuration();
    small.setInt("orc.stripe.row.count", 5120);
    byte[] file =
        file(
            "struct<id:bigint,day:date,clock:timestamp,at:timestamp with local time"
                + " zone,sparks:timestamp>",
            20_000,
            options ->
                OrcFile.writerOptions(small)
                    .setSchema(options.getSchema())
                    .overwrite(true)
                    .useUTCTimestamp(true)
                    .rowIndexStride(1000),
            (columns, place, number) -> {
              ((LongColumnVector) columns[0]).vector[place] = number;
              ((LongColumnVector) columns[1]).vector[place] = number;
              for (int i = 2; i < columns.length; i++) {
                ((TimestampColumnVector) columns[i]).time[place] = number * 86_400_000L;
              }
            });
    // Damage in the first stripe is never met.
    Arrays.fill(file, 3, 400, (byte) -1);

    assertThat(reading(Timed.class, file).options("--where=" + condition).run().rows(Timed.class))
        .extracting(Timed::id)
        .containsExactly(19_999L);
    assertThatThrownBy(() -> reading(Timed.class, file).options("--where=day > 1970-01-01").run())
        .hasMessageContaining("/a");
  }

  @Row
  record Reading(double value) {}

  @Test
  void aNaNHidesNoRowFromACondition() throws IOException {
    byte[] file =
        file(
            "struct<value:double>",
            3000,
            options -> options.rowIndexStride(1000),
            (columns, place, number) ->
                ((DoubleColumnVector) columns[0]).vector[place] =
                    number == 2000 ? Double.NaN : number);

    assertThat(
            reading(Reading.class, file).options("--where=value = 2500").run().rows(Reading.class))
        .containsExactly(new Reading(2500));
  }
}
