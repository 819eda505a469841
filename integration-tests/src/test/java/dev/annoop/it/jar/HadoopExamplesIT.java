package dev.annoop.it.jar;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.testjobs.WiredGrepDriver;
import dev.annoop.testjobs.WiredSecondarySortDriver;
import dev.annoop.testjobs.WiredWordCountDriver;
import dev.annoop.testjobs.WiredWordMeanDriver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Hadoop's own examples give the same part files under Annoop as under their stock drivers. */
@Tag("ci")
class HadoopExamplesIT {
  @TempDir Path dir;

  static Stream<Arguments> jobs() {
    return Stream.of(
        Arguments.of("wordcount", new WiredWordCountDriver(), 3),
        Arguments.of("wordmean", new WiredWordMeanDriver(), 1),
        Arguments.of("secondarysort", new WiredSecondarySortDriver(), 3));
  }

  @BeforeEach
  void input() throws IOException {
    Random random = new Random(1);
    for (int file = 0; file < 3; file++) {
      TextFiles.write(
          dir.resolve("in/" + file),
          Stream.generate(() -> random.nextInt(50) + " " + (random.nextInt(2000) - 1000))
              .limit(500)
              .collect(joining("\n")));
    }
  }

  private List<String> stockParts(String name, String setting, String... more) throws Exception {
    Project.run(
            Project.dependency("hadoop-mapreduce-examples.*"),
            dir,
            Map.of("HADOOP_OPTS", "-Dhadoop.tmp.dir=" + dir),
            name,
            setting,
            "-Dmapreduce.jobtracker.staging.root.dir=" + dir,
            "-Dmapreduce.client.completion.pollinterval=50",
            "in",
            "stock",
            List.of(more))
        .await()
        .succeeded();
    return TextFiles.parts(dir.resolve("stock"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("jobs")
  void samePartFiles(String stockName, JobDriver wired, int reducers) throws Exception {
    String setting = "-Dmapreduce.job.reduces=" + reducers;
    assertThat(wired.run(new String[] {setting, dir + "/in", dir + "/wired"})).isZero();
    assertThat(TextFiles.parts(dir.resolve("wired")))
        .hasSize(reducers)
        .doesNotContain("")
        .isEqualTo(stockParts(stockName, setting));
  }

  /** Hadoop leaves the order among equal counts open. */
  @Test
  void grepAsAWorkflowGivesTheSameRows() throws Exception {
    String regex = "[-]?\\d\\d";
    new WiredGrepDriver().withRegex(regex).execute(dir + "/in", dir + "/wired");
    List<String> ours = TextFiles.parts(dir.resolve("wired")).get(0).lines().toList();
    List<String> stock =
        stockParts("grep", "-Dmapreduce.job.reduces=1", regex).get(0).lines().toList();
    assertThat(ours).hasSizeGreaterThan(100).containsExactlyInAnyOrderElementsOf(stock);
    assertThat(ours.stream().map(row -> -Long.parseLong(row.split("\t", 2)[0])).toList())
        .isSorted();
  }
}
