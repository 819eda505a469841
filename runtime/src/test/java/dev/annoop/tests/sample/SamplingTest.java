package dev.annoop.tests.sample;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.OtherFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The sample is unbiased, so parts are even, and it reads little. */
@Tag("slow")
class SamplingTest extends JobTest {
  private final Random random = new Random(1);

  static class OneInAThousand extends Echo {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      if (line.toString().endsWith("000")) {
        super.map(key, line, context);
      }
    }
  }

  /** Lines that start with 0 emit twenty keys. */
  static class Uneven extends Echo {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      for (int i = line.charAt(0) == '0' ? 20 : 1; i > 0; i--) {
        super.map(key, line, context);
      }
    }
  }

  /** Throws unless it sees a header, and then every line. */
  static class Strict extends Echo {
    private long expected;

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      assertThat(Long.parseLong(line.toString())).isEqualTo(expected++);
      super.map(key, line, context);
    }
  }

  static class ByHeader extends Echo {
    private boolean sawHeader;

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      if (sawHeader) {
        super.map(key, line, context);
      }
      sawHeader |= line.toString().equals("header");
    }
  }

  static class Content extends Mapper<Text, Text, Text, NullWritable> {
    @Override
    protected void map(Text path, Text content, Context context)
        throws IOException, InterruptedException {
      context.write(content, NullWritable.get());
    }
  }

  private static String text(LongStream numbers) {
    return numbers
        .mapToObj(number -> Long.toString(10_000_000_000L + number).substring(1))
        .collect(joining("\n", "", "\n"));
  }

  private String randomText(int lines) {
    return text(random.longs(lines, 0, 10_000_000_000L));
  }

  /** The largest part over the mean. */
  private double imbalance(JobSpec spec, int reducers) throws IOException {
    assertThat(lines(spec.combineSmallFiles().totalOrder().reducers(reducers), "@/in"))
        .isNotEmpty()
        .isSorted();
    LongSummaryStatistics sizes =
        parts("out").stream().mapToLong(part -> part.lines().count()).summaryStatistics();
    return sizes.getMax() / sizes.getAverage();
  }

  @Test
  void aMapperThatKeepsOneLineInAThousand() throws IOException {
    write("in/a", randomText(1_500_000));
    assertThat(imbalance(job(OneInAThousand.class), 16)).isLessThan(1.25);
  }

  @Test
  void aFewLargeGzipFilesOfSortedLines() throws IOException {
    write("in/a.gz", gzip(utf8(text(LongStream.range(0, 300_000)))));
    write("in/b.gz", gzip(utf8(randomText(50_000))));
    write("in/c.gz", gzip(utf8(text(LongStream.range(300_000, 400_000)))));
    assertThat(imbalance(job(Echo.class), 16)).isLessThan(1.05);
  }

  @Test
  void oneLargeFileAmongManySmallOnes() throws IOException {
    write("in/large", text(LongStream.range(0, 600_000)));
    for (int file = 0; file < 2000; file++) {
      write(
          "in/small/" + (10_000 + file),
          text(LongStream.range(0, 100).map(i -> 1_000_000 + random.nextInt(1_000_000))));
    }
    assertThat(imbalance(job(Echo.class), 4)).isLessThan(1.08);
  }

  @Test
  void aMapperThatEmitsManyKeysForSomeLines() throws IOException {
    write("in/a", randomText(200_000));
    assertThat(imbalance(job(Uneven.class), 4)).isLessThan(1.1);
  }

  @Test
  void wholeFilesOfUnequalSize() throws IOException {
    for (int file = 0; file < 400; file++) {
      write("in/" + file, (1000 + file) + "x".repeat(file * 100));
    }
    assertThat(imbalance(job(Content.class).wholeFile(Text.class, Text.class), 4)).isLessThan(1.1);
  }

  @Test
  void mappersThatKeepStateBetweenLines() throws IOException {
    write("in/a", text(LongStream.range(0, 200_000)));
    assertThat(imbalance(job(Strict.class).samples(1000), 4)).isLessThan(1.1);
    write("in/a", "header\n" + randomText(200_000));
    assertThat(imbalance(job(ByHeader.class).samples(1000), 4)).isLessThan(1.2);
  }

  @Test
  void readsASmallShareOfALargeInput() throws IOException {
    byte[] block = utf8(randomText(100_000));
    Path file = write("in/a", "");
    for (int i = 0; i < 100; i++) {
      Files.write(file, block, StandardOpenOption.APPEND);
    }
    new org.apache.hadoop.fs.Path("other:/").getFileSystem(configuredWithOther());
    long before = OtherFileSystem.bytesRead();
    run(echo().totalOrder().reducers(4), OtherFileSystem.OPTION, "--dry-run", "other:@/in", "@/out")
        .succeeded();
    assertThat(OtherFileSystem.bytesRead() - before).isPositive().isLessThan(Files.size(file) / 10);
  }

  private static Configuration configuredWithOther() {
    Configuration conf = new Configuration();
    conf.set("fs.other.impl", OtherFileSystem.class.getName());
    return conf;
  }
}
