package dev.annoop.tests.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.driver.TypedDriver;
import dev.annoop.runtime.fields.Option;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.job.FieldsTest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A driver as a library: typed options in, a result or an exception out, and nothing printed. */
public class FromJavaTest extends JobTest {
  enum Stat {
    LINES,
    UNUSED
  }

  static final class Rejected extends RuntimeException {
    final int code;

    Rejected(int code) {
      super("rejected");
      this.code = code;
    }
  }

  public static class Keep extends Echo {
    static CyclicBarrier allRunning;
    Pattern wanted = Pattern.compile("");
    FieldsTest.Mode mode = FieldsTest.Mode.VERY_SLOW;

    @Override
    protected void setup(Context context) throws IOException {
      try {
        if (context.getConfiguration().getBoolean("together", false)) {
          allRunning.await(1, TimeUnit.MINUTES);
        }
      } catch (Exception e) {
        throw new IOException(e);
      }
    }

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      if (line.toString().equals("reject")) {
        throw new Rejected(7);
      }
      context.getCounter(Stat.LINES).increment(1);
      context.getCounter("Modes", mode.name()).increment(1);
      if (wanted.matcher(line.toString()).find()) {
        super.map(key, line, context);
      }
    }
  }

  static class KeepDriver extends TypedDriver<KeepDriver> {
    KeepDriver withWanted(Pattern value) {
      return with("--wanted", value);
    }

    KeepDriver withMode(FieldsTest.Mode value) {
      return with("--mode", value);
    }

    @Override
    public JobSpec define() {
      return job(Keep.class)
          .combineSmallFiles()
          .totalOrder()
          .samples(500)
          .delimiter("\t")
          .include("*.txt")
          .field(
              Keep.class,
              Option.param("wanted", Pattern.class),
              (mapper, value) -> mapper.wanted = value)
          .field(
              Keep.class,
              Option.param("mode", FieldsTest.Mode.class),
              (mapper, value) -> mapper.mode = value);
    }
  }

  /** Also checks that nothing is printed or left behind. */
  private <T> T quietly(Callable<T> call) {
    AtomicReference<T> result = new AtomicReference<>();
    assertThat(
            capture(
                () -> {
                  result.set(call.call());
                  return 0;
                }))
        .isEqualTo(new Run(0, "", ""));
    return result.get();
  }

  private JobException thrownBy(JobDriver driver, String... args) {
    return quietly(
        () -> catchThrowableOfType(JobException.class, () -> driver.execute(args(args))));
  }

  @BeforeEach
  void input() throws IOException {
    write("in/a.txt", "Apple\nbanana\navocado\n");
  }

  @Test
  void typedOptionsArriveAndTheResultHasTheFigures() throws IOException {
    KeepDriver driver =
        new KeepDriver()
            .withReducers(2)
            .withWanted(Pattern.compile("^a", Pattern.CASE_INSENSITIVE))
            .withMode(FieldsTest.Mode.FAST);
    JobResult result = quietly(() -> driver.execute(args("@/in", "@/out")));

    assertThat(parts("out")).containsExactly("Apple\n", "avocado\n");
    assertThat(
            List.of(
                result.counter(Stat.LINES),
                result.counter("Modes", "FAST"),
                result.counter(Stat.UNUSED),
                result.recordsRead(),
                result.recordsWritten(),
                result.inputBytes(),
                result.outputBytes()))
        .containsExactly(3L, 3L, 0L, 3L, 2L, 21L, 14L);
    assertThat(List.of(result.inputFiles(), result.splits(), result.outputFiles()))
        .containsExactly(1, 1, 2);
    assertThat(result.output()).hasToString("file:" + dir + "/out");
    assertThat(result.jobId()).get().asString().startsWith("job_local");
    assertThat(result.summary()).contains("3 read, 2 written");
  }

  @Test
  void argumentsWinOverWithMethods() throws IOException {
    write("in/b.log", "log\n");
    KeepDriver driver =
        new KeepDriver()
            .withReducers(3)
            .withInclude("*.log")
            .withOverwrite(true)
            .withSetting("mapreduce.output.basename", "part-x")
            .withSetting("a", "b");
    for (int i = 0; i < 2; i++) {
      quietly(() -> driver.execute(args("--reducers", "1", "-Dother=1", "@/in", "@/out")));
    }
    assertThat(parts("out")).containsExactly("log\n");
    assertThat(dir.resolve("out/part-x-r-00000")).exists();
  }

  @Test
  void aDryRunHasAPlanButNoCounters() {
    JobResult plan =
        quietly(() -> new KeepDriver().withDryRun(true).execute(args("@/in", "@/out")));
    assertThat(plan.summary()).contains("dry run", "1 split");
    assertThatThrownBy(() -> plan.counter(Stat.LINES)).hasMessageContaining("dry run");
    assertThat(dir.resolve("out")).doesNotExist();
  }

  @Test
  void aRefusalIsToldFromAFailure() throws IOException {
    for (JobException refusal :
        List.of(
            thrownBy(new KeepDriver(), "@/missing", "@/out"),
            thrownBy(new KeepDriver().withThreads(0), "@/in", "@/out"),
            thrownBy(new KeepDriver(), "--nonsense"))) {
      assertThat(refusal.isRefusal()).isTrue();
      assertThat(refusal.getMessage()).startsWith("test: ").hasLineCount(1);
    }

    write("in/b.txt", "fine\nreject\n");
    JobException failure = thrownBy(new KeepDriver(), "@/in", "@/out");
    assertThat(failure.isRefusal()).isFalse();
    assertThat(failure).hasMessageContaining("b.txt, line 2");
    assertThat(((Rejected) failure.getCause()).code).isEqualTo(7);
    assertThat(failure.inputFile()).get().hasToString("file:" + dir + "/in/b.txt");
  }

  @Test
  void fourJobsAtOnceKeepTheirOwnCountersAndValues() {
    Keep.allRunning = new CyclicBarrier(4);
    List<JobResult> results =
        quietly(
            () -> {
              List<Callable<JobResult>> jobs = new ArrayList<>();
              for (int i = 0; i < 4; i++) {
                String input =
                    write("in-" + i + ".txt", (i + "\nx\n").repeat(100 * (i + 1))).toString();
                KeepDriver driver =
                    new KeepDriver()
                        .withWanted(Pattern.compile("" + i))
                        .withSetting("together", "true");
                jobs.add(() -> driver.execute(input, input + ".out"));
              }
              ExecutorService pool = Executors.newFixedThreadPool(4);
              List<JobResult> all = new ArrayList<>();
              for (Future<JobResult> job : pool.invokeAll(jobs)) {
                all.add(job.get());
              }
              pool.shutdown();
              return all;
            });
    assertThat(results)
        .extracting(result -> result.counter(Stat.LINES))
        .containsExactly(200L, 400L, 600L, 800L);
    assertThat(results)
        .extracting(JobResult::recordsWritten)
        .containsExactly(100L, 200L, 300L, 400L);
  }

  @Test
  void helpShowsEachDefault() {
    assertThat(run(new KeepDriver(), "--help-all").succeeded().out().replaceAll("\\s+", " "))
        .contains(
            "(default: very-slow)",
            "(default: auto)",
            "(default: *.txt)",
            "(default: UTF-8)",
            "(default: 500)",
            "(default: '\\t')");
  }
}
