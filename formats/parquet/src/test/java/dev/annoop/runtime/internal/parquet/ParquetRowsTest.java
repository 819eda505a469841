package dev.annoop.runtime.internal.parquet;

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
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetRowsTest {
  static <R> List<R> read(Path file, Class<R> row, String... options) throws IOException {
    return JobTester.of(
            new JobDriver() {
              @Override
              public JobSpec define() {
                return JobSpec.named("copy")
                    .mapper(Mapper.class, NullWritable.class, row)
                    .combineSmallFiles()
                    .inputRows(RowFormat.PARQUET, row)
                    .outputRows(RowFormat.JSON, row);
              }
            })
        .file("file", Files.readAllBytes(file))
        .options(options)
        .run()
        .rows(row);
  }

  @Row
  record AsText(String v) {}

  @Row
  record AsFloat(Float v) {}

  private static Path sample(String name) {
    return Path.of("src/test/resources/foreign", name);
  }

  @Test
  void hadoopsLz4AndHalfFloatsAreRead() throws IOException {
    assertThat(read(sample("hadoop-lz4.parquet"), AsText.class))
        .containsExactly(new AsText("ab".repeat(500)));
    assertThat(read(sample("float16.parquet"), AsFloat.class))
        .extracting(AsFloat::v)
        .containsExactly(1.5f, -65504f, 0x1p-24f, Float.POSITIVE_INFINITY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"encrypted-footer.parquet", "encrypted-column.parquet"})
  void encryptionIsNamedAndNeverSkipped(String name) {
    assertThatThrownBy(() -> read(sample(name), AsText.class, "--skip-bad-files=1"))
        .hasMessageContaining("is encrypted");
  }
}
