package dev.annoop.it.project;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.annoop.harness.Command;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds projects outside the checkout, against a repository in which this build is installed. */
@Tag("ci")
class OutsideProjectIT {
  private static final String TUTORIAL = "docs/getting-started.md";
  private static final Path STARTER = Project.ROOT.resolve("docs/starter");

  @TempDir static Path repository;
  @TempDir Path project;

  /** Does what {@code mvn install} does, without touching the real repository's copy of Annoop. */
  @BeforeAll
  static void install() throws IOException {
    Path real = Path.of(System.getProperty("maven.repository"));
    linkAllBut("dev", real, repository);
    linkAllBut("annoop", real.resolve("dev"), Files.createDirectory(repository.resolve("dev")));
    for (String source :
        List.of(
            "",
            "job-parent",
            "annotations",
            "processor",
            "runtime",
            "testing",
            "formats/avro",
            "formats/parquet",
            "formats/orc")) {
      String artifact = "annoop-" + (source.isEmpty() ? "parent" : source.replace("formats/", ""));
      Path folder =
          Files.createDirectories(
              repository.resolve("dev/annoop/" + artifact + "/" + Project.VERSION));
      String name = artifact + "-" + Project.VERSION;
      Files.copy(Project.ROOT.resolve(source).resolve("pom.xml"), folder.resolve(name + ".pom"));
      if (!artifact.endsWith("parent")) {
        Files.copy(
            Project.ROOT.resolve(source + "/target/" + name + ".jar"),
            folder.resolve(name + ".jar"));
      }
    }
  }

  private static void linkAllBut(String except, Path from, Path to) throws IOException {
    for (String name : Objects.requireNonNullElse(from.toFile().list(), new String[0])) {
      if (!name.equals(except)) {
        Files.createSymbolicLink(to.resolve(name), from.resolve(name));
      }
    }
  }

  private Command.Result maven(Path jdk, String... arguments) throws Exception {
    return tryMaven(jdk, arguments).succeeded();
  }

  private Command.Result tryMaven(Path jdk, String... arguments) throws Exception {
    return new Command(
            project,
            Map.of("JAVA_HOME", jdk.toString(), "MAVEN_OPTS", "-XX:TieredStopAtLevel=1"),
            Path.of(System.getProperty("maven.home"), "bin/mvn"),
            "--batch-mode",
            "-Dmaven.repo.local=" + repository,
            List.of(arguments))
        .await();
  }

  private Command.Result run(Object... arguments) throws Exception {
    return Project.run(project.resolve("target/app.jar"), project, Map.of(), arguments)
        .await()
        .succeeded();
  }

