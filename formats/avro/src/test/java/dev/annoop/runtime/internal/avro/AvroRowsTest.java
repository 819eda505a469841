package dev.annoop.runtime.internal.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.testing.JobTester;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
  record Dated(List<LocalDate> days) {}

  @Test
  void aFileWithDatesNamesItsCalendarToSpark() {
    List<Dated> rows = List.of(new Dated(List.of(LocalDate.of(1, 1, 1))));
    byte[] file = uncompressed(rows);

    assertThat(new String(file, ISO_8859_1)).contains("org.apache.spark.version\n3.1.0");
    assertThat(read(file, Dated.class)).isEqualTo(rows);
  }

  private static byte[] foreign(String schema, byte[]... values) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<Object> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      out.create(new Schema.Parser().parse(schema), bytes);
      for (byte[] value : values) {
        // A record of one field has that field's bytes.
        out.appendEncoded(ByteBuffer.wrap(value));
      }
    }
    return bytes.toByteArray();
  }

  @Row
  record Lasting(String y) {}

  @Test
  void sparksIntervalIsNoRawNumber() throws IOException {
    byte[] file =
        foreign(
            """
            {"type": "record", "name": "r", "fields": [{"name": "y", "type":
              {"type": "int", "spark.sql.catalyst.type": "interval year to month"}}]}
            """,
            new byte[] {2 * 14});

    assertThat(read(file, Lasting.class)).containsExactly(new Lasting("P1Y2M"));
  }

  @Row
  record Outer(Lasting inner) {}

  @Test
  void plainValuesAreNoColumnsAndAnInnerFieldKeepsItsType(@TempDir Path dir) throws IOException {
    Path numbers = Files.write(dir.resolve("numbers"), foreign("\"long\""));
    Path nested =
        Files.write(
            dir.resolve("nested"),
            foreign(
                """
                {"type": "record", "name": "r", "fields": [{"name": "inner", "type":
                  {"type": "record", "name": "i", "fields": [{"name": "y", "type": "long"}]}}]}
                """));
    try (PieceBytes bytes = new FileBytes(new Configuration(), List.of(), new byte[0], true)) {
      assertThatThrownBy(() -> new AvroRows().schemas().read(null, whole(numbers), bytes).columns())
          .hasMessage("it holds values of the type long, not records");
      bytes.closePiece();
      assertThat(
              new AvroRows()
                  .schemas()
                  .conflicts(null, DataType.ofRow(Outer.class), whole(nested), bytes)
                  .conflicts
                  .values())
          .containsExactly("the column inner.y is long, and this job writes string");
    }
  }

  private static Piece whole(Path file) throws IOException {
    return Piece.whole(file.toUri().toString(), Files.size(file));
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
