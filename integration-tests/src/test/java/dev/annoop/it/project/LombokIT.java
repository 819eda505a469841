package dev.annoop.it.project;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.annoop.RowFormat;
import dev.annoop.harness.Command;
import dev.annoop.harness.Compiled;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lombok's classes are rows, whichever processor runs first. */
class LombokIT {
  @TempDir Path dir;

  @Test
  void twoBooleansWithOneGetterDoNotCompile() throws Exception {
    Command.Result javac =
        compile(
            Runtime.version().feature(),
            true,
            "@dev.annoop.Row @lombok.Data class Order { private boolean isOpen, open; }");
    assertThat(javac.exit()).isEqualTo(1);
    assertThat(javac.err()).contains("isOpen and open would share the method isOpen");
  }

  @ParameterizedTest
  @CsvSource({"17,true", "17,false", "25,true", "25,false"})
  void dataValueAndBuilder(int jdk, boolean lombokFirst) throws Exception {
    Project.assumeInMatrix("3.5.0", "plain", jdk);
    assumeTrue(Project.jdk(jdk).isPresent());
    Command.Result javac =
        compile(
            jdk,
            lombokFirst,
            """
            import dev.annoop.*;
            import lombok.*;

            @Row @Value class Order { long id; String note; Buyer buyer; Item item; Tag tag; }
            @Row @Data class Buyer { private String xName; private boolean isNew, is_old; }
            @Row @Data @Builder class Item { private String a; @Column(name = "B") private String b; }
            @Row @Value @Builder class Tag { String name; @Builder.Default int weight = 1; }
            """);
    javac.succeeded();

    String row =
        "{\"id\":1,\"note\":\"n\",\"buyer\":{\"xName\":\"x\",\"isNew\":true,\"is_old\":true},\"item\":{\"a\":\"1\",\"B\":\"2\"},\"tag\":{\"name\":\"t\",\"weight\":5}}\n";
    assertThat(javac.err()).doesNotContain("last round");
    assertThat(
            new Compiled(dir, "Order")
                .read(RowFormat.JSON, TextFiles.write(dir.resolve("in.json"), row)))
        .isEqualTo(row);
  }

  private Command.Result compile(int jdk, boolean lombokFirst, String text) throws Exception {
    Path source = TextFiles.write(dir.resolve("Order.java"), text);
    List<String> processors =
        new ArrayList<>(
            Stream.of("annoop-processor.*", "annoop-annotations.*", "javapoet.*")
                .map(jar -> Project.dependency(jar).toString())
                .toList());
    processors.add(lombokFirst ? 0 : processors.size(), Project.dependency("lombok.*").toString());

    return new Command(
            dir,
            Map.of(),
            Project.jdk(jdk).get().resolve("bin/javac"),
            "--release",
            17,
            "-processorpath",
            String.join(File.pathSeparator, processors),
            "-cp",
            Stream.of(
                    "annoop-annotations.*", "annoop-runtime-(?!tests).*", "lombok.*", "jspecify.*")
                .map(jar -> Project.dependency(jar).toString())
                .collect(joining(File.pathSeparator)),
            "-d",
            dir,
            source)
        .await();
  }
}
