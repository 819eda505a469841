package dev.annoop.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.ClusterProcess;
import dev.annoop.harness.ClusterProcess.Kind;
import dev.annoop.harness.Command;
import dev.annoop.harness.Project;
import dev.annoop.harness.S3Server;
import dev.annoop.harness.TextFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same four jobs on each kind of cluster that production has. */
@Tag("clusters")
class ClustersIT {
  private static final String LATEST = "3.5.0";

  @TempDir Path dir;

  private Workday workday(ClusterProcess cluster, String data, List<String> options) {
    return new Workday(
        dir, data, (jar, arguments) -> cluster.hadoopJar(dir, jar, arguments), options);
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.3.6", "3.4.2"})
  void olderYarn(String hadoop) throws Exception {
    try (ClusterProcess cluster = new ClusterProcess(dir, hadoop, Kind.PLAIN, List.of())) {
      workday(cluster, cluster.data, List.of()).run(Workday.Task.values());
    }
  }

  @Test
  void kerberos() throws Exception {
    // The one version that the test bed's native library fits.
    try (ClusterProcess cluster = new ClusterProcess(dir, "3.3.6", Kind.KERBEROS, List.of())) {
      Command.Result stranger =
          cluster.hadoopJarWithoutLogin(dir, Project.JOB_JAR, "sort-lines", "/in", "/out").await();
      assertThat(stranger.exit()).isEqualTo(2);
      assertThat(stranger.err()).contains("KERBEROS");
      workday(cluster, cluster.data, List.of()).run(Workday.Task.values());
    }
  }

  @ParameterizedTest
  @EnumSource
  void oneOfThreeNodesStops(Workday.Task task) throws Exception {
    try (ClusterProcess cluster = new ClusterProcess(dir, LATEST, Kind.LOSING_A_NODE, List.of())) {
      workday(cluster, cluster.data, List.of()).run(task);
      assertThat(cluster.hasLostANode()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "magic"})
  void s3OnYarn(String committer) throws Exception {
    try (S3Server s3 = new S3Server(dir, LATEST);
        ClusterProcess cluster = reaching(s3)) {
      workday(cluster, "s3a://bucket", options(s3, committer)).run(Workday.Task.values());
      assertThat(s3.pendingUploads()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"3.3.6,file", "3.3.6,magic", "3.4.2,magic", "3.5.0,file", "3.5.0,magic"})
  void s3UnderTheLocalRunner(String hadoop, String committer) throws Exception {
    try (S3Server s3 = new S3Server(dir, hadoop)) {
      // Hadoop's shell insists on one.
      Path site =
          TextFiles.write(dir.resolve("site/core-site.xml"), "<configuration/>").getParent();
      Map<String, String> environment =
          Map.of(
              "HADOOP_VERSION",
              hadoop,
              "HADOOP_CLASSPATH",
              site + File.pathSeparator + s3.classPath());
      new Workday(
              dir,
              "s3a://bucket",
              (jar, arguments) -> Project.run(jar, dir, environment, arguments),
              options(s3, committer))
          .run(Workday.Task.values());
      assertThat(s3.pendingUploads()).isEmpty();
    }
  }

  @Test
  void aKilledApplicationLeavesNoUploadPending() throws Exception {
    try (S3Server s3 = new S3Server(dir, LATEST);
        ClusterProcess cluster = reaching(s3)) {
      s3.write("/in/a", "written\n");
      s3.write("/in/b", "wait\n");
      Command job =
          cluster.hadoopJar(
              dir,
              Project.jarWithTestJobs(dir),
              "dev.annoop.testjobs.ObedientDriver",
              options(s3, "magic"),
              "--reducers=0",
              "s3a://bucket/in",
              "s3a://bucket/out");
      job.awaitUntil(() -> !s3.pendingUploads().isEmpty());
      String id = job.errorSoFar().replaceFirst("(?s).*?job(_\\d+_\\d+).*", "application$1");
      cluster
          .hadoopJar(
              dir,
              Project.module("annotations"),
              "org.apache.hadoop.yarn.client.cli.ApplicationCLI",
              "application",
              "-kill",
              id)
          .await()
          .succeeded();
      assertThat(job.await().err()).contains("was killed");
      assertThat(s3.pendingUploads()).isEmpty();
      assertThat(s3.keys()).containsExactly("in/a", "in/b");
    }
  }

  private ClusterProcess reaching(S3Server s3) throws Exception {
    return new ClusterProcess(
        dir, LATEST, Kind.PLAIN, List.of(s3.classPath().split(File.pathSeparator)));
  }

  private static List<String> options(S3Server s3, String committer) {
    return Stream.concat(s3.options().stream(), Stream.of("-Dfs.s3a.committer.name=" + committer))
        .toList();
  }
}
