package dev.annoop.it.workflow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Oracles;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Joins, partitions and workflows from the packaged jar: in small heaps, on YARN, and interrupted.
 */
class PipelinesIT {
  @TempDir Path dir;

  private Command start(Path jar, String jvmOptions, Object... arguments) throws IOException {
    Path temp = Files.createDirectories(dir.resolve("temp"));
    return Project.run(
        jar,
        dir,
        Map.of("HADOOP_OPTS", jvmOptions + " -Djava.io.tmpdir=" + temp),
        Arrays.asList(arguments),
        "out");
  }

  private Command.Result runTestJob(String jvmOptions, String driver, Object... arguments)
      throws Exception {
    Path jar = Project.jarWithTestJobs(Project.FORMATS_JAR, Files.createTempDirectory(dir, "jar"));
    return start(jar, jvmOptions, "dev.annoop.testjobs." + driver, Arrays.asList(arguments))
        .await();
  }

  @Test
  void aHotKeyStreamsButCannotBeHeld() throws Exception {
    TextFiles.write(dir.resolve("few"), "3");
    TextFiles.write(dir.resolve("many"), "4000000");
    TextFiles.write(dir.resolve("some"), "1000000");
    assertThat(runTestJob("-Xmx256m", "HotDriver", "--held=some", "--streamed=few").err())
        .contains("for the key 'hot'", "Swap the sides", "-Xmx")
        .doesNotContain("OutOfMemory");
    runTestJob("-Xmx256m", "HotDriver", "--held=few", "--streamed=many").succeeded();
    assertThat(TextFiles.parts(dir.resolve("out"))).containsExactly("hot\t12000000\n");
  }

  @Test
  @Tag("faults")
  void tenThousandPartitionsOfParquet() throws Exception {
    TextFiles.write(dir.resolve("count"), "2000000");
    runTestJob("-Xmx512m", "BucketsDriver", "count").succeeded();
    try (DuckDb duck = new DuckDb()) {
      assertThat(
              duck.run(
                  """
                  SELECT count(*), count(DISTINCT number), count(DISTINCT filename), sum((number %% 10000 = bucket)::int)
                  FROM read_parquet('%s/out/*/*.parquet', filename = true)\
                  """
                      .formatted(dir)))
          .containsExactly("2000000\t2000000\t10000\t2000000");
    }
  }

  @Test
  void anInterruptedWorkflowLeavesNothing() throws Exception {
    TextFiles.write(dir.resolve("links.csv"), Oracles.links());
    Command.Result result =
        start(
                Project.FORMATS_JAR,
                "",
                "page-rank",
                "--tolerance=-1",
                "--max-rounds=9999",
                "links.csv")
            .awaitError("step 3 (spread) finished")
            .interrupt();
    assertThat(result.err()).containsPattern("page-rank, step \\d+ \\(spread\\) was interrupted");
    assertThat(dir.resolve("out")).doesNotExist();
    assertThat(dir.resolve("temp")).isEmptyDirectory();
  }

  @Test
  void theJarListsWorkflowsAndNoSteps() throws Exception {
    String list = Project.run(Project.FORMATS_JAR, dir, Map.of()).await().succeeded().out();
    assertThat(list).contains("page-rank", "tf-idf", "spend").doesNotContain("spread", "scores");
  }

  private static List<String> scratch(MiniCluster cluster) throws IOException {
    String staging = "/staging/" + System.getProperty("user.name") + "/.staging";
    return cluster.fs().exists(new org.apache.hadoop.fs.Path(staging))
        ? cluster.list(staging).stream().filter(name -> name.startsWith("annoop")).toList()
        : List.of();
  }

  @Test
  @Tag("ci")
  void tfIdfOnYarn() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    List<String> before = scratch(cluster);
    Oracles.writeDocuments(dir.resolve("in"));
    cluster
        .hadoopJar(dir, Project.FORMATS_JAR, "tf-idf", "file:" + dir + "/in", "/tf-idf")
        .await()
        .succeeded();
    Oracles.checkTfIdf(dir.resolve("in"), cluster.parts("/tf-idf"));
    assertThat(scratch(cluster)).isEqualTo(before);
  }

  @Test
  @Tag("faults")
  void pageRankOnYarnSucceedsFailsAndIsInterruptedCleanly() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    List<String> before = scratch(cluster);
    cluster.write("/rank/links.csv", Oracles.links());
    List<Object> rank = List.of(Project.FORMATS_JAR, "page-rank", "/rank/links.csv");
    assertThat(
            cluster
                .hadoopJar(dir, rank, "/rank/stopped")
                .awaitError("step 2 (spread) is job_")
                .interrupt()
                .err())
        .contains("step 2 (spread) was interrupted");
    cluster.awaitIdle();

    Command failing = cluster.hadoopJar(dir, rank, "-Dmapreduce.map.maxattempts=1", "/rank/failed");
    failing.awaitError("step 2 (spread) is job_");
    for (String run : scratch(cluster)) {
      String staging = "/staging/" + System.getProperty("user.name") + "/.staging/";
      cluster.fs().delete(new org.apache.hadoop.fs.Path(staging + run + "/step-1"), true);
    }
    assertThat(failing.await().err()).contains("step 2 (spread) failed");

    cluster
        .hadoopJar(dir, rank, "--tolerance=0.2", "--reducers=2", "/rank/out")
        .await()
        .succeeded();
    assertThat(Oracles.checkPageRank(0.2, cluster.parts("/rank/out"))).isGreaterThan(1);
    assertThat(cluster.list("/rank")).containsExactly("links.csv", "out");
    assertThat(scratch(cluster)).isEqualTo(before);
  }

  @Test
  @Tag("faults")
  void aJoinOnYarn() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    String samples = "file:" + Project.ROOT.resolve("docs/samples");
    cluster
        .hadoopJar(
            dir,
            Project.FORMATS_JAR,
            "spend",
            "--users",
            samples + "/users.csv",
            "--orders",
            samples + "/orders.json",
            "/spend")
        .await()
        .succeeded();
    assertThat(cluster.parts("/spend"))
        .containsExactly("first-shop\t1349\nsecond-shop\t400\nthird-shop\t0\n");
  }

  @Test
  @Tag("faults")
  void killedAttemptsDoubleNoRowInAnyOutput() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    cluster.write("/dying/count", "100000");
    cluster
        .hadoopJar(
            dir,
            Project.jarWithTestJobs(dir),
            "dev.annoop.testjobs.DyingDriver",
            "/dying/count",
            "/dying/out")
        .await()
        .succeeded();
    assertThat(
            cluster.parts("/dying/out/_seen").stream()
                .flatMap(String::lines)
                .map(Long::valueOf)
                .sorted()
                .toList())
        .isEqualTo(LongStream.range(-100_000, 100_000).boxed().toList());
    for (int bucket = 0; bucket < 20; bucket++) {
      assertThat(cluster.parts("/dying/out/bucket=" + bucket))
          .containsExactly(
              LongStream.iterate(bucket, number -> number < 100_000, number -> number + 20)
                  .mapToObj(number -> number + ",\"\"\n")
                  .collect(joining("", "number,padding\n", "")));
    }
  }
}
