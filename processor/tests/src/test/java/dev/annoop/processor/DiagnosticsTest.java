package dev.annoop.processor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.processor.diagnostics.Problem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each mistake in {@code diagnostics.txt} gives its tag at its file and line and no other error,
 * and compiles once it is mended.
 */
@Tag("slow")
class DiagnosticsTest {
  private static final Pattern CHOICE = Pattern.compile("«(.*?)→(.*?)»");
  private static final Pattern EXPECTED = Pattern.compile("// (Annoop\\w+)");

  record Case(String name, String text) {
    String wrong() {
      return CHOICE.matcher(text).replaceAll("$1");
    }

    String mended() {
      return CHOICE.matcher(text).replaceAll("$2");
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static List<Case> cases() throws IOException {
    return Arrays.stream(
            Files.readString(Path.of("src/test/resources/diagnostics.txt")).split("\n# ", -1))
        .skip(1)
        .map(
            block ->
                new Case(
                    block.substring(0, block.indexOf('\n')), block.substring(block.indexOf('\n'))))
        .toList();
  }

  static Stream<Arguments> casesOnEachCompiler() throws IOException {
    return cases().stream()
        .flatMap(
            mistake -> Arrays.stream(Build.Tool.values()).map(tool -> Arguments.of(mistake, tool)));
  }

  @ParameterizedTest(name = "{0} ({1})")
  @MethodSource("casesOnEachCompiler")
  void reportsThenCompiles(Case mistake, Build.Tool tool) {
    List<String> expected = new ArrayList<>();
    Build.files(mistake.wrong())
        .forEach(
            (path, text) -> {
              List<String> lines = text.lines().toList();
              for (int i = 0; i < lines.size(); i++) {
                for (Matcher tag = EXPECTED.matcher(lines.get(i)); tag.find(); ) {
                  expected.add(
                      new File(path).getName() + ":" + (i + 1) + " [" + tag.group(1) + "]");
                }
              }
            });
    Build wrong = Build.of(tool, mistake.wrong());
    assertThat(wrong.errors().stream().map(error -> error.substring(0, error.indexOf(']') + 1)))
        .as("%s: %s", mistake, wrong.errors())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected);

    Build mended = Build.of(tool, mistake.mended());
    assertThat(mended.errors()).as("%s, mended", mistake).isEmpty();
    assertThat(mended.services()).isNotEmpty();
  }

  @Test
  void aMessageNamesBothSidesAndTheFix() {
    Build build =
        Build.of(
            Build.Tool.ECJ,
            """
            @CombineSmallFiles class WordCountMapper extends Lines<Text, IntWritable> {}
            class WordCountReducer extends LongSumReducer<Text> {}
            """);
    assertThat(build.errors())
        .containsExactly(
            "WordCountReducer.java:2 [AnnoopTypeMismatch] WordCountMapper emits IntWritable values,"
                + " but WordCountReducer takes LongWritable. Change one of the two.");
    assertThat(build.generated()).doesNotContainKey("app/WordCountDriver.java");
  }

  @ParameterizedTest
  @EnumSource
  void everyTagIsTestedAndDocumented(Problem problem) throws IOException {
    String tests =
        cases().stream().map(Case::text).collect(joining())
            + Files.readString(
                Path.of("src/test/java/dev/annoop/processor/OtherProcessorsTest.java"));
    assertThat(tests).contains(problem.tag());
    assertThat(Files.readString(Path.of("../../docs/reference/diagnostics.md")))
        .contains("| `" + problem.tag() + "` |");
  }
}
