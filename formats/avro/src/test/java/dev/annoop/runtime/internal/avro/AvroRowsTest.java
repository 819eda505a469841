package dev.annoop.runtime.internal.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroRowsTest {
  @TempDir Path dir;

  private static JobTester copy(Class<?> row, RowFormat from, RowFormat to) {
    return JobTester.of(
        new JobDriver() {
          @Override
          public JobSpec define() {
            return JobSpec.named("copy")
                .mapper(Mapper.class, NullWritable.class, row)
                .combineSmallFiles()
                .inputRows(from, row)
                .outputRows(to, row);
          }
        });
  }

  private static <R> List<R> read(Path file, Class<R> row, String... options) throws IOException {
    return copy(row, RowFormat.AVRO, RowFormat.JSON)
        .file("file", Files.readAllBytes(file))
        .options(options)
        .run()
        .rows(row);
  }

  private static Path write(Path folder, List<?> rows, String... options) throws IOException {
    JobTester.Run run =
        copy(rows.get(0).getClass(), RowFormat.JSON, RowFormat.AVRO)
            .rows("rows", rows)
            .options(options)
            .run();
    return Files.write(
        Files.createDirectories(folder).resolve("file"), run.bytes(run.files().get(0)));
  }

  @Row
  record Reading(long id, Double level, String note, List<Instant> times) {}

  @ParameterizedTest
  @ValueSource(strings = {"none", "snappy", "zstd", "gzip"})
  void rowsComeBackUnderEachCodec(String codec) throws IOException {
    Random random = new Random(codec.hashCode());
    List<Reading> rows =
        Stream.generate(
                () ->
                    new Reading(
                        random.nextLong(),
                        random.nextBoolean() ? null : random.nextGaussian(),
                        "é".repeat(random.nextInt(9)),
                        random.ints(random.nextInt(3)).mapToObj(Instant::ofEpochMilli).toList()))
            .limit(500)
            .toList();
    assertThat(read(write(dir, rows, "--compress=" + codec), Reading.class)).isEqualTo(rows);
  }

  @Row
  record Counts(Map<String, Long> counts) {}

  @Test
  void anAvroMapWithAKeyTwiceIsBad() throws IOException {
    Path part =
        write(dir, List.of(new Counts(Map.of("key-a", 1L, "key-b", 2L))), "--compress=none");
    Files.writeString(
        part, Files.readString(part, ISO_8859_1).replace("key-b", "key-a"), ISO_8859_1);
    assertThatThrownBy(() -> read(part, Counts.class)).hasMessageContaining("'key-a' twice");
  }

  @Row
  @SuppressWarnings("ArrayRecordComponent")
  record Blob(byte[] bytes) {}

  @Test
  void avroThatHoldsAvroOfTheSameRowsCanBeCut() throws IOException {
    byte[] inner =
        Files.readAllBytes(
            write(dir.resolve("inner"), List.of(new Blob(new byte[50_000])), "--compress=none"));
    Path part = write(dir, Collections.nCopies(20, new Blob(inner)), "--compress=none");
    assertThat(read(part, Blob.class, "--max-split-size=200k")).hasSize(20);
  }
}
