package dev.annoop.it;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.properties.CanBeAnnotated;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.annoop.harness.Project;
import dev.annoop.internal.JobRules;
import dev.annoop.runtime.driver.TypedDriver;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.classification.InterfaceAudience;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Package dependencies point one way, and each jar has the bytecode level that it promises. */
class ArchitectureTest {
  private static final String INTERNAL = "dev.annoop.runtime.internal.";
  private static final JavaClasses RUNTIME = classesOf("runtime");

  private static JavaClasses classesOf(String module) {
    return new ClassFileImporter().importPath(Project.ROOT.resolve(module + "/target/classes"));
  }

  /** Each package may use only those after it. */
  private static void checkLayers(JavaClasses code, String prefix, String... layers) {
    String[] packages = Stream.of(layers).map(layer -> prefix + layer).toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage(prefix + "*..")
        .should()
        .resideInAnyPackage(packages)
        .check(code);
    for (int i = 1; i < packages.length; i++) {
      noClasses()
          .that()
          .resideInAPackage(packages[i])
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(Arrays.copyOf(packages, i))
          .check(code);
    }
  }

  @Test
  void packagesDependOneWay() {
    checkLayers(
        RUNTIME,
        INTERNAL,
        """
        inspect compact
        cli workflow run report plan plan.resolve plan.check request engine
        sample task checkpoint output output.write output.commit output.publish steps
        shuffle aggregate shuffle.reduce shuffle.collect shuffle.sort shuffle.encode
        job sidefile
        format format.csv format.json format.text
        input input.skip input.source input.bytes input.list input.text logs compression
        settings files hadoop.isolate hadoop.mapred hadoop
        spi.table spi.sink spi.format spi.source spi.batch spi.read spi.row spi\
        """
            .split("\\s"));
    checkLayers(
        classesOf("processor"),
        "dev.annoop.processor.",
        "writer",
        "check.job",
        "check.flow",
        "check.field",
        "check.row",
        "check",
        "find",
        "model",
        "types",
        "diagnostics");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"formats/avro", "formats/parquet", "formats/orc", "formats/iceberg", "tools"})
  void formatsAndToolsSeeOnlyTheSpi(String module) {
    String own = INTERNAL + module.replaceFirst(".*/", "") + "..";
    seesOnlyTheSpi(classesOf(module), own);
  }

  @Test
  void aConnectorNeedsOnlyTheSpi() {
    seesOnlyTheSpi(
        new ClassFileImporter()
            .importPath(
                Project.ROOT.resolve("runtime/target/test-classes/dev/annoop/tests/connector"))
            .that(nameMatching(".*\\.Ledger.*")),
        "dev.annoop.tests.connector");
  }

  private static void seesOnlyTheSpi(JavaClasses code, String ownPackages) {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage(INTERNAL + ".")
                .and(resideOutsideOfPackages(INTERNAL + "spi..", ownPackages)))
        .check(code);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "annotations",
        "processor",
        "runtime",
        "formats/avro",
        "formats/parquet",
        "formats/orc",
        "formats/iceberg",
        "tools",
        "testing"
      })
  void everyPackageSaysWhatItIsFor(String module) throws IOException {
    try (Stream<Path> files = Files.walk(Project.ROOT.resolve(module + "/src/main/java"))) {
      assertThat(files.filter(Files::isRegularFile).map(Path::getParent).distinct())
          .isNotEmpty()
          .allSatisfy(
              folder ->
                  assertThat(folder.resolve("package-info.java")).content().startsWith("/**"));
    }
  }

  /**
   * The shuffle's plug-ins implement private interfaces. Without those, Hadoop's own shuffle runs.
   */
  @Test
  void hadoopsPrivatePartsAreUsedInOnePlace() {
    DescribedPredicate<CanBeAnnotated> isPrivate =
        annotatedWith(InterfaceAudience.Private.class)
            .or(annotatedWith(InterfaceAudience.LimitedPrivate.class));
    noClasses()
        .that()
        .resideOutsideOfPackages(INTERNAL + "hadoop..", INTERNAL + "shuffle..")
        .should()
        .dependOnClassesThat(isPrivate)
        .orShould()
        .accessTargetWhere(target(isPrivate))
        .check(RUNTIME);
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
