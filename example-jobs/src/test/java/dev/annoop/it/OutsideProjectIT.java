package dev.annoop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.annoop.harness.Command;
import dev.annoop.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds projects outside the checkout, against a repository in which this build is installed. */
class OutsideProjectIT {
  @TempDir static Path repository;
  @TempDir Path project;

  /** Does what {@code mvn install} does, without touching the real repository's copy of Annoop. */
  @BeforeAll
  static void install() throws IOException {
    Path real = Path.of(System.getProperty("maven.repository"));
    linkAllBut("dev", real, repository);
    linkAllBut("annoop", real.resolve("dev"), Files.createDirectory(repository.resolve("dev")));
    for (String module : List.of("parent", "annotations", "processor", "runtime")) {
      Path folder =
          Files.createDirectories(
              repository.resolve("dev/annoop/annoop-" + module + "/" + Project.VERSION));
      String name = "annoop-" + module + "-" + Project.VERSION;
      Files.copy(
          Project.ROOT.resolve(module.equals("parent") ? "pom.xml" : module + "/pom.xml"),
          folder.resolve(name + ".pom"));
      if (!module.equals("parent")) {
        Files.copy(Project.module(module), folder.resolve(name + ".jar"));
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

  private void maven(Path jdk, String goal) throws Exception {
    new Command(
            project,
            Map.of("JAVA_HOME", jdk.toString(), "MAVEN_OPTS", "-XX:TieredStopAtLevel=1"),
            Path.of(System.getProperty("maven.home"), "bin/mvn"),
            "--batch-mode",
            "-Dmaven.repo.local=" + repository,
            goal)
        .await()
        .succeeded();
  }

  private Command.Result run(Object... arguments) throws Exception {
    return Project.run(project.resolve("target/app.jar"), project, Map.of(), arguments)
        .await()
        .succeeded();
  }

  private void writeJob(String name, String annotation) throws IOException {
    Project.write(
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
  void theReadmesPomLinesSufficeAndLeaveNoStaleJob(int major) throws Exception {
    Optional<Path> jdk = Project.jdk(major);
    assumeTrue(jdk.isPresent(), "JDK " + major + " is not installed");
    String lines =
        Project.blocks("README.md", "xml")
            .get(0)
            .replace(
                "<annotationProcessorPaths>",
                "<showWarnings>true</showWarnings><compilerArgs><arg>-Xlint:all</arg><arg>-Werror</arg></compilerArgs><annotationProcessorPaths>");
    Project.write(
        project.resolve("pom.xml"),
        "<project><modelVersion>4.0.0</modelVersion><groupId>app</groupId><artifactId>app</artifactId><version>1</version>"
            + lines
            + "</project>");
    Project.write(project.resolve("in"), "a\nb\n");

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
    assertThat(Project.parts(project.resolve("out"))).containsExactly("0þa\n2þb\n");
  }

  @Test
  void aMinimisedJarRunsAndOneWithoutTheRuntimeIsNamed() throws Exception {
    Project.write(
        project.resolve("pom.xml"),
        "<project><modelVersion>4.0.0</modelVersion><groupId>app</groupId><artifactId>app</artifactId><version>1</version>"
            + Project.blocks("README.md", "xml")
                .get(0)
                .replace("<outputFile>", "<minimizeJar>true</minimizeJar><outputFile>")
            + "</project>");
    Project.write(project.resolve("in"), "a\nb\n");
    writeJob("SortedMapper", "TotalOrder @dev.annoop.OutputDelimiter(\",\")");
    maven(Path.of(System.getProperty("java.home")), "package");

    run("sorted", "--reducers", 2, "in", "out");
    assertThat(Project.parts(project.resolve("out"))).containsExactly("0,a\n", "2,b\n");
    Command.Result thin =
        Project.run(project.resolve("target/app-1.jar"), project, Map.of(), "sorted").await();
    assertThat(thin.exit()).isEqualTo(2);
    assertThat(thin.err()).contains("lacks Annoop's runtime").hasLineCount(1);
  }

  @Test
  void theStarterBuildsTheSameBytesTwiceAndRuns() throws Exception {
    org.apache.commons.io.FileUtils.copyDirectory(
        Project.ROOT.resolve("docs/starter").toFile(),
        project.toFile(),
        file -> !file.getName().equals("target"));
    Path jdk = Path.of(System.getProperty("java.home"));
    maven(jdk, "package");
    byte[] first = Files.readAllBytes(project.resolve("target/app.jar"));
    FileUtil.fullyDelete(project.resolve("target").toFile());
    maven(jdk, "package");
    assertThat(project.resolve("target/app.jar")).hasBinaryContent(first);

    String command =
        Project.blocks("docs/getting-started.md", "sh").stream()
            .flatMap(String::lines)
            .filter(line -> line.contains("--jar"))
            .findFirst()
            .orElseThrow();
    run(List.of(command.substring(command.indexOf("app.jar ") + 8).split(" ", -1)));
    assertThat(Project.parts(project.resolve("report")))
        .containsExactly(Project.blocks("docs/getting-started.md", "csv").get(0));
  }
}
