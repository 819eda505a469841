package dev.annoop.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("ci")
class YarnIT {
  @TempDir Path dir;
  private MiniCluster cluster;

  @BeforeEach
  void start() throws IOException {
    cluster = MiniCluster.shared();
  }

  @Test
  void sortNumbers() throws Exception {
    List<Long> numbers = new Random(1).longs(60_000, -1_000_000, 1_000_000).boxed().toList();
    for (int file = 0; file < 3; file++) {
      cluster.write(
          "/numbers/in/" + file,
          numbers.subList(file * 20_000, (file + 1) * 20_000).stream()
              .map(n -> n + "\n")
              .collect(joining()));
    }
    int applications = cluster.applications();
    cluster
        .hadoopJar(
            dir,
            Project.JOB_JAR,
            "sort-numbers",
            "-Dmapreduce.job.encrypted-intermediate-data=true",
            "-Dmapreduce.map.output.compress=true",
            "-Dmapreduce.task.io.sort.factor=2",
            "--reducers",
            3,
            "--max-split-size",
            "256k",
            "/numbers/in",
            "/numbers/out")
        .await()
        .succeeded();
    List<String> parts = cluster.parts("/numbers/out");
    assertThat(String.join("", parts))
        .isEqualTo(numbers.stream().sorted().map(n -> n + "\n").collect(joining()));
    assertThat(parts).hasSize(3).allMatch(part -> part.lines().count() < 21_000);
    assertThat(cluster.list("/numbers")).containsExactly("in", "out");
    assertThat(cluster.applications()).as("the client samples").isEqualTo(applications + 1);
  }

