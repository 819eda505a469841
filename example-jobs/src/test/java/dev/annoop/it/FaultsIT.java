package dev.annoop.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.testing.Command;
import dev.annoop.testing.MiniCluster;
import dev.annoop.testing.Project;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each run's output equals the clean run's, or the job fails clearly and leaves no result. */
@Tag("faults")
class FaultsIT {
  private static final int FILES = 24;
  private static final AtomicInteger TESTS = new AtomicInteger();

  @TempDir static Path shared;
  private static MiniCluster cluster;
  private static Path jar;
  private static List<List<String>> clean;

  @TempDir Path notes;
  private String home;

  private static List<String> records(int file) {
    Random random = new Random(file * 7919L);
    return IntStream.range(0, 300)
        .mapToObj(
            i ->
                (random.nextInt(10) < 6 ? "hot" : "" + (char) ('a' + random.nextInt(26)))
                    + "\t"
                    + file
                    + "."
                    + i)
        .toList();
  }

  private static void writeInput(String home) throws IOException {
    for (int file = 0; file < FILES; file++) {
      cluster.write(home + "/in/" + file, String.join("\n", records(file)) + "\n");
    }
  }

  private static Command start(String home, String output, Object... options) throws IOException {
    return cluster.hadoopJar(
        shared,
        jar,
        "dev.annoop.testjobs.FaultyDriver",
        "--labels",
        "labels",
        Arrays.asList(options),
        home + "/in",
        home + "/" + output);
  }

  /** Each part's lines. Hadoop does not fix the order among equal keys, so that is taken out. */
  private static List<List<String>> result(String folder) throws IOException {
    List<String> parts = cluster.parts(folder);
    assertThat(
            String.join("", parts)
                .lines()
                .map(line -> line.substring(0, line.indexOf(',')))
                .toList())
        .isSorted();
    return parts.stream().map(part -> part.lines().sorted().toList()).toList();
  }

  @BeforeAll
  static void cleanRun() throws Exception {
    cluster = MiniCluster.shared();
    jar = Project.jarWithTestJobs(shared);
    Project.write(shared.resolve("labels"), "hot\twarm\n");
    writeInput("/faults/0");
    start("/faults/0", "out").await().succeeded();
    clean = result("/faults/0/out");
    assertThat(clean.stream().flatMap(List::stream).sorted())
        .isEqualTo(
            IntStream.range(0, FILES)
                .boxed()
                .flatMap(file -> records(file).stream())
                .map(record -> record.replace("\t", record.startsWith("hot") ? ",warm " : ",none "))
                .sorted()
                .toList());
    assertThat(clean)
        .hasSize(2)
        .allMatch(part -> part.stream().anyMatch(line -> line.startsWith("hot,")));
  }

  @BeforeEach
  void freshInput() throws IOException {
    home = "/faults/" + TESTS.incrementAndGet();
    writeInput(home);
  }

  private static org.apache.hadoop.fs.Path path(String path) {
    return new org.apache.hadoop.fs.Path(path);
  }

  private Command startWith(String fault, Object... options) throws IOException {
    return start(home, "out", "-Dfault=" + fault, "-Dnotes=" + notes, Arrays.asList(options));
  }

  private Command paused(Command client) throws Exception {
    return client.awaitUntil(() -> notes.toFile().list().length > 0);
  }

  private void resume() throws IOException {
    Files.writeString(notes.resolve("resume"), "");
  }

  /**
   * Which part a spread key's record is in depends on its task, and that on where HDFS put its
   * block.
   */
  private void assertClean(String output) throws IOException {
    List<List<String>> result = result(home + "/" + output);
    assertThat(result).hasSameSizeAs(clean);
    assertThat(result.stream().flatMap(List::stream).sorted())
        .isEqualTo(clean.stream().flatMap(List::stream).sorted().toList());
  }

  private static void awaitIdleCluster() throws InterruptedException {
    for (int waited = 0; waited < 1200 && cluster.runningApplications() > 0; waited++) {
      Thread.sleep(100);
    }
    assertThat(cluster.runningApplications()).isZero();
  }

