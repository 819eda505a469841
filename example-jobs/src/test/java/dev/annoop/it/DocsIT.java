package dev.annoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The docs' commands run, their Java is taken from code that compiles, and their links lead
 * somewhere.
 */
class DocsIT {
  @TempDir Path dir;

  static List<String> pages() {
    return Stream.concat(
            Stream.of("README.md"),
            Arrays.stream(Project.ROOT.resolve("docs").toFile().list())
                .filter(name -> name.endsWith(".md"))
                .sorted()
                .map(name -> "docs/" + name))
        .toList();
  }

  static List<String> commands() throws IOException {
    List<String> commands = new ArrayList<>();
    for (String page : pages()) {
      Project.blocks(page, "sh").stream()
          .flatMap(String::lines)
          .filter(line -> line.startsWith("example-jobs/run "))
          .forEach(commands::add);
    }
    return commands;
  }

  @ParameterizedTest
  @MethodSource("commands")
  void commandsRun(String command) throws Exception {
    // With --jar, the script does not start a build inside this one.
    String line =
        command
            .replace("/tmp/", "\"$2\"/")
            .replace("example-jobs/run", "example-jobs/run --jar \"$1\"");
    Command.Result result =
        new Command(
                Project.ROOT,
                Project.withMaven(Map.of()),
                "sh",
                "-c",
                line,
                "sh",
                command.matches(".*/run (sessions|compact|export|spend|daily|tf-idf|page-rank) .*")
                    ? Project.FORMATS_JAR
                    : Project.JOB_JAR,
                dir)
            .await()
            .succeeded();
    assertThat(result.out() + result.err())
        .containsPattern("Output +" + Pattern.quote(dir.toRealPath().toString()))
        .doesNotContain(" 0 written");
  }

  @Test
  void javaIsTakenFromRealCode() throws IOException {
    StringBuilder code = new StringBuilder();
    for (String folder :
        List.of(
            "example-jobs/src",
            "example-jobs/target/generated-sources",
            "formats/examples/src",
            "docs/starter/src")) {
      try (Stream<Path> files = Files.walk(Project.ROOT.resolve(folder))) {
        for (Path file : files.filter(path -> path.toString().endsWith(".java")).toList()) {
          code.append(Files.readString(file));
        }
      }
    }
    Set<String> lines = code.toString().lines().map(String::strip).collect(Collectors.toSet());
    for (String page : pages()) {
      assertThat(Project.blocks(page, "java").stream().flatMap(String::lines).map(String::strip))
          .as(page)
          .allMatch(line -> line.equals("...") || lines.contains(line));
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadToFilesAndHeadings(String page) throws IOException {
    Path file = Project.ROOT.resolve(page);
    for (MatchResult link :
        Pattern.compile("]\\(([^):#]+)(?:#([^)]+))?\\)")
            .matcher(Files.readString(file))
            .results()
            .toList()) {
      Path target = file.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(Files.readString(target).toLowerCase(Locale.ROOT).replace(' ', '-'))
            .contains("#-" + link.group(2) + "\n");
      }
    }
  }
}
