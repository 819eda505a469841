package dev.annoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Package dependencies point one way, and each jar has the bytecode level that it promises. */
class ArchitectureTest {
  /** Each package may use only those after it. "" is the module's own package. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "runtime | driver,,streaming,sort,task,input,listing,mapred,fields,commit,output,common",
        "processor | ,analysis,writer,model,diagnostics"
      })
  void packagesDependOneWay(String module, String layers) throws IOException {
    List<String> order = List.of(layers.split(",", -1));
    Path root = Project.ROOT.resolve(module + "/src/main/java/dev/annoop/" + module);
    Pattern reference =
        Pattern.compile("(?<!\")dev\\.annoop\\." + module + "\\.(?:([a-z]+)\\.)?[A-Z]");
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String own = root.relativize(file.getParent()).toString();
        assertThat(order).contains(own);
        List<String> allowed =
            own.equals("analysis")
                ? List.of(own, "model", "diagnostics")
                : order.subList(own.isEmpty() ? 0 : order.indexOf(own), order.size());
        assertThat(
                reference
                    .matcher(Files.readString(file))
                    .results()
                    .map(used -> Objects.toString(used.group(1), "")))
            .as(file.toString())
            .isSubsetOf(allowed);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"annotations", "processor", "runtime", "example-jobs"})
  void everyPublicTypeHasJavadoc(String module) throws IOException {
    Pattern declaration =
        Pattern.compile(
            "(?m)^ *public (static |final |abstract )*(class|interface|@interface|enum|record) ");
    try (Stream<Path> files = Files.walk(Project.ROOT.resolve(module + "/src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String source = Files.readString(file);
        // Annotations may stand between the comment and the type, but no blank line.
        declaration
            .matcher(source)
            .results()
            .forEach(
                type ->
                    assertThat(
                            source
                                .substring(source.lastIndexOf("\n\n", type.start()), type.start())
                                .strip())
                        .as(file.toString())
                        .startsWith("/**"));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "annotations,dev/annoop/Param,8",
    "runtime,dev/annoop/runtime/Jobs,8",
    "processor,dev/annoop/processor/AnnoopProcessor,17",
    "example-jobs,dev/annoop/examples/WordCountDriver,8"
  })
  void bytecodeLevels(String module, String type, int release) throws IOException {
    assertThat(
            Files.readAllBytes(Project.ROOT.resolve(module + "/target/classes/" + type + ".class"))[
                    7]
                - 44)
        .isEqualTo(release);
  }
}
