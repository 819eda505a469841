package dev.annoop.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.testing.JobTester;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class TextExamplesTest {
  @Test
  void grepNamesEachLinesFile() {
    JobTester.Run run =
        JobTester.of(
                new GrepDriver().withPattern(Pattern.compile("^error", Pattern.CASE_INSENSITIVE)))
            .file("a.log", "ok\nERROR 1\n")
            .file("target/b.log", "error 2\n")
            .run();

    assertThat(run.lines()).containsExactly(run.inputPath("a.log") + "\tERROR 1");
  }

  @Test
  void sortNumbersNamesALineThatIsNoNumber() {
    JobTester numbers = JobTester.of(new SortNumbersDriver()).file("a", "10\n-3\n9\n");
    assertThat(numbers.run().lines()).containsExactly("-3", "9", "10");

    assertThatThrownBy(numbers.file("b", "ten")::run)
        .hasMessageContaining("/b, line 1")
        .hasCauseInstanceOf(NumberFormatException.class);
  }
}
