package dev.annoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Project;
import dev.annoop.internal.JobRules;
import dev.annoop.runtime.driver.TypedDriver;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Package dependencies point one way, and each jar has the bytecode level that it promises. */
class ArchitectureTest {
  /** Each package below the root may use only those after it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "runtime/src/main/java/dev/annoop/runtime/internal |"
            + " cli,exec,plan,engine,sample,run,commit,write,collect,shuffle,split,task,isolate,sidefile,records,table,skip,bytes,mapred,listing,row,spec,files,text,hadoop,fault",
        "processor/src/main/java/dev/annoop/processor | ,writer,check,find,model,types,diagnostics"
      })
  void packagesDependOneWay(String folder, String layers) throws IOException {
    List<String> order = List.of(layers.split(",", -1));
    Path root = Project.ROOT.resolve(folder);
    Pattern reference =
        Pattern.compile(
            "import "
                + Pattern.quote(folder.replaceFirst(".*/java/", "").replace('/', '.'))
                + "\\.(?:([a-z]+)\\.)?[A-Z]");
    List<String> upward = new ArrayList<>();
    for (Path file : sources(root)) {
      String own = root.relativize(file.getParent()).toString();
      assertThat(order).contains(own);
      reference
          .matcher(Files.readString(file))
          .results()
          .map(used -> Objects.toString(used.group(1), ""))
          .filter(used -> order.indexOf(used) < order.indexOf(own))
          .forEach(used -> upward.add(root.relativize(file) + " uses " + used));
    }
    assertThat(upward).isEmpty();
  }

  private static List<Path> sources(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  /** The other packages that may write keys do so in tasks, for that task alone. */
  @Test
  void onTheClientOnlyThePlanWritesHadoopsKeys() throws IOException {
    Pattern write = Pattern.compile("(conf|job)\\s*(\\.|::)(un)?set");
    for (Path file :
        sources(Project.ROOT.resolve("runtime/src/main/java/dev/annoop/runtime/internal"))) {
      if (!file.getParent()
          .getFileName()
          .toString()
          .matches("plan|task|run|mapred|sample|commit")) {
        assertThat(Files.readString(file)).as(file.toString()).doesNotContainPattern(write);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"annotations", "processor", "runtime", "testing", "example-jobs"})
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
    "testing,dev/annoop/testing/JobTester,8",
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

  @Test
  void noFieldCanTakeTheNameOfADriversOwnMethod() {
    assertThat(
            Arrays.stream(TypedDriver.class.getMethods())
                .filter(
                    method ->
                        method.getName().startsWith("with")
                            && method.getParameterCount() == 1
                            && Modifier.isFinal(method.getModifiers()))
                .map(
                    method ->
                        method
                            .getName()
                            .replaceAll("[A-Z]", "-$0")
                            .toLowerCase(Locale.ROOT)
                            .substring(5)))
        .isNotEmpty()
        .allMatch(JobRules::isBuiltIn);
  }
}
