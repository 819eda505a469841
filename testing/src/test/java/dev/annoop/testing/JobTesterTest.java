package dev.annoop.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.driver.TypedDriver;
import dev.annoop.runtime.fields.Option;
import dev.annoop.runtime.fields.SideFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class JobTesterTest {
  enum Stat {
    LINES
  }

  static class Upper extends Mapper<Object, Text, Text, NullWritable> {
    Set<String> skipped = Set.of();

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      if (line.toString().equals("fail")) {
        throw new ArithmeticException("as told");
      }
      // The sampler has a class loader of its own, and with it a copy of every static field.
      if (System.getProperties().get(Upper.class.getName()) instanceof Map<?, ?> loaders
          && context.getJobName().contains("sampling")) {
        @SuppressWarnings("unchecked")
        Map<Object, Object> seen = (Map<Object, Object>) loaders;
        seen.put(getClass().getClassLoader(), "");
      }
      context.getCounter(Stat.LINES).increment(1);
      if (!skipped.contains(line.toString())) {
        context.write(new Text(line.toString().toUpperCase(Locale.ROOT)), NullWritable.get());
      }
    }
  }

  static class UpperDriver extends TypedDriver<UpperDriver> {
    @Override
    public JobSpec define() {
      return JobSpec.named("upper")
          .mapper(Upper.class, Text.class, NullWritable.class)
          .combineSmallFiles()
          .totalOrder()
          .field(
              Upper.class,
              Option.cacheFile("skipped", SideFile.SET),
              (mapper, value) -> mapper.skipped = value);
    }
  }

  @Test
  void givesLinesPartsFilesAndCounters() {
    JobTester.Run run =
        JobTester.of(new UpperDriver().withReducers(2))
            .file("a", "b\nx\n")
            .file("sub/b", "é\n".getBytes(UTF_8))
            .sideFile("skipped", "x\n")
            .options("--compress", "gzip")
            .run();

    assertThat(run.lines()).containsExactly("B", "É");
    assertThat(run.parts()).containsExactly("B\n", "É\n");
    assertThat(run.files()).containsExactly("part-r-00000.gz", "part-r-00001.gz");
    assertThat(run.bytes("part-r-00000.gz")).startsWith(0x1f, 0x8b);
    assertThat(run.counter(Stat.LINES)).isEqualTo(3);
    assertThat(run.result().inputFiles()).isEqualTo(2);
    assertThat(new File(run.result().output().toUri()).getParentFile()).doesNotExist();
  }

  @Test
  void aFailureIsTheJobsOwn() {
    JobException failure =
        catchThrowableOfType(
            JobException.class, JobTester.of(new UpperDriver()).file("a", "fail")::run);
    assertThat(failure).cause().isInstanceOf(ArithmeticException.class);
    assertThat(new File(failure.inputFile().orElseThrow().toUri())).hasName("a").doesNotExist();
  }

  @Test
  void runsLocallyWhateverTheSiteSaysAndWithNoInput() {
    UpperDriver driver = new UpperDriver();
    driver.setConf(new Configuration());
    driver.getConf().set("mapreduce.framework.name", "no-such-cluster");
    driver.getConf().set("fs.defaultFS", "nosuchscheme:///");
    assertThat(JobTester.of(driver).run().lines()).isEmpty();
  }

  @Test
  void filesStayInTheTemporaryFolder() {
    for (String name : List.of("../a", "/a", "")) {
      assertThatThrownBy(() -> JobTester.of(new UpperDriver()).file(name, ""))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void twoHundredRunsLeakNothing(@TempDir Path temp) throws Exception {
    Map<Object, Object> loaders = Collections.synchronizedMap(new WeakHashMap<>());
    String realTemp = System.getProperty("java.io.tmpdir");
    System.setProperty("java.io.tmpdir", temp.toString());
    System.getProperties().put(Upper.class.getName(), loaders);
    try {
      runMany(10);
      long threads = Thread.getAllStackTraces().size();
      long files = openFiles();
      long heap = heapInUse();

      runMany(200);

      assertThat(heapInUse() - heap).as("heap").isLessThan(4 << 20);
      assertThat(Thread.getAllStackTraces().keySet()).hasSizeLessThanOrEqualTo((int) threads + 2);
      assertThat(openFiles()).isLessThanOrEqualTo(files + 2);
      assertThat(loaders).isEmpty();
      assertThat(temp).isEmptyDirectory();
    } finally {
      System.getProperties().remove(Upper.class.getName());
      System.setProperty("java.io.tmpdir", realTemp);
    }
  }

  /** Some sample, and some fail. */
  private static void runMany(int count) {
    for (int i = 0; i < count; i++) {
      JobTester tester =
          JobTester.of(new UpperDriver().withReducers(i % 10 == 0 ? 2 : 1))
              .file("a", "b\na\n")
              .sideFile("skipped", "x");
      if (i % 10 == 5) {
        assertThatThrownBy(tester.file("b", "fail")::run).isInstanceOf(JobException.class);
      } else {
        assertThat(tester.run().lines()).containsExactly("A", "B");
      }
    }
  }

  private static long heapInUse() throws InterruptedException {
    for (int i = 0; i < 3; i++) {
      System.gc();
      Thread.sleep(100);
    }
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  private static long openFiles() {
    return java.lang.management.ManagementFactory.getOperatingSystemMXBean()
            instanceof com.sun.management.UnixOperatingSystemMXBean unix
        ? unix.getOpenFileDescriptorCount()
        : 0;
  }
}
