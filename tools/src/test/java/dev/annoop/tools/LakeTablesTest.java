package dev.annoop.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Paimon's and DuckLake's tables are known by the names of their data files. */
class LakeTablesTest {
  private static final String ID = "019d3c25-7e58-7cfd-a1ea-d83222a57b7";

  @TempDir Path dir;

  @Row
  record Item(int id) {}

  private Path put(String name) throws Exception {
    Path file = dir.resolve("lake/t/" + name);
    Files.createDirectories(file.getParent());
    Files.move(RowJobs.write(dir.resolve("made"), RowFormat.PARQUET, List.of(new Item(7))), file);
    return Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
  }

  @ParameterizedTest
  @CsvSource({
    "day=1/bucket-0/data-" + ID + "%d-0.parquet, a Paimon table",
    "day=1/ducklake-" + ID + "%d.parquet, a DuckLake table"
  })
  void theyAreNeitherMergedNorReplacedAndReadOnlyAsBareFiles(String name, String kind)
      throws Exception {
    Path first = put(name.formatted(1));
    Path second = put(name.formatted(2));
    TextFiles.write(first.resolveSibling("_SUCCESS"), "");

    for (Path input : List.of(dir.resolve("lake"), first.getParent(), first)) {
      assertThatThrownBy(() -> RowJobs.read(input, RowFormat.PARQUET, Item.class))
          .hasMessageContainingAll("lake/t is " + kind, "--bare-files");
      assertThat(RowJobs.read(input, RowFormat.PARQUET, Item.class, "--bare-files"))
          .containsOnly(new Item(7));
    }
    for (Path table : List.of(dir.resolve("lake/t"), first.getParent())) {
      assertThat(Tools.run(new Configuration(), "compact", table.toString())).isEqualTo(2);
    }
    String input = TextFiles.write(dir.resolve("in.csv"), "id\n1\n").toString();
    for (String option : List.of("--overwrite", "--append")) {
      assertThatThrownBy(
              () ->
                  RowJobs.driver(RowJobs.copy(Item.class, RowFormat.CSV, RowFormat.PARQUET))
                      .execute(option, input, first.getParent().toString()))
          .as(option)
          .hasMessageContaining(kind);
    }
    assertThat(List.of(first, second)).allMatch(Files::exists);
  }

  @Test
  void similarNamesAreOrdinaryFiles() throws Exception {
    put("bucket-0/data-1.parquet");
    put("ducklake-export.parquet");
    put("data-" + ID + "1-0.parquet");
    assertThat(RowJobs.read(dir.resolve("lake"), RowFormat.PARQUET, Item.class)).hasSize(3);
  }
}
