package dev.annoop.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pins whole generated files. They are the same on every compiler. */
class GeneratedSourceTest {
  private static String expected(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources/expected", name + ".java"));
  }

  @ParameterizedTest
  @EnumSource
  void wordCount(Build.Tool tool) throws IOException {
    Build build =
        Build.of(
            tool,
            """
            @CombineSmallFiles public class WordCountMapper extends Lines<Text, LongWritable> {
              @CacheFile(required = false) Set<String> stopWords = Collections.emptySet();
              @Param int minLength = 1;
            }
            @TotalOrder(samples = 1000) @OutputDelimiter("----")
              public class WordCountReducer extends Reduces<Text, LongWritable, Text, LongWritable> {}
            """);
    assertThat(build.driver("WordCountDriver")).isEqualTo(expected("WordCountDriver"));
    assertThat(build.services()).containsExactly("app.WordCountDriver");
  }

  @ParameterizedTest
  @EnumSource
  void everyAttributeAndHostileText(Build.Tool tool) throws IOException {
    Build build =
        Build.of(
            tool,
            """
            @MapReduceJob(name = "all", description = "100% */ $L \\"\\\\u0022 þ", combiner = IntSumReducer.class, reducers = 3,
                sortComparator = Text.Comparator.class, groupingComparator = Text.Comparator.class, outputFormat = LazyOutputFormat.class)
              @WholeFile(maxFileSize = "1m") @CombineSmallFiles(maxSplitSize = "64m", mapperPerFile = false)
              @InputFiles(include = {"*.txt", "a/**"}, exclude = "x*", regex = "\\\\d+", filter = Everything.Big.class, recursive = false, charset = "GBK")
              @TotalOrder(descending = true)
              @OutputDelimiter(value = "\\1", lineEnd = "\\r\\n", quote = false, header = {"中", "<error>"})
              public class Everything {
                enum Mode { FAST }
                static class Read extends Maps<NullWritable, BytesWritable, Text, IntWritable> {
                  @Param(required = true) Mode mode;
                  @CacheFile(value = "m.zip", archive = true, description = "A model.") java.io.File model;
                }
                static class Sum extends Reduces<Text, IntWritable, Text, DoubleWritable> {
                  @Param(description = "How.") Mode mode;
                  @Param Double maxURLShare;
                }
                static class Big implements org.apache.hadoop.fs.PathFilter {
                  public boolean accept(org.apache.hadoop.fs.Path path) { return true; }
                }
                @Configure static void tune(Job job) throws java.io.IOException {}
            }
            """);
    assertThat(build.driver("EverythingDriver")).isEqualTo(expected("EverythingDriver"));
  }

  @ParameterizedTest
  @EnumSource
  void anOwnOptionOverridesTheMethodOfABuiltInOne(Build.Tool tool) {
    Build build =
        Build.of(
            tool,
            """
            public class OwnMapper extends Lines<Text, Text> {
              @Param Boolean append;
              @Param int resumeAt;
              @Param String report;
            }
            """);
    assertThat(build.driver("OwnDriver"))
        .contains(
            "@Override\n  public OwnDriver withAppend(boolean value)",
            "@Override\n  public OwnDriver withResumeAt(int value)",
            "}\n\n  public OwnDriver withReport(String value)");
  }

  @ParameterizedTest
  @EnumSource
  void anAggregatedRowMayBeNamedAsATypeOfTheAggregator(Build.Tool tool) {
    for (String row : List.of("Term", "Function")) {
      Build build =
          Build.of(
              tool,
              """
              @Row class NAME { String word; }
              @Row class Total { String word; @Count long uses; }
              @Aggregate(Total.class) class UsesMapper extends Lines<NullWritable, NAME> {}
              """
                  .replace("NAME", row));
      assertThat(build.services()).containsExactly("app.UsesDriver");
    }
  }

  @ParameterizedTest
  @EnumSource
  void annotatedBaseClassFromAnotherJar(Build.Tool tool) throws IOException {
    Build build =
        Build.of(
            tool, "@TotalOrder public class ChildMapper extends AnnotatedBase<IntWritable> {}");
    assertThat(build.driver("ChildDriver")).isEqualTo(expected("ChildDriver"));
    assertThat(build.generated().get("dev/annoop/processor/library/AnnotatedBaseAnnoopAccess.java"))
        .isEqualTo(expected("AnnotatedBaseAnnoopAccess"));
  }
}
