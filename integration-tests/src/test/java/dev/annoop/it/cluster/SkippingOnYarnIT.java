package dev.annoop.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The limit on bad files holds across a cluster's tasks and attempts. */
@Tag("faults")
class SkippingOnYarnIT {
  private static final int FILES = 5000;
  private static final Set<Integer> DAMAGED = Set.of(7, 2500, 4990);

  @TempDir Path dir;

  @Tag("ci")
  @Test
  void threeDamagedFilesInFiveThousand() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    IntStream.range(0, FILES).parallel().forEach(file -> write(cluster, file));
    Path jar = Project.jarWithTestJobs(dir);
    TextFiles.write(dir.resolve("labels"), "hot\twarm\n");
    Path notes = Files.createDirectory(dir.resolve("notes"));
    List<Object> job =
        List.of(
            jar,
            "dev.annoop.testjobs.FaultyDriver",
            "--labels=labels",
            "--max-split-size=40k",
            "/skipping/in");

    // Each task's first attempt dies at its 500th record.
    Command.Result passed =
        cluster
            .hadoopJar(
                dir, job, "-Dfault=die", "-Dnotes=" + notes, "--skip-bad-files=3", "/skipping/out")
            .await()
            .succeeded();
    assertThat(notes.toFile().list()).anyMatch(name -> name.endsWith("_m_000001_0"));
    assertThat(passed.err()).contains("3 files");
    assertThat(String.join("", cluster.parts("/skipping/out")).lines())
        .isEqualTo(
            IntStream.range(0, FILES)
                .filter(file -> !DAMAGED.contains(file))
                .mapToObj(file -> "%04d,none x".formatted(file))
                .toList());
    assertThat(
            String.join("", cluster.parts("/skipping/out/_skipped"))
                .lines()
                .map(item -> Integer.valueOf(item.replaceFirst(".*/(\\d+)\\.gz.*", "$1"))))
        .containsExactlyInAnyOrderElementsOf(DAMAGED);

    Command.Result failed =
        cluster.hadoopJar(dir, job, "--skip-bad-files=2", "/skipping/none").await();
    assertThat(failed.exit()).isEqualTo(1);
    assertThat(failed.err()).contains("--skip-bad-files 2");
    assertThat(cluster.list("/skipping")).containsExactly("in", "out");
  }

  @Tag("ci")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileIsBadOnceTheNameNodeKnowsThatABlockIsLost(boolean corrupt) throws Exception {
    try (MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(new Configuration(), dir.resolve("hdfs").toFile()).build()) {
      DFSTestUtil.writeFile(hdfs.getFileSystem(), new org.apache.hadoop.fs.Path("/lost"), "lost\n");
      DFSClient client = hdfs.getFileSystem().getClient();
      LocatedBlock block = client.getLocatedBlocks("/lost", 0).get(0);
      List<Object> job =
          List.of(
              "sort-lines",
              "-Ddfs.client.retry.window.base=100",
              "--skip-bad-files=1",
              TextFiles.write(dir.resolve("good"), "good\n"),
              hdfs.getURI() + "/lost",
              "out");
      hdfs.stopDataNode(0);

      Command.Result outage = Project.run(Project.JOB_JAR, dir, Map.of(), job).await();
      assertThat(outage.exit()).isEqualTo(1);
      assertThat(outage.err()).contains("/lost", "BlockMissingException");

      if (corrupt) {
        client.reportBadBlocks(new LocatedBlock[] {block});
      } else {
        hdfs.setDataNodeDead(block.getLocations()[0]);
      }
      Project.run(Project.JOB_JAR, dir, Map.of(), job).await().succeeded();
      assertThat(TextFiles.parts(dir.resolve("out"))).containsExactly("good\n");
    }
  }

  private static void write(MiniCluster cluster, int file) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        out.write("%04d\tx\n".formatted(file).getBytes(UTF_8));
      }
      cluster.write(
          "/skipping/in/%04d.gz".formatted(file),
          Arrays.copyOf(bytes.toByteArray(), bytes.size() - (DAMAGED.contains(file) ? 3 : 0)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
