package dev.annoop.it.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input that would fill a small heap is refused with the limit and the remedy. */
@Tag("ci")
class HeapIT {
  private static final String OBEDIENT = "dev.annoop.testjobs.ObedientDriver";

  @TempDir Path dir;
  private Path jar;

  @BeforeEach
  void jar() throws IOException {
    jar = Project.jarWithTestJobs(dir);
    TextFiles.write(dir.resolve("small"), "a\n");
  }

  private Command.Result run(int megabytes, Object... arguments) throws Exception {
    return Project.run(
            jar,
            dir,
            Map.of("HADOOP_OPTS", "-Xmx" + megabytes + "m"),
            Arrays.asList(arguments),
            "out")
        .await();
  }

  private static void assertLimit(Command.Result result, int exit, String... fragments) {
    assertThat(result.exit()).as(result.err()).isEqualTo(exit);
    assertThat(result.err())
        .contains(fragments)
        .contains("the limit for a heap of", "-Xmx")
        .doesNotContain("OutOfMemory", "threw");
  }

  private void write(String name, int count, IntFunction<String> text) throws IOException {
    OutputStream file = Files.newOutputStream(dir.resolve(name));
    try (OutputStream out =
        new BufferedOutputStream(name.endsWith(".gz") ? new GZIPOutputStream(file) : file)) {
      for (int i = 0; i < count; i++) {
        out.write(text.apply(i).getBytes(UTF_8));
      }
    }
  }

  @Test
  void aLine() throws Exception {
    String megabyte = "x".repeat(1 << 20);
    write("long", 200, i -> megabyte);
    write("fits", 29, i -> megabyte);
    assertLimit(run(256, "sort-lines", "long"), 1, "/long");
    run(256, "sort-lines", "fits").succeeded();
  }

  @Test
  void aFinishedTaskKeepsNoneOfItsBuffers() throws Exception {
    String megabyte = "x".repeat(1 << 20);
    for (int file = 0; file < 12; file++) {
      write("long-" + file + ".gz", 12, i -> megabyte);
    }
    assertThat(run(192, OBEDIENT, "--reducers=0", "long-*").succeeded().err())
        .contains("12 read, 12 written");
  }

  @Test
  void aWholeFile() throws Exception {
    String megabyte = "x".repeat(1 << 20);
    write("one.gz", 16, i -> megabyte);
    try (OutputStream out = Files.newOutputStream(dir.resolve("bomb.gz"))) {
      for (int i = 0; i < 64; i++) {
        Files.copy(dir.resolve("one.gz"), out);
      }
    }
    write("plain", 100, i -> megabyte);
    assertLimit(run(256, "pack-files", "bomb.gz"), 1, "/bomb.gz");
    assertLimit(run(256, "pack-files", "plain"), 2, "/plain");
    run(512, "pack-files", "plain").succeeded();
  }

  @Test
  void aSideTable() throws Exception {
    write("large", 3_000_000, i -> "key-" + (1_000_000 + i) + "\tthe value of it\n");
    write("medium", 1_000_000, i -> "key-" + (1_000_000 + i) + "\tthe value of it\n");
    assertLimit(run(256, OBEDIENT, "--table", "large", "small"), 2, "/large", "Path");
    assertLimit(run(512, OBEDIENT, "--table", "large", "small"), 2, "/large");
    run(512, OBEDIENT, "--table", "medium", "small").succeeded();
  }

  @Test
  void reducers() throws Exception {
    assertLimit(run(512, "sort-lines", "--reducers", 5000, "small"), 2, "5,000 reducers");
  }

  @Test
  void files() throws Exception {
    assertLimit(
        run(256, "sort-lines", "-Dfs.endless.impl=dev.annoop.testjobs.EndlessFolder", "endless:/"),
        2,
        "files");
  }

  @Test
  void aReducerHasTheHeapToItself() throws Exception {
    String padding = "x".repeat(1000);
    for (int file = 0; file < 8; file++) {
      write("in-" + file, 15_000, i -> i + padding + "\n");
    }
    run(512, OBEDIENT, "-Dhold.mb=380", "in-*").succeeded();
  }

  @Test
  void aTaskThatFillsTheHeapItselfIsToldSo() throws Exception {
    TextFiles.write(dir.resolve("order"), "fill the heap\n");
    assertThat(run(128, OBEDIENT, "order").err())
        .contains("ran out of memory on " + dir.toRealPath() + "/order", "-Xmx")
        .doesNotContain("threw");
  }

  @Test
  void twoHundredThousandMembers() throws Exception {
    try (ZipOutputStream zip =
        new ZipOutputStream(
            new BufferedOutputStream(Files.newOutputStream(dir.resolve("logs.zip"))))) {
      for (int i = 0; i < 200_000; i++) {
        zip.putNextEntry(new ZipEntry("day-" + i / 200 + "/host-" + i % 200 + ".log"));
        zip.write((i + "\n").getBytes(UTF_8));
      }
    }
    assertThat(run(256, "sort-lines", "logs.zip").succeeded().err())
        .contains("200,000 read, 200,000 written");
  }

  @Test
  void theFilesOfOneCommit() throws Exception {
    for (int day = 0; day < 3200; day++) {
      TextFiles.write(dir.resolve("days/day=" + day + "/a.json"), "{\"id\":1}\n");
    }
    assertLimit(
        Project.run(
                Project.module("tools"),
                dir,
                Map.of("HADOOP_OPTS", "-Xmx48m"),
                "import",
                "days",
                "iceberg:./table")
            .await(),
        1,
        "The run writes more than");
  }
}
