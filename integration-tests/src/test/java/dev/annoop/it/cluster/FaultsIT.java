package dev.annoop.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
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

  /** Each part's lines, whose order among equal keys must not depend on a fault either. */
  private static List<List<String>> result(String folder) throws IOException {
    List<String> parts = cluster.parts(folder);
    assertThat(
            String.join("", parts)
                .lines()
                .map(line -> line.substring(0, line.indexOf(',')))
                .toList())
        .isSorted();
    return parts.stream().map(part -> part.lines().toList()).toList();
  }

  @BeforeAll
  static void cleanRun() throws Exception {
    cluster = MiniCluster.shared();
    jar = Project.jarWithTestJobs(shared);
    TextFiles.write(shared.resolve("labels"), "hot\twarm\n");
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
    return start(
        home,
        "out",
        "-Dfault=" + fault,
        "-Dannoop.sampling.client.seconds=0",
        "-Dnotes=" + notes,
        Arrays.asList(options));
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

  private void earlierOutput() throws IOException {
    cluster.write(home + "/out/_SUCCESS", "");
    cluster.write(home + "/out/part-r-00000", "earlier");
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
    assertThat(late.err()).contains("Another run has published");
    assertClean("out");
    assertThat(cluster.list(home)).containsExactly("in", "out");
    assertThat(
            cluster.parts(
                late.err().strip().replaceFirst("(?s).*The new result is in (\\S+)\\.", "$1")))
        .hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pause-sampling", "pause"})
  void theClientIsInterruptedWhileOverwriting(String fault) throws Exception {
    earlierOutput();
    assertThat(paused(startWith(fault, "--overwrite")).interrupt().err()).contains("interrupted");
    cluster.awaitIdle();
    assertThat(cluster.list(home)).containsExactly("in", "out");
    assertThat(cluster.list(home + "/out")).hasSize(2);
    assertThat(cluster.parts(home + "/out")).containsExactly("earlier");
  }

  @Test
  void aClientKilledBeforeSubmittingLeavesWorkThatTheNextRunRemoves() throws Exception {
    earlierOutput();
    paused(startWith("pause-sampling", "--overwrite")).kill();
    resume();
    cluster.awaitIdle();
    assertThat(cluster.parts(home + "/out")).containsExactly("earlier");

    start(home, "out", "--overwrite").await().succeeded();
    assertPublished();
  }

  private void assertPublished() throws IOException {
    assertClean("out");
    assertThat(cluster.list(home + "/out"))
        .containsExactly("_SUCCESS", "part-r-00000", "part-r-00001");
  }

  @Test
  void aJobWhoseClientIsKilledOutrightStillPublishes() throws Exception {
    earlierOutput();
    paused(startWith("pause", "--overwrite")).kill();
    resume();
    cluster.awaitIdle();
    assertPublished();
  }

  @Test
  void aHangUpLeavesTheJobRunning() throws Exception {
    Command client = paused(startWith("pause")).hangUp();
    resume();
    client.await().succeeded();
    assertPublished();
  }

  private Command masterDiesAt(String step, Object... options) throws IOException {
    earlierOutput();
    return start(
        home,
        "out",
        "--overwrite",
        "-Dfs.hdfs.impl=dev.annoop.testjobs.DyingHdfs",
        "-Ddie.at=" + step,
        Arrays.asList(options));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rename .*/task_.*",
        "rename .*/out/part-r-00000",
        "rename .*/result/part-r-00001"
      })
  void aMasterThatDiesWhileItCommitsLeavesBothOutputsWhole(String step) throws Exception {
    Command.Result result = masterDiesAt(step).await();

    assertThat(result.exit()).as(result.err()).isEqualTo(1);
    assertThat(cluster.parts(home + "/out")).containsExactly("earlier");
    assertThat(cluster.list(home + "/out")).contains("_SUCCESS");
    String kept =
        result.err().strip().replaceFirst("(?s).*The new result is in (\\S+/result).*", "$1");
    List<String> rows = new ArrayList<>();
    for (RemoteIterator<LocatedFileStatus> files = cluster.fs().listFiles(path(kept), true);
        files.hasNext(); ) {
      try (InputStream in = cluster.fs().open(files.next().getPath())) {
        rows.addAll(new String(in.readAllBytes(), UTF_8).lines().toList());
      }
    }
    assertThat(rows.stream().sorted())
        .isEqualTo(clean.stream().flatMap(List::stream).sorted().toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"rename .*/result/_SUCCESS", "delete .*/finished", "delete .*/earlier"})
  void aMasterThatDiesAfterTheSwapLeavesTheNewOutput(String step) throws Exception {
    assertThat(masterDiesAt(step).await().err()).contains("A new, complete output is in");
    assertClean("out");
  }

  @Test
  void aDetachedMasterThatDiesWhileItCommitsIsMendedByTheNextRun() throws Exception {
    masterDiesAt("rename .*/result/_SUCCESS", "--detach", "-Dmapreduce.am.max-attempts=1")
        .await()
        .succeeded();
    cluster.awaitIdle();

    assertThat(cluster.list(home + "/out")).doesNotContain("_SUCCESS");
    start(home, "out", "--overwrite").await().succeeded();
    assertClean("out");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMasterThatDiesAmongItsTasksIsReplaced(boolean recovery) throws Exception {
    earlierOutput();
    Command client =
        paused(
            startWith(
                "pause", "--overwrite", "-Dyarn.app.mapreduce.am.job.recovery.enable=" + recovery));
    // The mini-cluster's containers are this JVM's own children.
    ProcessHandle.current()
        .descendants()
        .filter(
            process ->
                process.info().command().orElse("").endsWith("/java")
                    && process.info().commandLine().orElse("").contains("MRAppMaster"))
        .forEach(ProcessHandle::destroyForcibly);
    resume();
    client.await().succeeded();
    assertPublished();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void theShareOfTasksThatTheUserLetsFailIsLeftOut(int reducers) throws Exception {
    cluster.write(home + "/share/a", "kept\n");
    cluster.write(home + "/share/b", "lost\nexit\n");
    cluster
        .hadoopJar(
            shared,
            jar,
            "dev.annoop.testjobs.ObedientDriver",
            "-Dmapreduce.map.maxattempts=1",
            "-Dmapreduce.map.failures.maxpercent=50",
            "--reducers=" + reducers,
            home + "/share",
            home + "/out")
        .await()
        .succeeded();
    assertThat(cluster.parts(home + "/out")).containsExactly("kept\n");
  }

  @Test
  void tooManyCountersLeaveTheResult() throws Exception {
    cluster.write(home + "/count/a", "count a\n");
    cluster.write(home + "/count/b", "count b\n");
    Command.Result result =
        cluster
            .hadoopJar(
                shared, jar, "dev.annoop.testjobs.ObedientDriver", home + "/count", home + "/out")
            .await();
    assertThat(cluster.parts(home + "/out")).as(result.err()).containsExactly("count a\ncount b\n");
    assertThat(result.succeeded().err()).contains("mapreduce.job.counters.max");
  }
}
