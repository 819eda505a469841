package dev.annoop.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Compiling only some classes, as an IDE does, gives the jobs that compiling all of them would. */
@ParameterizedClass
@EnumSource(Build.Tool.class)
class IncrementalTest {
  @org.junit.jupiter.params.Parameter Build.Tool tool;
  @TempDir Path root;

  @BeforeEach
  void fullBuild() throws IOException {
    compile(
        """
        @CombineSmallFiles class AMapper extends Lines<Text, IntWritable> {}
        class PlainMapper extends Lines<Text, IntWritable> {}
        package other;
        @TotalOrder class BMapper extends Lines<Text, IntWritable> {}
        class BReducer extends IntSumReducer<Text> {}
        """);
  }

  private Build compile(String text) throws IOException {
    return Build.into(root, tool, Build.files(text), List.of(new AnnoopProcessor()));
  }

  @Test
  void aFileNeedsNoClassOfItsOwnName() throws IOException {
    String source =
        Build.files("@Row record Hit(String path) {}").get("app/Hit.java")
            + "@CombineSmallFiles class WeekMapper extends Lines<Text, Hit> {}";
    assertThat(
            Build.into(root, tool, Map.of("app/Week.java", source), List.of(new AnnoopProcessor()))
                .driver("WeekDriver"))
        .contains("WeekMapper.class");
  }

  @Test
  void aNewReducerJoinsItsJob() throws IOException {
    Build build = compile("class AReducer extends IntSumReducer<Text> {}");
    if (tool == Build.Tool.ECJ) {
      // Outside Eclipse, this compiler lets no processor replace a class that is on the class path.
      assertThat(build.errors())
          .singleElement()
          .asString()
          .contains("app.ADriver", "rebuild from clean");
      return;
    }
    assertThat(build.driver("ADriver")).contains(".reducer(AReducer.class");
    assertThat(build.services()).containsExactly("app.ADriver", "other.BDriver");
  }

  @Test
  void aNewAnnotatedReducerFindsItsMapper() throws IOException {
    Build build = compile("@TotalOrder class PlainReducer extends IntSumReducer<Text> {}");
    assertThat(build.driver("PlainDriver")).contains(".mapper(PlainMapper.class", ".totalOrder()");
    assertThat(build.services()).containsExactly("app.ADriver", "app.PlainDriver", "other.BDriver");
  }

  @Test
  void aClassThatIsNoLongerAJobLeavesTheListAlone() throws IOException {
    assertThat(compile("class AMapper extends Lines<Text, IntWritable> {}").services())
        .containsExactly("other.BDriver");
  }

  @Test
  void aReducerThatNoLongerFitsIsAnError() throws IOException {
    assertThat(compile("package other;\nclass BReducer extends LongSumReducer<Text> {}").errors())
        .singleElement()
        .asString()
        .contains("AnnoopTypeMismatch");
  }
}
