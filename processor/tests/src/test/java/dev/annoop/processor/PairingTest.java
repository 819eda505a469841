package dev.annoop.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way of making a job. */
@ParameterizedClass
@EnumSource(Build.Tool.class)
class PairingTest {
  @org.junit.jupiter.params.Parameter Build.Tool tool;

  @Test
  void namesPairWhicheverClassIsAnnotated() {
    Build build =
        Build.of(
            tool,
            """
            class AMapper extends Lines<Text, IntWritable> {}
            @TotalOrder class AReducer extends Reduces<Text, IntWritable, Text, Text> {}
            class BMapper extends Lines<Text, IntWritable> {}
            class BCombiner extends IntSumReducer<Text> { @Param int x; }
            class BReducer extends IntSumReducer<Text> {}
            class PlainMapper extends Lines<Text, Text> {}
            """);
    assertThat(build.services()).containsExactly("app.ADriver", "app.BDriver");
    assertThat(build.driver("ADriver"))
        .contains(
            ".mapper(AMapper.class, Text.class, IntWritable.class)",
            ".reducer(AReducer.class, Text.class, Text.class)");
    assertThat(build.driver("BDriver"))
        .contains(".combiner(BCombiner.class)", "combiner.x = value");
  }

  @Test
  void mapperWithoutSuffixIsMapOnly() {
    Build build =
        Build.of(
            tool, "@CombineSmallFiles class ParseHTTPLogs extends Lines<Text, NullWritable> {}");
    assertThat(build.driver("ParseHTTPLogsDriver"))
        .contains("named(\"parse-http-logs\")")
        .doesNotContain("reducer");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/*outer*/", "/*map*/", "/*reduce*/"})
  void nestedClassesMakeTheOuterClassesJob(String annotated) {
    String source =
        """
        /*outer*/ class Count {
          /*map*/ static class Split extends Lines<Text, IntWritable> {}
          static class PreCombiner extends IntSumReducer<Text> {}
          /*reduce*/ static class Add extends IntSumReducer<Text> {}
        }
        """;
    for (String annotation : List.of("@TotalOrder", "@MapReduceJob")) {
      assertThat(Build.of(tool, source.replace(annotated, annotation)).driver("CountDriver"))
          .contains(
              ".mapper(Count.Split.class",
              ".combiner(Count.PreCombiner.class)",
              ".reducer(Count.Add.class");
    }
  }

  @Test
  void namedClassesMakeNoJobOfTheirOwn() {
    Build build =
        Build.of(
            tool,
            """
            @CombineSmallFiles class AMapper extends Lines<Text, Text> {}
            @OutputDelimiter(",") class Red extends Reduces<Text, Text, Text, Text> {}
            @MapReduceJob(mapper = AMapper.class, reducer = Red.class) class One {}
            @OutputDelimiter(";") @MapReduceJob(mapper = AMapper.class, reducer = Red.class) interface Two {}
            """);
    assertThat(build.services()).containsExactly("app.OneDriver", "app.TwoDriver");
    assertThat(build.driver("OneDriver")).contains(".combineSmallFiles()", ".delimiter(\",\")");
    assertThat(build.driver("TwoDriver")).contains(".delimiter(\";\")");
  }

  @Test
  void carrierFillsItsOwnRoleAndDropsItsSuffix() {
    Build build =
        Build.of(
            tool,
            """
            @MapReduceJob(mapper = TokenCounterMapper.class) class TotalsReducer extends IntSumReducer<Text> {}
            @MapReduceJob(reducers = 2) class BMapper extends Lines<Text, Text> {}
            class BReducer extends Reduces<Text, Text, Text, Text> {}
            """);
    assertThat(build.driver("TotalsDriver"))
        .contains(".reducer(TotalsReducer.class, Text.class, IntWritable.class)");
    assertThat(build.driver("BDriver")).contains(".reducer(BReducer.class", ".reducers(2)");
  }

  @Test
  void typesComeThroughGenericBasesAndNeighbours() {
    Build build =
        Build.of(
            tool,
            """
            class Swapped<V, K> extends Lines<K, V> { @Param int n; }
            class DeepMapper extends Swapped<LongWritable, Text> {}
            @MapReduceJob(mapper = RegexMapper.class, combiner = LongSumReducer.class, reducer = LongSumReducer.class) class Grep {}
            @MapReduceJob(mapper = InverseMapper.class, reducer = Reducer.class) class Invert {}
            @MapReduceJob(mapper = Mapper.class, inputFormat = SequenceFileInputFormat.class) class SumReducer extends IntSumReducer<Text> {}
            """);
    assertThat(build.driver("DeepDriver"))
        .contains(".mapper(DeepMapper.class, Text.class, LongWritable.class)");
    assertThat(build.driver("GrepDriver"))
        .contains(".reducer(LongSumReducer.class, Text.class, LongWritable.class)");
    assertThat(build.driver("InvertDriver"))
        .contains(".reducer(Reducer.class, Text.class, LongWritable.class)");
    assertThat(build.driver("SumDriver"))
        .contains(".mapper(Mapper.class, Text.class, IntWritable.class)");
  }

  @Test
  void mapredClassesPairLikeAnyOthers() {
    Build build =
        Build.of(
            tool,
            """
            @CombineSmallFiles class OldMapper extends org.apache.hadoop.mapred.lib.TokenCountMapper<LongWritable> { @Param int n; }
            @TotalOrder class OldReducer extends org.apache.hadoop.mapred.lib.LongSumReducer<Text> {}
            """);
    assertThat(build.driver("OldDriver"))
        .contains(
            ".mapper(OldMapper.class, Text.class, LongWritable.class)",
            ".reducer(OldReducer.class");
  }

  @Test
  void defaultPackageAndNamesThatShadowTheRuntimes() {
    Build build =
        Build.of(
            tool,
            """
            package ;
            class System {}
            class JobSpec {}
            @CombineSmallFiles class Option extends Lines<Text, Text> { @Param String value; @Param char mapper; }
            """);
    assertThat(build.services()).containsExactly("OptionDriver");
  }

  @Test
  void hiddenAndGenericAndDeprecatedMembersCompileWithoutWarnings() {
    Build build =
        Build.of(
            tool,
            """
            abstract class Base<K> extends Maps<K, Text, Text, Text> { @CacheFile Set<String> words; }
            class HidingMapper extends Base<Object> { int words; }
            class Open<K> extends Base<K> {}
            @MapReduceJob(mapper = Open.class) class Generic {}
            @Deprecated @CombineSmallFiles class AgedMapper extends Lines<Text, Text> {}
            """);
    assertThat(build.driver("HidingDriver")).contains("BaseAnnoopAccess::words");
    assertThat(build.driver("GenericDriver")).contains("BaseAnnoopAccess::words");
    assertThat(build.driver("AgedDriver")).contains("@SuppressWarnings(\"deprecation\")");
  }
}
