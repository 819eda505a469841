package dev.annoop.it.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.ClusterProcess;
import dev.annoop.harness.Command;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.S3Server;
import dev.annoop.harness.Spark;
import dev.annoop.harness.TextFiles;
import dev.annoop.it.cluster.Workday;
import dev.annoop.testjobs.DyingHdfs;
import dev.annoop.testjobs.DyingS3;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory;
import org.apache.hadoop.yarn.client.cli.ApplicationCLI;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A table keeps each row once, as DuckDB and Spark read it, though clients and application masters
 * are killed.
 */
@Tag("clusters")
class TableOnClustersIT {
  @TempDir Path dir;
  private final List<String> landed = new ArrayList<>();

  /** The rows that each copy of the table must have. */
  private final Map<Path, List<String>> copies = new LinkedHashMap<>();

  private Workday.Launcher launcher;
  private List<String> settings;
  private List<String> dying;
  private String root;

  @BeforeEach
  void makeJars() throws IOException {
    Project.jarWithTestJobs(Project.FORMATS_JAR, dir);
    Project.jarWithTestJobs(Project.module("tools"), Files.createDirectory(dir.resolve("tools")));
  }

  @Test
  void onHdfs() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    launcher = (jar, arguments) -> cluster.hadoopJar(dir, jar, arguments);
    settings = List.of();
    dying =
        List.of("-Dfs.hdfs.impl=" + DyingHdfs.class.getName(), "-Dfs.hdfs.impl.disable.cache=true");
    root = "/kept";
    land(1);
    try (OutputStream open =
        cluster.fs().create(new org.apache.hadoop.fs.Path("/kept/landing/open"))) {
      assertThat(ingest().await().succeeded().err()).contains("still open");
      open.write("no line of a log\n".getBytes(UTF_8));
    }
    live();
  }

  @Test
  void onS3() throws Exception {
    try (S3Server s3 = new S3Server(dir, "3.5.0");
        ClusterProcess cluster =
            new ClusterProcess(
                dir,
                "3.5.0",
                ClusterProcess.Kind.PLAIN,
                List.of(s3.classPath().split(File.pathSeparator)))) {
      launcher = (jar, arguments) -> cluster.hadoopJar(dir, jar, arguments);
      settings = s3.options();
      dying =
          List.of(
              "-Dfs.s3a.impl=" + DyingS3.class.getName(),
              "-Dfs.s3a.impl.disable.cache=true",
              "-Dmapreduce.outputcommitter.factory.scheme.s3a="
                  + FileOutputCommitterFactory.class.getName());
      root = "s3a://bucket/kept";
      land(1);
      ingest().await().succeeded();
      live();
    }
  }

  private void live() throws Exception {
    // The job publishes without its client.
    land(1);
    ingest().awaitError(" is job_").kill();
    awaitMasters();
    assertThat(ingest().await().succeeded().err()).contains("nothing new");
    assertThat(check()).isEqualTo(2);

    // A rename on S3 gives the file a new time.
    hadoop(FsShell.class, settings, "-mv", root + "/landing/1", root + "/landing/renamed");
    assertThat(ingest("-jt", "local").await().succeeded().err()).contains("nothing new");

    // The master dies among the rows, and no client is left.
    land(1, 2);
    ingest("--detach", diesAt("rename .*_annoop-[^/]*/result/day=2027-01-02.*"))
        .await()
        .succeeded();
    awaitMasters();
    hadoop(FsShell.class, settings, "-ls", root + "/table/_annoop-*/commit");
    assertThat(ingest().await().succeeded().err()).contains("nothing new");
    assertThat(check()).isEqualTo(4);

    // The master dies with the merged file in and its origins not yet out, and the client ends the
    // swap.
    assertThat(compact(diesAt("rename .*/kept/table/day=2027-01-01/part-.*")).await().err())
        .contains("nonetheless");
    assertThat(check()).isEqualTo(2);

    // A client that runs the job itself dies in the same swap.
    land(2);
    ingest("-jt", "local").await().succeeded();
    assertThat(
            compact("-jt", "local", diesAt("rename .*/kept/table/day=2027-01-02/part-.*"))
                .await()
                .exit())
        .isEqualTo(1);
    land(1);
    ingest("-jt", "local").await().succeeded();
    assertThat(check()).isEqualTo(3);

    String select = "SELECT concat('%1$s\t', day, '\t', path) FROM parquet.`%1$s`";
    assertThat(new Spark(dir).run(copies.keySet().stream().map(select::formatted).toList()))
        .containsExactlyInAnyOrderElementsOf(
            copies.entrySet().stream()
                .flatMap(
                    copy ->
                        copy.getValue().stream().map(row -> "[" + copy.getKey() + "\t" + row + "]"))
                .toList());
  }

  private void land(int... days) throws Exception {
    StringBuilder log = new StringBuilder();
    for (int day : days) {
      log.append("2027-01-0%dT08:00:00Z 200 /%d\n".formatted(day, landed.size()));
      landed.add("2027-01-0" + day + "\t/" + landed.size());
    }
    Path folder =
        TextFiles.write(
                dir.resolve("log-" + landed.size() + "/kept/landing/" + landed.size()),
                log.toString())
            .getParent()
            .getParent();
    hadoop(FsShell.class, settings, "-put", "-d", folder, root.replace("kept", ""));
  }

  private String hadoop(Class<?> tool, Object... arguments) throws Exception {
    return launcher
        .start(Project.module("annotations"), List.of(tool.getName(), List.of(arguments)))
        .await()
        .succeeded()
        .out();
  }

  private void awaitMasters() throws Exception {
    while (hadoop(ApplicationCLI.class, "application", "-list").contains("application_")) {
      Thread.sleep(3000);
    }
  }

  private Command ingest(Object... options) throws IOException {
    return launcher.start(
        dir.resolve("test-jobs.jar"),
        List.of(
            "daily", settings, List.of(options), "--only-new", root + "/landing", root + "/table"));
  }

  private Command compact(Object... options) throws IOException {
    return launcher.start(
        dir.resolve("tools/test-jobs.jar"),
        List.of("compact", settings, List.of(options), root + "/table"));
  }

  private List<Object> diesAt(String step) {
    return List.of(dying, "-Ddie.at=" + step, "-Dmapreduce.am.max-attempts=1");
  }

  /** Copies the table with all that is hidden in it, and returns how many files it has. */
  private int check() throws Exception {
    Path copy = dir.resolve("copy-" + copies.size());
    hadoop(FsShell.class, settings, "-get", root + "/table", copy);
    copies.put(copy, List.copyOf(landed));
    assertThat(copy.resolve("_annoop")).isNotEmptyDirectory();
    String files = "'" + copy + "/day=*/*.parquet'";
    try (DuckDb duck = new DuckDb()) {
      assertThat(duck.run("SELECT day, path FROM " + files))
          .containsExactlyInAnyOrderElementsOf(landed);
      return duck.run("FROM glob(" + files + ")").size();
    }
  }
}
