package dev.annoop.it.iceberg;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.annoop.harness.CatalogServer;
import dev.annoop.harness.ClusterProcess;
import dev.annoop.harness.Command;
import dev.annoop.harness.Engine;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.S3Server;
import dev.annoop.harness.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A team's whole crontab, from the packaged jars, in each place that a table can be. */
class CrontabIT {
  private interface Launcher {
    Command start(Path jar, List<Object> arguments) throws IOException;
  }

  @TempDir Path dir;
  private Launcher launcher = (jar, arguments) -> Project.run(jar, dir, Map.of(), arguments);
  private final List<String> settings = new ArrayList<>();
  private int landed;

  @Test
  @Tag("ci")
  void withNoCatalog() throws Exception {
    crontab("iceberg:./clicks", "iceberg:./views");
  }

  @Tag("clusters")
  @ParameterizedTest
  @ValueSource(strings = {"3.3.6", "3.5.0"})
  void onYarn(String hadoop) throws Exception {
    try (ClusterProcess cluster =
        new ClusterProcess(dir, hadoop, ClusterProcess.Kind.PLAIN, List.of())) {
      launcher = (jar, arguments) -> cluster.hadoopJar(dir, jar, arguments);
      crontab("iceberg:/web/clicks", "iceberg:/web/views");
      assertThat(
              start(
                      Project.FORMATS_JAR,
                      "clicks",
                      "--detach",
                      "file:" + dir.resolve("landing"),
                      "iceberg:/web/clicks")
                  .await()
                  .err())
          .contains("leave out --detach");
    }
  }

  @Test
  @Tag("clusters")
  void inAHiveMetastore() throws Exception {
    try (CatalogServer hive = CatalogServer.hive(dir, "file:" + dir.resolve("warehouse"))) {
      Path site = hiveSite("hive.metastore.uris=" + hive.uri);
      launcher =
          (jar, arguments) ->
              Project.run(
                  jar,
                  dir,
                  Map.of(
                      "HADOOP_CLASSPATH",
                      site.getParent()
                          + File.pathSeparator
                          + String.join(File.pathSeparator, hive.clientJars)),
                  arguments);
      crontab("iceberg:web.clicks", "iceberg:web.views");
      assertThat(
              start(
                      Project.module("tools"),
                      "head",
                      "iceberg:" + dir.resolve("warehouse/web.db/clicks"))
                  .await()
                  .err())
          .contains("the folder of a catalog's table");
    }
  }

  /** Its server would listen on all addresses, so here the client holds the metastore itself. */
  @Test
  @Tag("clusters")
  void withTheClientOfHive2() throws Exception {
    Path site =
        hiveSite(
            "hive.metastore.schema.verification=false", "datanucleus.schema.autoCreateAll=true");
    String jars =
        Project.testBed("spark", "", dir).stream()
            .filter(
                jar ->
                    jar.matches(
                        ".*/(hive-|libthrift|libfb303|derby|datanucleus|jdo|javax.jdo|HikariCP|bonecp|commons-(lang-|pool|dbcp)|antlr-|jta|transaction|log4j-(api|core))[^/]*"))
            .collect(joining(File.pathSeparator));
    launcher =
        (jar, arguments) ->
            Project.run(
                jar,
                dir,
                Map.of("HADOOP_CLASSPATH", site.getParent() + File.pathSeparator + jars),
                arguments);
    crontab("iceberg:web.clicks", "iceberg:web.views");
  }

