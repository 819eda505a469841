package dev.annoop.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.annotation.processing.Processor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RowsFromAJarTest {
  @ParameterizedTest
  @EnumSource
  void theJobsBuildWritesTheClassThatTheJarLacks(Build.Tool tool) {
    Build build =
        Build.of(
            tool,
            """
            @Row class Order { List<Priced> items; }
            @OutputRows(RowFormat.JSON) class AMapper extends Lines<NullWritable, Order> {}
            """);
    assertThat(build.errors()).isEmpty();
    assertThat(build.generated().get("app/OrderAnnoopCodec.java"))
        .contains("field(\"items\", List.class, Priced.class)");
    assertThat(build.generated().get("dev/annoop/processor/library/PricedAnnoopCodec.java"))
        .contains(
            "field(\"price\", BigDecimal.class).descending(true).name(\"unit price\").scale(2)");
  }

  /** Compiles a row without its parameters' names, and then a job that writes it. */
  private static Build withCompiledRow(Path root, String row, List<Processor> processors)
      throws IOException {
    Build.into(
        root, Build.Tool.JAVAC, Build.files("@Row public class Span { " + row + " }"), processors);
    Files.delete(root.resolve("src/app/Span.java"));
    return Build.into(
        root,
        Build.Tool.JAVAC,
        Build.files(
            "@OutputRows(RowFormat.JSON) class AMapper extends Lines<NullWritable, Span> {}"),
        List.of(new AnnoopProcessor()));
  }

  @Test
  void aConstructorWithoutNamesIsNeverGuessed(@TempDir Path root) throws IOException {
    String alike = "final int from, to; Span(int to, int from) { this.from = from; this.to = to; }";
    assertThat(withCompiledRow(root.resolve("alike"), alike, List.of()).errors())
        .singleElement()
        .asString()
        .contains("-parameters");
    assertThat(
            withCompiledRow(root.resolve("processed"), alike, List.of(new AnnoopProcessor()))
                .errors())
        .isEmpty();
    Build unlike =
        withCompiledRow(
            root.resolve("unlike"),
            alike.replace("int from, to", "int from; final long to").replace("int to,", "long to,"),
            List.of());
    assertThat(unlike.errors()).isEmpty();
    assertThat(unlike.generated()).containsKey("app/SpanAnnoopCodec.java");
  }

  @Test
  void aConstructorWithoutNamesMustFillEveryField(@TempDir Path root) throws IOException {
    String row =
        """
        final String name; final int size; \
        Span(String name, String size) { this.name = name; this.size = Integer.parseInt(size); } \
        """;
    assertThat(withCompiledRow(root, row, List.of()).errors())
        .singleElement()
        .asString()
        .contains("it cannot be created");
  }

  @Test
  void fieldsThatDifferOnlyInCaseKeepTheirOwnAccessors(@TempDir Path root) throws IOException {
    String row =
        """
        @Column(name = "shown") private String userName; \
        private String username; \
        String getUserName() { return userName; } \
        String getUsername() { return username; } \
        void setUserName(String value) { userName = value; } \
        void setUsername(String value) { username = value; } \
        """;
    Build build = withCompiledRow(root, row, List.of());
    assertThat(build.errors()).isEmpty();
    assertThat(build.generated().get("app/SpanAnnoopCodec.java"))
        .contains("getUserName()", "getUsername()", "setUserName(", "setUsername(");
  }
}
