package dev.annoop.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limit on bad files holds across a cluster's tasks and attempts. */
@Tag("faults")
class SkippingIT {
  private static final int FILES = 5000;
  private static final Set<Integer> DAMAGED = Set.of(7, 2500, 4990);

  @TempDir Path dir;

  @Test
  void threeDamagedFilesInFiveThousand() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    IntStream.range(0, FILES).parallel().forEach(file -> write(cluster, file));
    Path jar = Project.jarWithTestJobs(dir);
    Project.write(dir.resolve("labels"), "hot\twarm\n");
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

  @Test
  void aFileWithALostBlockIsBad() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    cluster.write("/lost/in/good", "good\n");
    cluster.write("/lost/in/lost", "lost\n");
    cluster
        .dfs()
        .corruptBlockOnDataNodesByDeletingBlockFile(
            DFSTestUtil.getFirstBlock(
                cluster.fs(), new org.apache.hadoop.fs.Path("/lost/in/lost")));
    cluster
        .hadoopJar(
            dir,
            Project.JOB_JAR,
            "sort-lines",
            "-Dmapreduce.framework.name=local",
            "-Ddfs.client.retry.window.base=500",
            "--skip-bad-files=1",
            "/lost/in",
            "/lost/out")
        .await()
        .succeeded();
    assertThat(cluster.parts("/lost/out")).containsExactly("good\n");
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
