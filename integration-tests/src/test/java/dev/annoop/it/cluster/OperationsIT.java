package dev.annoop.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a run leaves in the clear, what it trusts, and how it meets a failing machine. */
class OperationsIT {
  @TempDir Path dir;
  private Path jar;
  private String home;

  @BeforeEach
  void jar() throws IOException {
    jar = Project.jarWithTestJobs(Project.FORMATS_JAR, dir);
    home = "/operations/" + dir.getFileName();
  }

  private Command.Result onYarn(String job, String orders, String output, Object... options)
      throws Exception {
    MiniCluster.shared().write(home + "/orders", orders);
    return MiniCluster.shared()
        .hadoopJar(
            dir,
            jar,
            "dev.annoop.testjobs." + job + "Driver",
            "-Dmapreduce.map.maxattempts=1",
            "-Dmapreduce.reduce.maxattempts=1",
            Arrays.asList(options),
            home + "/orders",
            home + "/" + output)
        .await();
  }

  private List<String> lines(String output) throws IOException {
    return MiniCluster.shared().parts(home + "/" + output).stream().flatMap(String::lines).toList();
  }

  @Tag("ci")
  @Test
  void aParameterIsInNoSettingAndASideFileNeedsNoLocale() throws Exception {
    MiniCluster.shared().write(home + "/shops/city=Zürich/a.csv", "id\n1\n");
    String environment = "JAVA_HOME=" + System.getProperty("java.home") + ",LANG=C,LC_ALL=C";
    Command.Result result =
        onYarn(
                "Orders",
                "password\nshops",
                "out",
                "--db-password=open-sesame",
                "--shops=hdfs://" + home + "/shops",
                "-Dmapreduce.map.env=" + environment)
            .succeeded();
    assertThat(lines("out")).containsExactly("11\tfalse", "shops\t[Shop[city=Zürich, id=1]]");
    assertThat(result.err()).doesNotContain("open-sesame");
  }

  @Test
  @Tag("faults")
  void theClientDeserialisesOnlyExceptions() throws Exception {
    assertThat(onYarn("Orders", "throw", "out").err())
        .contains("as told")
        .doesNotContain("deserialised");
  }

  @Test
  @Tag("faults")
  void aMapperThatWritesIsNotHung() throws Exception {
    onYarn(
            "Orders",
            "slow",
            "out",
            "-Dmapreduce.task.timeout=8000",
            "-Dmapreduce.task.timeout.check-interval-ms=500",
            "-Dmapreduce.task.progress-report.interval=500")
        .succeeded();
    assertThat(lines("out")).hasSize(150);
  }

  @Test
  @Tag("faults")
  void aFetcherLeavesADiskThatHasFailed() throws Exception {
    onYarn(
            "Orders",
            "x".repeat(100_000),
            "out",
            "-Dfs.file.impl=dev.annoop.testjobs.FailingDisk",
            "-Dfs.file.impl.disable.cache=true")
        .succeeded();
    assertThat(lines("out")).hasSize(1);
  }

  @Test
  @Tag("faults")
  void whatARunKeepsStaysInTheOutputsEncryptionZone() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    org.apache.hadoop.fs.Path zone = new org.apache.hadoop.fs.Path(home + "/zone");
    cluster.fs().mkdirs(zone);
    cluster.dfs().getFileSystem().createEncryptionZone(zone, MiniCluster.KEY);
    cluster.write(home + "/zone/shops/city=Oslo/a.csv", "id\n1\n");
    for (String option : List.of("--overwrite", "--detach")) {
      onYarn(
              "Orders",
              "shipped",
              "zone/" + option,
              option,
              "--shops=hdfs://" + home + "/zone/shops")
          .succeeded();
      cluster.awaitIdle();
      assertThat(lines("zone/" + option)).containsExactly("shipped\t" + zone + "/.");
    }
    for (String engine : List.of("yarn", "local")) {
      onYarn("TwoSteps", "a", "zone/" + engine, "-Dmapreduce.framework.name=" + engine).succeeded();
      assertThat(lines("zone/" + engine)).containsExactly("a\tencrypted true");
    }
    assertThat(cluster.list(home + "/zone")).noneMatch(name -> name.contains("annoop"));
  }

  private Command local(Map<String, String> environment, String job, Object... arguments)
      throws IOException {
    return Project.run(
        jar, dir, environment, "dev.annoop.testjobs." + job + "Driver", Arrays.asList(arguments));
  }

  @Tag("ci")
  @Test
  void aStepsErrorNamesNoFileThatIsGone() throws Exception {
    TextFiles.write(dir.resolve("orders"), "fail later");
    assertThat(local(Map.of(), "TwoSteps", "orders", "out").await().err())
        .contains("threw on the records of step 1")
        .doesNotContain("part-");
  }

  @Tag("ci")
  @Test
  void parquetNeedsNoLoggingConfigurationAndMindsNoOtherParquet() throws Exception {
    TextFiles.write(dir.resolve("count"), "100");
    Path log = dir.resolve("debug.log");
    Path settings =
        TextFiles.write(
            dir.resolve("log4j.properties"),
            """
            log4j.rootLogger=DEBUG,file
            log4j.appender.file=org.apache.log4j.FileAppender
            log4j.appender.file.File=%s
            log4j.appender.file.layout=org.apache.log4j.TTCCLayout
            """
                .formatted(log));
    local(
            Map.of("HADOOP_OPTS", "-Dlog4j.configuration=" + settings.toUri()),
            "HundredColumns",
            "count",
            "logged")
        .await()
        .succeeded();
    assertThat(Files.readString(log))
        .contains("DEBUG")
        .doesNotContain("MessageColumnIO", "RecordConsumer");
    local(
            Map.of(
                "HADOOP_CLASSPATH",
                String.join(File.pathSeparator, Project.testBed("old-parquet", "", dir))),
            "HundredColumns",
            "count",
            "out")
        .await()
        .succeeded();
  }

  private List<String> idsByCount() throws Exception {
    try (DuckDb duck = new DuckDb()) {
      return duck.run("SELECT id, count(*) FROM '" + dir + "/out/city=*/*.csv' GROUP BY 1");
    }
  }

  @Test
  @Tag("faults")
  void theNextRunMendsADeadRunsPublishingAndLeavesALiveOneAlone() throws Exception {
    TextFiles.write(dir.resolve("many"), "6000");
    TextFiles.write(dir.resolve("one"), "1");
    local(Map.of(), "Shops", "-Did=1", "many", "out").await().succeeded();
    Command publishing =
        local(Map.of(), "Shops", "-Did=2", "--overwrite=partitions", "many", "out")
            .awaitUntil(() -> !Files.exists(dir.resolve("out/_SUCCESS")))
            .signal("STOP");
    assertThat(local(Map.of(), "Shops", "-Did=3", "--overwrite=all", "one", "out").await().err())
        .contains("Another run is publishing");
    publishing.kill();

    local(Map.of(), "Shops", "-Did=4", "--overwrite=partitions", "one", "out").await().succeeded();
    assertThat(idsByCount()).containsExactlyInAnyOrder("1\t5999", "4\t1");
    assertThat(dir.resolve("out").toFile().list()).noneMatch(name -> name.contains("annoop"));
  }
}
