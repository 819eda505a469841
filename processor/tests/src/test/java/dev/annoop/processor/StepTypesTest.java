package dev.annoop.processor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Drivers carry their types, so the compiler itself refuses a step that is fed the wrong input. */
class StepTypesTest {
  private static Build build(Build.Tool tool, String steps) {
    return Build.of(
        tool,
        """
        @Row class Node { List<Long> edges; }
        @CombineSmallFiles class LoadMapper extends Lines<Long, Node> {}
        @CombineSmallFiles class WordsMapper extends Lines<String, Long> {}
        @Step class RelaxMapper extends Mapper<Long, Node, Long, Node> {}
        @Workflow class Chain {
          void run(dev.annoop.runtime.Flow flow) { %s }
        }
        """
            .formatted(steps));
  }

  @ParameterizedTest
  @EnumSource
  void aGenericMapperIsToldHowToStateItsTypes(Build.Tool tool) {
    String source =
        """
        class Top extends Reducer<LongWritable, Text, LongWritable, Text> {}
        %s @MapReduceJob(mapper = %s.class, reducer = Top.class) class Rank {}
        class Swap extends InverseMapper<Text, LongWritable> {}
        @Workflow class Chain {
          void run(dev.annoop.runtime.Flow flow) {}
        }
        """;
    assertThat(Build.of(tool, source.formatted("", "InverseMapper")).errors())
        .singleElement()
        .asString()
        .contains("AnnoopUnboundType", "@Step");
    assertThat(Build.of(tool, source.formatted("@Step", "Swap")).errors()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void onlyMatchingRecordsCompile(Build.Tool tool) {
    String feed = "flow.finish(new RelaxDriver(), %s);";
    Build right = build(tool, feed.formatted("flow.run(new LoadDriver(), flow.input())"));
    assertThat(right.errors()).isEmpty();
    assertThat(right.services()).contains("app.ChainDriver").doesNotContain("app.RelaxDriver");
    for (String wrong :
        new String[] {"flow.run(new WordsDriver(), flow.input())", "flow.input()"}) {
      assertThat(build(tool, feed.formatted(wrong)).errors())
          .isNotEmpty()
          .allMatch(error -> error.startsWith("Chain.java") && !error.contains("[Annoop"));
    }
  }
}
