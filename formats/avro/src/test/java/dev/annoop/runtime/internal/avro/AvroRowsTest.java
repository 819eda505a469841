package dev.annoop.runtime.internal.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;

class AvroRowsTest {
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

  private static <R> List<R> read(byte[] file, Class<R> row, String... options) {
    return copy(row, RowFormat.AVRO, RowFormat.JSON)
        .file("file", file)
        .options(options)
        .run()
        .rows(row);
  }

  private static byte[] uncompressed(List<?> rows) {
    JobTester.Run run =
        copy(rows.get(0).getClass(), RowFormat.JSON, RowFormat.AVRO)
            .rows("rows", rows)
            .options("--compress=none")
            .run();
    return run.bytes(run.files().get(0));
  }

  @Row
  record Counts(Map<String, Long> counts) {}

  @Test
  void anAvroMapWithAKeyTwiceIsBad() {
    byte[] sound = uncompressed(List.of(new Counts(Map.of("key-a", 1L, "key-b", 2L))));
    byte[] file = new String(sound, ISO_8859_1).replace("key-b", "key-a").getBytes(ISO_8859_1);
    assertThatThrownBy(() -> read(file, Counts.class)).hasMessageContaining("'key-a' twice");
  }

  @Row
  @SuppressWarnings("ArrayRecordComponent")
  record Blob(byte[] bytes) {}

  @Test
  void avroThatHoldsAvroOfTheSameRowsCanBeCut() {
    byte[] inner = uncompressed(List.of(new Blob(new byte[50_000])));
    byte[] file = uncompressed(Collections.nCopies(20, new Blob(inner)));
    assertThat(read(file, Blob.class, "--max-split-size=200k")).hasSize(20);
  }
}
