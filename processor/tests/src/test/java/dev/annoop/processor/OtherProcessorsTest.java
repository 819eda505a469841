package dev.annoop.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Map;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs that use types which another processor generates in the same build. */
@ParameterizedClass
@EnumSource(Build.Tool.class)
class OtherProcessorsTest {
  @org.junit.jupiter.params.Parameter Build.Tool tool;

  @SupportedAnnotationTypes("*")
  private static final class Generator extends AbstractProcessor {
    private final Map<String, String> files;

    Generator(String text) {
      files = Build.files(text);
    }

    @Override
    public SourceVersion getSupportedSourceVersion() {
      return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
      files.forEach(
          (path, text) -> {
            try (Writer out =
                processingEnv
                    .getFiler()
                    .createSourceFile(path.replace(".java", "").replace('/', '.'))
                    .openWriter()) {
              out.write(text);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
      files.clear();
      return false;
    }
  }

  @Test
  void waitsForTypeArgumentsBasesClassLiteralsAndFieldTypes() {
    Build build =
        Build.of(
            tool,
            """
            @TotalOrder class KeyMapper extends Lines<Key, Text> {}
            @CombineSmallFiles class BaseMapper extends Base {}
            @MapReduceJob(reducer = Red.class) class NamedMapper extends Lines<Text, Text> {}
            class FieldMapper extends Lines<Text, Text> { @Param Mode mode; }
            @CombineSmallFiles class PairMapper extends Lines<Text, Text> {}
            class PairReducer extends Red {}
            """,
            new Generator(
                """
                class Key extends Text {}
                abstract class Base extends Lines<Text, IntWritable> {}
                class Red extends Reduces<Text, Text, Text, IntWritable> {}
                enum Mode { ON }
                """));
    assertThat(build.driver("KeyDriver")).contains("Key.class");
    assertThat(build.driver("BaseDriver")).contains("IntWritable.class");
    assertThat(build.driver("NamedDriver")).contains(".reducer(Red.class");
    assertThat(build.driver("FieldDriver")).contains("Mode.class");
    assertThat(build.driver("PairDriver")).contains(".reducer(PairReducer.class");
  }

  @Test
  void checksAGeneratedTypeOnceItExists() {
    Build build =
        Build.of(
            tool,
            """
            @TotalOrder class AMapper extends Lines<Key, Text> {}
            class AReducer extends Reduces<IntWritable, Text, Text, Text> {}
            """,
            new Generator("class Key extends Text {}"));
    assertThat(build.errors())
        .anyMatch(error -> error.startsWith("AReducer.java:2 [AnnoopTypeMismatch]"));
  }

  @Test
  void aReducerThatArrivesAfterItsDriverIsAnError() {
    String reducer = "class AReducer extends Reduces<Text, Text, Text, Text> {}";
    assertThat(
            Build.of(
                    tool,
                    "@CombineSmallFiles class AMapper extends Lines<Text, Text> {}",
                    new Generator(reducer))
                .errors())
        .singleElement()
        .asString()
        .startsWith("AMapper.java:2 [AnnoopLateClass]");
    assertThat(
            Build.of(
                    tool,
                    "@MapReduceJob(reducer = AReducer.class) class AMapper extends Lines<Text,"
                        + " Text> {}",
                    new Generator(reducer))
                .driver("ADriver"))
        .contains("AReducer.class");
  }

  @Test
  void aTypeThatNeverArrivesIsAnError() {
    assertThat(
            Build.of(
                    tool,
                    "@MapReduceJob(reducer = Missing.class) class AMapper extends Lines<Text, Text>"
                        + " {}")
                .errors())
        .anyMatch(error -> error.startsWith("AMapper.java:2 [AnnoopUnresolved]"));
  }
}