  @Test
  @Tag("clusters")
  void inARestCatalogOnYarn() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    try (CatalogServer rest =
        CatalogServer.rest(dir, "file:" + dir.resolve("warehouse"), List.of(), List.of())) {
      launcher = (jar, arguments) -> cluster.hadoopJar(dir, jar, arguments);
      useRest("prod", rest);
      // Hadoop would otherwise delete the jobs' settings.
      settings.add("-Dmapreduce.task.files.preserve.filepattern=none");
      crontab("iceberg:prod.web.clicks", "iceberg:prod.web.views");

      assertThat(
              Engine.SPARK_ICEBERG.show(
                  "SET spark.sql.catalog.prod=org.apache.iceberg.spark.SparkCatalog",
                  "SET spark.sql.catalog.prod.type=rest",
                  "SET spark.sql.catalog.prod.uri=" + rest.uri,
                  "SET spark.sql.catalog.prod.token=" + CatalogServer.TOKEN,
                  "SELECT day, sum(views) FROM prod.web.views GROUP BY day"))
          .contains("[2027-01-01, 2]", "[2027-01-02, 1]");
      settings.replaceAll(
          setting -> setting.replace(CatalogServer.TOKEN, CatalogServer.TOKEN + "-wrong"));
      Command.Result refused =
          start(
                  Project.FORMATS_JAR,
                  "clicks",
                  "--report",
                  "refused.json",
                  "file:" + dir.resolve("landing"),
                  "iceberg:prod.web.clicks")
              .await();
      assertThat(refused.err()).contains("Refused").doesNotContain(CatalogServer.TOKEN);
      cluster
          .fs()
          .copyToLocalFile(
              new org.apache.hadoop.fs.Path("/staging"),
              new org.apache.hadoop.fs.Path("file:" + dir.resolve("left")));
      try (Stream<Path> all = Files.walk(dir)) {
        List<Path> files = all.filter(Files::isRegularFile).toList();
        assertThat(files)
            .anyMatch(file -> file.toString().matches(".*(job|_conf).xml"))
            .noneMatch(CrontabIT::holdsTheSecret);
      }
    }
  }

  private static boolean holdsTheSecret(Path file) {
    return assertDoesNotThrow(() -> Files.readString(file, ISO_8859_1))
        .contains(CatalogServer.TOKEN);
  }

  @Test
  @Tag("clusters")
  void onS3WithAJdbcCatalog() throws Exception {
    String driver =
        Project.testBed("rest-catalog", "", dir).stream()
            .filter(jar -> jar.contains("sqlite"))
            .findFirst()
            .orElseThrow();
    try (S3Server s3 = new S3Server(dir, "3.5.0")) {
      launcher =
          (jar, arguments) ->
              Project.run(
                  jar,
                  dir,
                  Map.of("HADOOP_CLASSPATH", s3.classPath() + File.pathSeparator + driver),
                  arguments);
      settings.addAll(s3.options());
      Stream.of(
              "type=jdbc",
              "uri=jdbc:sqlite:" + dir.resolve("catalog.db"),
              "warehouse=s3a://bucket/warehouse")
          .forEach(setting -> settings.add("-Diceberg.catalog.default." + setting));
      crontab("iceberg:web.clicks", "iceberg:web.views");
      assertThat(s3.keys()).filteredOn(key -> key.matches(".*/clicks/data/.*")).hasSize(2);
      assertThat(
              start(
                      Project.FORMATS_JAR,
                      "clicks",
                      dir.resolve("landing"),
                      "iceberg:s3a://bucket/alone")
                  .await()
                  .err())
          .contains("no atomic rename");
    }
  }

  /** A metastore that has made its own schema has no tables for locks, so commits go without. */
  private Path hiveSite(String... settings) throws IOException {
    return TextFiles.write(
        dir.resolve("conf/hive-site.xml"),
        Stream.concat(
                Stream.of(settings),
                Stream.of(
                    "hive.metastore.warehouse.dir=file:" + dir.resolve("warehouse"),
                    "iceberg.engine.hive.lock-enabled=false"))
            .map(
                setting ->
                    "<property><name>%s</name><value>%s</value></property>"
                        .formatted((Object[]) setting.split("=", 2)))
            .collect(joining("", "<configuration>", "</configuration>")));
  }

  private void useRest(String catalog, CatalogServer rest) {
    Stream.of("type=rest", "uri=" + rest.uri, "token=" + CatalogServer.TOKEN)
        .forEach(setting -> settings.add("-Diceberg.catalog." + catalog + "." + setting));
  }

  @Test
  @Tag("faults")
  void eightProcessesAtOnceAllLand() throws Exception {
    for (String job : List.of("daily", "customers")) {
      List<Command> runs = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        Path input =
            TextFiles.write(
                dir.resolve(job + i + ".json"),
                job.equals("daily")
                    ? "2027-01-01T08:00:00Z 200 /%d\n".formatted(i)
                    : "{\"id\":%1$d,\"lsn\":1,\"deleted\":false}\n{\"id\":9,\"lsn\":%1$d,\"deleted\":false}\n"
                        .formatted(i));
        runs.add(start(Project.FORMATS_JAR, job, "--only-new", input, "iceberg:./" + job));
      }
      for (Command run : runs) {
        run.await().succeeded();
      }
    }
    assertThat(head("iceberg:./daily")).hasSize(8).doesNotHaveDuplicates();
    assertThat(head("iceberg:./customers"))
        .hasSize(9)
        .contains("{\"id\":9,\"lsn\":7,\"mail\":null}");
  }

  @Test
  void aJarWithoutTheModuleNamesIt() throws Exception {
    Command.Result result = start(Project.JOB_JAR, "word-count", dir, "iceberg:./t").await();
    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains("dev.annoop:annoop-iceberg");
  }

  private void crontab(String clicks, String views) throws Exception {
    String landing = "file:" + dir.resolve("landing");
    land("a 1 7", "b 1 42", "c 2 42", "d 2 7");
    job("clicks", "--only-new", landing, clicks);
    job("page-views", "--only-changed", clicks, views);
    land("a 1 7", "e 1 null");
    assertThat(job("clicks", "--only-new", "--report", "run.json", landing, clicks))
        .contains("1 added, 1 changed");
    assertThat(
            start(Project.module("tools"), "delete", "--where", "user = 42", clicks)
                .await()
                .succeeded()
                .out())
        .contains("2 rows");
    start(Project.module("tools"), "compact", "--expire", "0s", clicks).await().succeeded();
    job("page-views", "--only-changed", clicks, views);
    assertThat(job("clicks", "--only-new", landing, clicks)).contains("nothing new");
    assertThat(head(views))
        .containsExactlyInAnyOrder(
            "{\"day\":\"2027-01-01\",\"path\":\"/\",\"views\":2}",
            "{\"day\":\"2027-01-02\",\"path\":\"/\",\"views\":1}");
  }

  /** Each is an id, a day and a user. */
  private void land(String... clicks) throws IOException {
    TextFiles.write(
        dir.resolve("landing/" + landed++ + ".json"),
        Stream.of(clicks)
            .map(
                click ->
                    "{\"eventId\":\"%s\",\"time\":\"2027-01-0%sT08:00:00Z\",\"user\":%s,\"path\":\"/\"}\n"
                        .formatted((Object[]) click.split(" ", -1)))
            .collect(joining()));
  }

  private Command start(Path jar, String name, Object... arguments) throws IOException {
    return launcher.start(jar, List.of(name, settings, List.of(arguments)));
  }

  private String job(String name, Object... arguments) throws Exception {
    String said = start(Project.FORMATS_JAR, name, arguments).await().succeeded().err();
    assertThat(said).doesNotContain(CatalogServer.TOKEN);
    return said;
  }

  private List<String> head(String table) throws Exception {
    return start(Project.module("tools"), "head", "--json", table)
        .await()
        .succeeded()
        .out()
        .lines()
        .filter(line -> line.startsWith("{"))
        .toList();
  }
}
