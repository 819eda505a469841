package dev.annoop.it.project;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FsShell;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The docs' commands print what the docs show, their Java is taken from code that compiles, and
 * their links lead somewhere. In what a page shows, {@code ...} stands for any text.
 */
class DocsIT {
  private static final String CLUSTER = "docs/how-to/cluster.md";

  /** {@link OutsideProjectIT} and {@code StreamingIT} run these, or they are whole builds. */
  private static final Pattern RUN_ELSEWHERE =
      Pattern.compile("(mvn|gradle|benchmarks/run|hadoop jar hadoop-streaming.jar)\\b");

  /** Any jar with no main class will do. */
  private static final String SHELL =
      Project.ROOT.relativize(Project.module("annotations")) + " " + FsShell.class.getName();

  @TempDir Path dir;

  /** A block of commands, and what the page shows after it, if anything. */
  private record Example(String commands, String shown) {
    void check(String printed) {
      if (shown != null) {
        assertThat(printed)
            .as(commands)
            .matches(
                Arrays.stream(shown.split("(?m)^\\.{3}\n|\\.{3}", -1))
                    .map(Pattern::quote)
                    .collect(joining(".*", "(?s)", "")));
      }
    }
  }

  static List<String> pages() throws IOException {
    return Stream.concat(
            Stream.of("README.md", "CHANGELOG.md", "CONTRIBUTING.md"),
            files("docs", ".md").stream().map(page -> Project.ROOT.relativize(page).toString()))
        .toList();
  }

  private static List<Path> files(String folder, String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(Project.ROOT.resolve(folder))) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }

  private static List<Example> examples(String page) throws IOException {
    return Pattern.compile("(?ms)^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?")
        .matcher(Files.readString(Project.ROOT.resolve(page)))
        .results()
        .map(block -> new Example(block.group(1), block.group(2)))
        .filter(example -> !RUN_ELSEWHERE.matcher(example.commands).lookingAt())
        .toList();
  }

  static List<String> localPages() throws IOException {
    List<String> pages = new ArrayList<>();
    for (String page : pages()) {
      if (!page.equals(CLUSTER) && !examples(page).isEmpty()) {
        pages.add(page);
      }
    }
    return pages;
  }

  @ParameterizedTest
  @MethodSource("localPages")
  @Tag("ci")
  void commandsPrintWhatThePageShows(String page) throws Exception {
    Map<String, String> environment = Map.of("HADOOP_OPTS", "-XX:TieredStopAtLevel=1");
    for (Example example : examples(page)) {
      String script =
          example
              .commands
              .replaceAll("(?m)^mvn verify.*", "")
              .replace("/tmp/", "\"$1\"/")
              .replace("example-jobs/run", "example-jobs/run --no-build");
      Command.Result result =
          new Command(Project.ROOT, Project.withMaven(environment), "sh", "-ec", script, "sh", dir)
              .await()
              .succeeded();

      assertThat(result.err()).doesNotContain(" 0 written");
      example.check(result.out().replace(dir.toString(), "/tmp"));
    }
  }

  @Test
  @Tag("ci")
  void theClusterPageRunsOnYarn() throws Exception {
    assertThat(examples(CLUSTER)).isNotEmpty();
    for (Example example : examples(CLUSTER)) {
      StringBuilder printed = new StringBuilder();
      for (String line : example.commands.lines().toList()) {
        String arguments =
            line.replace("hadoop fs", "hadoop jar " + SHELL).replaceFirst("^hadoop jar ", "");
        printed.append(
            MiniCluster.shared()
                .hadoopJar(Project.ROOT, List.of(arguments.split(" ", -1)))
                .await()
                .succeeded()
                .out());
      }
      example.check(printed.toString());
    }
  }

  @Test
  void javaIsTakenFromRealCode() throws IOException {
    StringBuilder all = new StringBuilder();
    for (String folder :
        List.of(
            "example-jobs/src",
            "integration-tests/src/test/java",
            "runtime/tests/src/test/java",
            "example-jobs/target/generated-sources",
            "formats/examples/src",
            "docs/starter/src")) {
      for (Path file : files(folder, ".java")) {
        all.append(Files.readString(file));
      }
    }
    String code = withoutIndents(all.toString());

    for (String page : pages()) {
      for (String block : Project.blocks(page, "java")) {
        assertThat(withoutIndents(block).split("\n(\\.{3})?\n", -1))
            .as(page)
            .allMatch(paragraph -> code.contains(paragraph));
      }
    }
  }

  private static String withoutIndents(String code) {
    return code.replaceAll("(?m)^ +", "");
  }

  @Test
  void theReadmeLeadsToEveryPage() throws IOException {
    assertThat(Files.readString(Project.ROOT.resolve("README.md")))
        .contains(pages().stream().skip(1).map(page -> "](" + page).toList());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadToFilesAndHeadings(String page) throws IOException {
    Path file = Project.ROOT.resolve(page);
    for (MatchResult link :
        Pattern.compile("]\\(([^):#]*)(?:#([^)]+))?\\)")
            .matcher(Files.readString(file))
            .results()
            .toList()) {
      Path target = link.group(1).isEmpty() ? file : file.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(Files.readString(target).toLowerCase(Locale.ROOT).replace(' ', '-'))
            .contains("#-" + link.group(2) + "\n");
      }
    }
  }
}
