package dev.annoop.it.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that the real tools made read the same as those tools read them back. */
class CompressionToolsIT {
  @TempDir static Path shared;
  private static List<String> expected;

  @TempDir Path dir;

  @BeforeAll
  static void pack() throws Exception {
    new Command(
            shared,
            Map.of("LC_ALL", "C.UTF-8"),
            "bash",
            Path.of("src/test/pack-with-real-tools.sh").toAbsolutePath())
        .await()
        .succeeded();
    expected = Files.readAllLines(shared.resolve("expected")).stream().sorted().toList();
    assertThat(expected).hasSizeGreaterThan(100_000);
  }

  private Command.Result sort(Map<String, String> environment, Object input) throws Exception {
    return Project.run(
            Project.JOB_JAR,
            dir,
            environment,
            "sort-lines",
            "--reducers=2",
            "--threads=2",
            "--max-split-size=100k",
            "--compress=zstd",
            input,
            "out")
        .await();
  }

  @ParameterizedTest
  @CsvSource({"3.3.6,plain", "3.4.2,plain", "3.5.0,plain", "3.3.6,shaded", "3.5.0,shaded"})
  void everyFormat(String hadoop, String client) throws Exception {
    Project.assumeInMatrix(hadoop, client, 17);
    sort(Map.of("HADOOP_VERSION", hadoop, "HADOOP_CLIENT", client), shared.resolve("in"))
        .succeeded();
    String lines =
        new Command(dir, Map.of(), "zstd", "-dc", "out/part-r-00000.zst", "out/part-r-00001.zst")
            .await()
            .succeeded()
            .out();
    assertThat(lines.lines().toList()).isEqualTo(expected);
  }

  @Test
  void anEncryptedMemberIsRefusedByName() throws Exception {
    assertThat(sort(Map.of(), shared.resolve("secret.zip")).err())
        .contains("secret.zip", "secret.txt is encrypted");
  }

  @Test
  void aRunOnPlainTextLoadsNoCodecLibrary() throws Exception {
    TextFiles.write(dir.resolve("a"), "a\n");
    String loaded =
        Project.run(
                Project.JOB_JAR,
                dir,
                Map.of("HADOOP_OPTS", "-verbose:class"),
                "word-count",
                "a",
                "out")
            .await()
            .succeeded()
            .out();
    assertThat(loaded.lines())
        .anyMatch(line -> line.contains("LineRecords"))
        .noneMatch(line -> line.matches(".*(shaded\\.(compress|xz)|luben)\\..*"));
  }
}
