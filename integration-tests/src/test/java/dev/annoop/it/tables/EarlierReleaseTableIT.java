package dev.annoop.it.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.RowFormat;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.it.tables.HitsTable.Hit;
import dev.annoop.tools.Tools;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A table with logs of version 1 goes on. Release 0.3.0 ingested five files, compacted after the
 * second and the fourth, and followed the table after the third. Those files must never be written
 * again.
 */
class EarlierReleaseTableIT {
  private static final Path STORED = Path.of("src/test/resources/stored/table-v1");

  @TempDir Path dir;

  /** Git keeps neither the files' place nor their times. */
  @BeforeEach
  void restore() throws IOException {
    for (String line : Files.readAllLines(STORED.resolve("times.txt"))) {
      String[] timeAndName = line.split(" ", 2);
      String text = Files.readString(STORED.resolve(timeAndName[1]));
      Files.setLastModifiedTime(
          TextFiles.write(
              dir.resolve(timeAndName[1]),
              text.replace("file:/kept/", "file:" + dir.toRealPath() + "/")),
          FileTime.fromMillis(Long.parseLong(timeAndName[0])));
    }
  }

  /** Returns how many rows were new. */
  private long copy(String from, String to, String... options) {
    return RowJobs.driver(RowJobs.copy(Hit.class, RowFormat.CSV, RowFormat.CSV).partitionBy("day"))
        .execute(
            Stream.concat(
                    Stream.of(options), Stream.of("--only-new", dir + "/" + from, dir + "/" + to))
                .toArray(String[]::new))
        .recordsRead();
  }

  @Test
  void itIsAppendedToCompactedAndFollowed() throws Exception {
    assertThat(copy("landing", "table")).isZero();
    TextFiles.write(dir.resolve("landing/6.csv"), "day,id\n1,61\n2,62\n");
    assertThat(copy("landing", "table")).isEqualTo(2);
    assertThat(Tools.run(new Configuration(), "compact", "--header=true", dir + "/table")).isZero();
    assertThat(copy("table", "copy")).isEqualTo(6);
    assertThat(copy("landing", "table") + copy("table", "copy")).isZero();

    try (DuckDb duck = new DuckDb()) {
      for (String table : List.of("table", "copy")) {
        assertThat(
                duck.run(
                    "SELECT string_agg(id, ' ' ORDER BY id) FROM '"
                        + dir.resolve(table)
                        + "/**/*.csv'"))
            .containsExactly("11 12 21 22 31 32 41 42 51 52 61 62");
      }
      assertThat(duck.run("FROM glob('" + dir + "/table/**/*.csv')")).hasSize(2);
    }
  }

  @Test
  void withNoDigestsAMovedLandingFolderIsSkippedOnce() throws IOException {
    Files.move(dir.resolve("landing"), dir.resolve("moved"));
    assertThatThrownBy(() -> copy("moved", "table"))
        .hasMessageContaining("the length and the time of");
    assertThat(copy("moved", "table", "--on-changed=skip")).isZero();
    assertThat(copy("moved", "table")).isZero();
  }

  @Test
  void withNoDigestsALinkedFileIsKnownAndACompressedOneStopsTheRun() throws IOException {
    Files.createLink(
        Files.createDirectory(dir.resolve("mount")).resolve("1.csv"), dir.resolve("landing/1.csv"));
    assertThat(copy("mount", "table")).isZero();
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(dir.resolve("landing/2.csv.gz")))) {
      Files.copy(dir.resolve("landing/2.csv"), out);
    }
    Files.delete(dir.resolve("landing/2.csv"));
    assertThatThrownBy(() -> copy("landing", "table"))
        .hasMessageContaining("may be another form of");
  }

  @Test
  void aFollowerKnowsMergedFilesOfATableThatHasMoved() throws IOException {
    Files.move(dir.resolve("table"), dir.resolve("moved"));
    assertThat(copy("moved", "copy")).isEqualTo(4);
  }
}
