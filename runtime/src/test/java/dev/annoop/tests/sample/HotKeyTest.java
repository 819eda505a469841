package dev.annoop.tests.sample;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A key with a twentieth of the records is found wherever they lie, and only a report names it. */
class HotKeyTest extends JobTest {
  private String summary(int files, int records, IntPredicate isHot, JobSpec spec)
      throws IOException {
    for (int file = 0; file < files; file++) {
      write(
          "in/" + file,
          IntStream.range(file * records / files, (file + 1) * records / files)
              .mapToObj(i -> (isHot.test(i) ? "hot" : i % 5000) + "\n")
              .collect(joining()));
    }
    Run run = run(spec.reducers(2), "--report", "@/run.json", "@/in", "@/out").succeeded();
    return run.out() + run.err();
  }

  private String report() throws IOException {
    return Files.readString(dir.resolve("run.json"));
  }

  @ParameterizedTest
  @CsvSource({
    "1, 2000, first",
    "1, 200000, first",
    "1, 200000, last",
    "1, 200000, periodic",
    "7, 70000, last",
    "7, 70000, periodic"
  })
  void itsShareIsWithinTwoPoints(int files, int records, String place) throws IOException {
    IntPredicate isHot =
        switch (place) {
          case "first" -> i -> i < records / 20;
          case "last" -> i -> i >= records - records / 20;
          default -> i -> i % 20 == 0;
        };
    assertThat(summary(files, records, isHot, echo()))
        .containsPattern("one key has about [3-7]%")
        .doesNotContain("'hot'");
    assertThat(report()).contains("\"key\":\"hot\"");
  }

  @Test
  void recordsCountBeforeTheCombiner() throws IOException {
    assertThat(summary(2, 100_000, i -> i % 20 == 0, echo().combiner(Reducer.class)))
        .containsPattern("one key has about [3-7]%");
  }

  static class NoKeys extends Mapper<Object, Text, NullWritable, Text> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(NullWritable.get(), line);
    }
  }

  @Test
  void nullWritableIsNamedThoughItHasNoBytes() throws IOException {
    JobSpec spec = JobSpec.named("test").mapper(NoKeys.class, NullWritable.class, Text.class);
    assertThat(summary(1, 2000, i -> false, spec)).contains("one key has about 100%");
    assertThat(report()).contains("\"key\":\"(null)\"");
  }

  @Test
  void aKeyThatAPlainSortSpreadsIsNotHot() throws IOException {
    assertThat(summary(1, 2000, i -> i % 2 == 0, echo().totalOrder())).doesNotContain("Hot key");
    assertThat(report()).contains("\"hotKeys\":[]");
  }

  /** With some dozens of keys, one of them is often too frequent in the sample by chance. */
  @Test
  void chanceMakesNoKeyHot() throws IOException {
    for (int keys = 50; keys < 66; keys++) {
      write(
          "in/a",
          new Random(keys).ints(26_000, 0, keys).mapToObj(i -> i + "\n").collect(joining()));
      assertThat(run(echo().reducers(1), "--overwrite", "@/in", "@/out").succeeded().err())
          .as("%d keys", keys)
          .doesNotContain("Hot key");
    }
  }

  @Test
  void evenKeysAreNotNamed() throws IOException {
    assertThat(summary(2, 100_000, i -> false, echo())).doesNotContain("Hot key");
  }
}