  @Test
  void sideFilesParametersAndAControlCharacterDelimiter() throws Exception {
    cluster.write("/side/in", "b\na\n");
    cluster.write("/side/plain", "2");
    cluster.write("/side/a b,c#d", "3");
    cluster.write("/side/o u,t/_SUCCESS", "");
    TextFiles.write(dir.resolve("a b,c.txt"), "\uFEFF1\r\n");
    TextFiles.write(dir.resolve("shipped"), "5");
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(dir.resolve("model.ZIP")))) {
      zip.putNextEntry(new ZipEntry("inside"));
      zip.write('4');
    }
    cluster
        .hadoopJar(
            dir,
            Project.jarWithTestJobs(dir),
            "dev.annoop.testjobs.SideFilesDriver",
            "--from-client",
            "a b,c.txt",
            "--from-hdfs",
            "hdfs:///side/plain",
            "--odd-name",
            "hdfs:///side/a b,c#d",
            "--archive",
            "model.ZIP",
            "--text",
            "${user.name}\u001f\t",
            "--overwrite",
            "/side/in",
            "/side/o u,t",
            "-files",
            "shipped")
        .await()
        .succeeded();
    assertThat(cluster.parts("/side/o u,t"))
        .containsExactly(
            "a\u0001[1]2345${user.name}\u001f\t\n", "b\u0001[1]2345${user.name}\u001f\t\n");
    assertThat(cluster.list("/side")).noneMatch(name -> name.startsWith("_"));
  }

  @Test
  void aFailureGivesTheTasksExceptionAndFile() throws Exception {
    cluster.write("/failure/in/bad", "1\nnope\n");
    Command.Result result =
        cluster
            .hadoopJar(
                dir,
                Project.JOB_JAR,
                "sort-numbers",
                "-Dmapreduce.map.maxattempts=1",
                "/failure/in",
                "/failure/out")
            .await();
    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.err())
        .contains(
            "/failure/in/bad, line 2",
            "NumberFormatException: For input string: \"nope\"",
            "SortNumbersMapper.java:");
    assertThat(result.err().lines()).hasSizeLessThan(10);
    assertThat(cluster.list("/failure")).containsExactly("in");
  }

  @Test
  void javaGetsTheTasksExceptionAndFile() throws Exception {
    cluster.write("/java/in/bad", "1\nnope\n");
    // Clients that other tests have killed leave theirs.
    String staging = "/staging/" + System.getProperty("user.name") + "/.staging";
    List<String> before =
        cluster.fs().exists(new org.apache.hadoop.fs.Path(staging))
            ? cluster.list(staging)
            : List.of();
    Path jar = Project.jarWithTestJobs(dir);
    try (java.nio.file.FileSystem zip = FileSystems.newFileSystem(jar)) {
      Files.delete(zip.getPath("META-INF/MANIFEST.MF"));
    }
    Command.Result result =
        cluster
            .hadoopJar(dir, jar, "dev.annoop.testjobs.Caller", "/java/in", "/java/out")
            .await()
            .succeeded();

    assertThat(result.out().strip())
        .isEqualTo(
            "false java.lang.NumberFormatException " + cluster.fs().getUri() + "/java/in/bad");
    assertThat(result.err()).doesNotContain("sort-numbers");
    assertThat(cluster.list(staging))
        .noneMatch(name -> name.startsWith("annoop") && !before.contains(name));
  }

  /** One job for all that the client cannot do or be there for, since each takes a while. */
  @Test
  void aDetachedJobPublishesToAStoreAndReadsACodecThatOnlyItHas() throws Exception {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out =
        ReflectionUtils.newInstance(Lz4Codec.class, new Configuration())
            .createOutputStream(compressed)) {
      out.write("b\t1\na\t2\n".getBytes(UTF_8));
    }
    cluster.write("/detached/in.lz4", compressed.toByteArray());
    TextFiles.write(dir.resolve("labels"), "a\tfirst\n");

    Command.Result result =
        cluster
            .hadoopJar(
                dir,
                Project.jarWithTestJobs(dir),
                "dev.annoop.testjobs.FaultyDriver",
                "--detach",
                "-libjars",
                Project.dependency("lz4-java.*"),
                "-Dfs.guarded.impl=dev.annoop.testjobs.GuardedStore",
                "--labels",
                "guarded:" + dir + "/labels",
                "/detached/in.lz4",
                "guarded:" + dir + "/out")
            .await()
            .succeeded();

    assertThat(result.out()).matches("job_\\d+_\\d+\\R");
    assertThat(dir.resolve("out/_SUCCESS")).doesNotExist();
    cluster.awaitIdle();
    assertThat(TextFiles.parts(dir.resolve("out"))).containsExactly("a,first 2\n", "b,none 1\n");
    assertThat(dir.resolve("out").toFile().list()).contains("_SUCCESS").hasSize(3);
  }

  @Test
  void splitsArePlannedForWhatTheQueueCanGet() throws Exception {
    for (int i = 0; i < 8; i++) {
      try (RandomAccessFile sparse =
          new RandomAccessFile(TextFiles.write(dir.resolve("in/" + i), "").toFile(), "rw")) {
        sparse.setLength(25 << 20);
      }
    }
    cluster.awaitIdle();
    List<Object> plan =
        List.of(
            Project.JOB_JAR,
            "grep",
            "--pattern",
            "x",
            "--dry-run",
            "file:" + dir + "/in",
            "/planned");

    assertThat(cluster.hadoopJar(dir, plan).await().succeeded().out()).contains("in 4 splits");
    assertThat(
            cluster
                .hadoopJar(dir, plan, "-Dmapreduce.job.queuename=" + MiniCluster.SMALL_QUEUE)
                .await()
                .succeeded()
                .out())
        .contains("in 1 split");
  }

  @Test
  void hdfsAndTheLocalDiskAtOnceUnderTheLocalRunner() throws Exception {
    cluster.write("/mixed/in/s/a", "3\n1\n");
    cluster.write("/mixed/in/b", "4\n");
    TextFiles.write(dir.resolve("12:30"), "2\n");
    cluster
        .hadoopJar(
            dir,
            Project.JOB_JAR,
            "sort-numbers",
            "-jt",
            "local",
            "/mixed/in/**/a,/mixed/in/b,file:" + dir + "/12:30",
            "/mixed/out")
        .await()
        .succeeded();
    assertThat(cluster.parts("/mixed/out")).containsExactly("1\n2\n3\n4\n");
  }
}