  private void writeJob(String name, String annotation) throws IOException {
    TextFiles.write(
        project.resolve("src/main/java/app/" + name + ".java"),
        """
        package app;

        import org.apache.hadoop.io.LongWritable;
        import org.apache.hadoop.io.Text;

        @dev.annoop.%s
        public class %s extends org.apache.hadoop.mapreduce.Mapper<LongWritable, Text, LongWritable, Text> {}
        """
            .formatted(annotation, name));
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void theExplicitPomLinesSufficeAndLeaveNoStaleJob(int major) throws Exception {
    Project.assumeInMatrix("3.5.0", "plain", major);
    Optional<Path> jdk = Project.jdk(major);
    assumeTrue(jdk.isPresent(), "JDK " + major + " is not installed");
    String lines =
        Project.blocks("docs/how-to/build-tools.md", "xml")
            .get(0)
            .replace(
                "<annotationProcessorPaths>",
                "<showWarnings>true</showWarnings><compilerArgs><arg>-Xlint:all</arg><arg>-Werror</arg></compilerArgs><annotationProcessorPaths>");
    TextFiles.write(
        project.resolve("pom.xml"),
        "<project><modelVersion>4.0.0</modelVersion><groupId>app</groupId><artifactId>app</artifactId><version>1</version>"
            + lines
            + "</project>");
    TextFiles.write(project.resolve("in"), "a\nb\n");

    writeJob("KeptMapper", "OutputDelimiter(\",\")");
    writeJob("OldMapper", "CombineSmallFiles");
    maven(jdk.get(), "compile");
    assertThat(project.resolve("target/classes/app/OldDriver.class")).exists();

    writeJob("KeptMapper", "OutputDelimiter(\"þ\")");
    maven(jdk.get(), "package");
    assertThat(run().out()).contains("kept", "old");

    Files.delete(project.resolve("src/main/java/app/OldMapper.java"));
    writeJob("NewMapper", "CombineSmallFiles");
    maven(jdk.get(), "package");
    assertThat(project.resolve("target/classes/app/OldDriver.class")).doesNotExist();
    assertThat(run().out()).contains("kept", "new").doesNotContain("old");
    run("kept", "in", "out");
    assertThat(TextFiles.parts(project.resolve("out"))).containsExactly("0þa\n2þb\n");
  }

  @Test
  void aMinimisedJarRunsAndOneWithoutTheRuntimeIsNamed() throws Exception {
    TextFiles.write(
        project.resolve("pom.xml"),
        "<project><modelVersion>4.0.0</modelVersion><groupId>app</groupId><artifactId>app</artifactId><version>1</version>"
            + Project.blocks("docs/how-to/build-tools.md", "xml")
                .get(0)
                .replace("<outputFile>", "<minimizeJar>true</minimizeJar><outputFile>")
            + "</project>");
    TextFiles.write(project.resolve("in"), "a\nb\n");
    writeJob("SortedMapper", "TotalOrder @dev.annoop.OutputDelimiter(\",\")");
    maven(Path.of(System.getProperty("java.home")), "package");

    run("sorted", "--reducers", 2, "in", "out");
    assertThat(TextFiles.parts(project.resolve("out"))).containsExactly("0,a\n", "2,b\n");
    Command.Result thin =
        Project.run(project.resolve("target/app-1.jar"), project, Map.of(), "sorted").await();
    assertThat(thin.exit()).isEqualTo(2);
    assertThat(thin.err()).contains("lacks Annoop's runtime").hasLineCount(1);
  }

  /** Saves each file that the tutorial shows, and checks that the starter has the same. */
  private void followTutorial() throws IOException {
    List<MatchResult> files =
        Pattern.compile("(?s)Save this as `([^`]+)`:\n\n```\\w+\n(.*?)```")
            .matcher(Files.readString(Project.ROOT.resolve(TUTORIAL)))
            .results()
            .toList();
    assertThat(files).isNotEmpty();
    for (MatchResult file : files) {
      TextFiles.write(project.resolve(file.group(1)), file.group(2));
      assertThat(STARTER.resolve(file.group(1))).hasContent(file.group(2));
    }
  }

  /** The job's command line in a page's first command that has one. */
  private static String jobIn(String page) throws IOException {
    return Pattern.compile("(?:-Djob|--args)='(status-report [^']*)'")
        .matcher(String.join("", Project.blocks(page, "sh")))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  private void assertReportAndRemoveIt() throws IOException {
    assertThat(TextFiles.parts(project.resolve("report")))
        .containsExactly(Project.blocks(TUTORIAL, "csv").get(0));
    FileUtil.fullyDelete(project.resolve("report").toFile());
  }

  @Test
  void theTutorialWorksWithNoWarningAndBuildsTheSameBytesTwice() throws Exception {
    followTutorial();
    Path jdk = Path.of(System.getProperty("java.home"));
    Command.Result local = maven(jdk, "-q", "-Djob=" + jobIn(TUTORIAL));
    assertThat(local.out() + local.err())
        .contains("status-report finished")
        .doesNotContain("WARN", "SLF4J");
    Command.Result again = tryMaven(jdk, "-q", "-Djob=" + jobIn(TUTORIAL));
    assertThat(again.exit()).isEqualTo(2);
    assertThat(again.out() + again.err()).contains("already exists").doesNotContain("ERROR");
    assertReportAndRemoveIt();

    assertThat(maven(jdk, "package").out())
        .contains("Tests run: 1, Failures: 0")
        .doesNotContain("WARN");
    byte[] first = Files.readAllBytes(project.resolve("target/app.jar"));
    FileUtil.fullyDelete(project.resolve("target").toFile());
    maven(jdk, "package", "-DskipTests");
    assertThat(project.resolve("target/app.jar")).hasBinaryContent(first);
    run(List.of(jobIn(TUTORIAL).split(" ", -1)));
    assertReportAndRemoveIt();
  }

  @Test
  void theParentTakesOtherVersionsAndTheFormatModules() throws Exception {
    followTutorial();
    Path pom = project.resolve("pom.xml");
    String modules =
        Stream.of("avro", "parquet")
            .map(
                "<dependency><groupId>dev.annoop</groupId><artifactId>annoop-%s</artifactId></dependency>"
                    ::formatted)
            .collect(joining("", "<dependencies>", "</dependencies></project>"));
    Files.writeString(pom, Files.readString(pom).replace("</project>", modules));
    Path jdk = Path.of(System.getProperty("java.home"));
    assertThat(maven(jdk, "package", "-Dhadoop.version=3.3.6", "-Dmaven.compiler.release=8").out())
        .contains("Tests run: 1, Failures: 0")
        .doesNotContain("WARN");
    assertThat(
            Files.readAllBytes(
                    project.resolve("target/classes/com/example/StatusReportDriver.class"))[7]
                - 44)
        .isEqualTo(8);

    TextFiles.write(project.resolve("in put.csv"), "a\n1\n");
    for (String format : List.of("AVRO", "PARQUET")) {
      TextFiles.write(
          project.resolve("src/main/java/app/ToMapper.java"),
          """
          package app;
          import dev.annoop.*;
          import org.apache.hadoop.io.NullWritable;
          @Row record R(long a) {}
          @InputRows(RowFormat.CSV) @OutputRows(RowFormat.%s)
          class ToMapper extends org.apache.hadoop.mapreduce.Mapper<NullWritable, R, NullWritable, R> {}
          """
              .formatted(format));
      assertThat(maven(jdk, "-q", "-Djob=to 'in put.csv' " + format).err()).contains("1 written");
    }
  }

  private void gradle(String... arguments) throws Exception {
    new Command(
            project,
            Map.of(),
            "gradle",
            "--no-daemon",
            "-Dmaven.repo.local=" + repository,
            List.of(arguments))
        .await()
        .succeeded();
  }

  @Test
  @Tag("gradle")
  void gradleBuildsTheTutorialAndFollowsChangesWithoutCleaning() throws Exception {
    followTutorial();
    for (String name : List.of("build.gradle", "settings.gradle")) {
      Files.copy(STARTER.resolve(name), project.resolve(name));
    }
    writeJob("KeptMapper", "OutputDelimiter(\",\")");
    writeJob("OldMapper", "CombineSmallFiles");
    gradle("build", "job", "--args=" + jobIn("docs/how-to/build-tools.md"));
    assertReportAndRemoveIt();
    assertThat(project.resolve("build/test-results/test/TEST-com.example.StatusReportTest.xml"))
        .exists();

    writeJob("KeptMapper", "OutputDelimiter(\"þ\")");
    writeJob("NewMapper", "CombineSmallFiles");
    Files.delete(project.resolve("src/main/java/app/OldMapper.java"));
    gradle("assemble");
    Files.copy(
        project.resolve("build/libs/app.jar"),
        Files.createDirectory(project.resolve("target")).resolve("app.jar"));
    assertThat(run().out()).contains("kept", "new", "status-report").doesNotContain("old");
    TextFiles.write(project.resolve("in"), "a\n");
    run("kept", "in", "out");
    assertThat(TextFiles.parts(project.resolve("out"))).containsExactly("0þa\n");
  }
}
