package dev.annoop.processor;

import static org.assertj.core.api.Assertions.assertThat;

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
}
