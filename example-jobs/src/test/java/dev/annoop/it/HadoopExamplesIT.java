package dev.annoop.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Project;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.testjobs.WiredSecondarySortDriver;
import dev.annoop.testjobs.WiredWordCountDriver;
import dev.annoop.testjobs.WiredWordMeanDriver;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Hadoop's own examples give the same part files under Annoop as under their stock drivers. */
class HadoopExamplesIT {
  @TempDir Path dir;

  static Stream<Arguments> jobs() {
    return Stream.of(
        Arguments.of("wordcount", new WiredWordCountDriver(), 3),
        Arguments.of("wordmean", new WiredWordMeanDriver(), 1),
        Arguments.of("secondarysort", new WiredSecondarySortDriver(), 3));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("jobs")
  void samePartFiles(String stockName, JobDriver wired, int reducers) throws Exception {
    Random random = new Random(1);
    for (int file = 0; file < 3; file++) {
      Project.write(
          dir.resolve("in/" + file),
          Stream.generate(() -> random.nextInt(50) + " " + (random.nextInt(2000) - 1000))
              .limit(500)
              .collect(joining("\n")));
    }
    String setting = "-Dmapreduce.job.reduces=" + reducers;
    Project.run(
            Project.dependency("hadoop-mapreduce-examples.*"),
            dir,
            Map.of("HADOOP_OPTS", "-Dhadoop.tmp.dir=" + dir),
            stockName,
            setting,
            "-Dmapreduce.jobtracker.staging.root.dir=" + dir,
            "-Dmapreduce.client.completion.pollinterval=50",
            "in",
            "stock")
        .await()
        .succeeded();
    assertThat(wired.run(new String[] {setting, dir + "/in", dir + "/wired"})).isZero();
    assertThat(Project.parts(dir.resolve("wired")))
        .hasSize(reducers)
        .doesNotContain("")
        .isEqualTo(Project.parts(dir.resolve("stock")));
  }
}