  @Test
  void attemptsThatDiePartWayAreRetried() throws Exception {
    startWith("die").await().succeeded();
    assertThat(notes.toFile().list())
        .anyMatch(name -> name.endsWith("_m_000001_0"))
        .anyMatch(name -> name.endsWith("_r_000000_0"))
        .anyMatch(name -> name.endsWith("_r_000001_0"));
    assertClean("out");
  }

  @Test
  void aSpeculativeAttemptOvertakesOneThatNeverEnds() throws Exception {
    startWith(
            "straggle",
            "-Dmapreduce.map.speculative=true",
            "-Dmapreduce.reduce.speculative=true",
            "-Dmapreduce.task.progress-report.interval=200",
            "-Dmapreduce.job.reduce.slowstart.completedmaps=1")
        .await()
        .succeeded();
    assertThat(notes).isNotEmptyDirectory();
    assertClean("out");
  }

  @Test
  void aDataNodeStopsDuringTheJob() throws Exception {
    Command client = paused(startWith("pause-sampling"));
    MiniDFSCluster.DataNodeProperties stopped = cluster.dfs().stopDataNode(0);
    try {
      resume();
      client.await().succeeded();
      assertClean("out");
    } finally {
      cluster.dfs().restartDataNode(stopped, true);
      cluster.dfs().waitActive();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "truncated", "appended"})
  void anInputChangesBetweenListingAndReading(String change) throws Exception {
    Command client = paused(startWith("pause-sampling", "-Dmapreduce.map.maxattempts=1"));
    String file = home + "/in/7";
    switch (change) {
      case "deleted" -> cluster.fs().delete(path(file), false);
      case "truncated" -> cluster.fs().truncate(path(file), 100);
      default -> {
        try (OutputStream out = cluster.fs().append(path(file))) {
          out.write("late\tline\n".getBytes(UTF_8));
        }
      }
    }
    resume();
    Command.Result result = client.await();
    assertThat(result.exit()).as(result.err()).isEqualTo(1);
    assertThat(result.err()).containsPattern("Cannot read hdfs://.*" + file);
    assertThat(cluster.list(home)).containsExactly("in");
  }

  @Test
  void twoJobsAtOnce() throws Exception {
    Command other = start(home, "other");
    start(home, "out").await().succeeded();
    other.await().succeeded();
    assertClean("out");
    assertClean("other");
    assertThat(result(home + "/out")).isEqualTo(result(home + "/other"));
  }

  @Test
  void twoJobsOntoOneOutput() throws Exception {
    Command slow = paused(startWith("pause-sampling"));
    start(home, "out").await().succeeded();
    resume();
    Command.Result late = slow.await();
    assertThat(late.exit()).isEqualTo(1);
    assertThat(late.err()).contains("created by something else");
    assertClean("out");
    assertThat(cluster.list(home)).containsExactly("in", "out");
    assertThat(cluster.list(home + "/out")).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pause-sampling", "pause"})
  void theClientIsInterruptedWhileOverwriting(String fault) throws Exception {
    cluster.write(home + "/out/_SUCCESS", "");
    cluster.write(home + "/out/part-r-00000", "earlier");
    assertThat(paused(startWith(fault, "--overwrite")).interrupt().err()).contains("interrupted");
    awaitIdleCluster();
    assertThat(cluster.list(home)).containsExactly("in", "out");
    assertThat(cluster.parts(home + "/out")).containsExactly("earlier");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pause-sampling", "pause"})
  void theClientIsKilledOutrightWhileOverwriting(String fault) throws Exception {
    cluster.write(home + "/out/_SUCCESS", "");
    cluster.write(home + "/out/part-r-00000", "earlier");
    paused(startWith(fault, "--overwrite")).kill();
    resume();
    awaitIdleCluster();
    assertThat(cluster.parts(home + "/out")).containsExactly("earlier");
    assertThat(cluster.list(home))
        .filteredOn(name -> !name.startsWith("_annoop-"))
        .containsExactly("in", "out");

    start(home, "out", "--overwrite").await().succeeded();
    assertClean("out");
  }
}
