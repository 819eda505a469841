package dev.annoop.tests.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.sample.TotalOrderPropertyTest;
import dev.annoop.tests.sample.TotalOrderTest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class DriverTest extends JobTest {
  enum Tally {
    LINES
  }

  /** Each input line names a setting, or after a slash a shipped file, to emit. */
  public static class Lookup extends Echo {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      String name = line.toString();
      context.getCounter(Tally.LINES).increment(1);
      super.map(
          key,
          new Text(
              name.startsWith("/")
                  ? Files.readString(Path.of(name.substring(1)))
                  : context.getConfiguration().get(name, "unset")),
          context);
    }
  }

  /** Reuses a static Text, as many mappers do. */
  static class SharedText extends Echo {
    private static final Text WORD = new Text();

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      WORD.set(line);
      Thread.sleep(1);
      super.map(key, WORD, context);
    }
  }

  static class Throws extends Reducer<Text, NullWritable, Text, NullWritable> {
    @Override
    protected void reduce(Text key, Iterable<NullWritable> values, Context context) {
      throw new IllegalStateException("outer", new ArithmeticException("root cause"));
    }
  }

  static class BrokenComparator extends Text.Comparator {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      throw new UnsupportedOperationException("cannot compare");
    }
  }

  @BeforeEach
  void input() throws IOException {
    write("in/a", "k\nj\n");
  }

  @Test
  void mistakesGetOneLineAndWriteNothing() {
    run(echo()).refused("INPUT... and OUTPUT");
    run(echo(), "@/in").refused("INPUT... and OUTPUT");
    run(echo(), "--reducres", "2", "@/in", "@/out")
        .refused("Unknown option '--reducres'", "Did you mean '--reducers'?");
    run(echo(), "--order", "@/in", "@/out").refused("Unknown option '--order'. See --help.");
    run(echo(), "--samples", "2", "@/in", "@/out").refused("Unknown option '--samples'");
    run(echo(), "--reducers", "many", "@/in", "@/out").refused("'many'", "--reducers");
    run(echo(), "--threads", "0", "@/in", "@/out").refused("'0'", "--threads");
    run(echo(), "--max-split-size", "1x", "@/in", "@/out").refused("'1x' is not a size");
    run(echo(), "@/in", "@/out", "--charset").refused("--charset");
    run(echo(), "-D", "k", "@/in", "@/out").refused("KEY=VALUE");
    run(echo(), "-Dk=\u0001", "@/in", "@/out").refused("control character");
    run(echo(), "-conf", "@/missing.xml", "@/in", "@/out").refused("missing.xml");
    run(echo(), "-files", "@/missing", "@/in", "@/out").refused("missing");
    run(echo(), "nosuchscheme://host/in", "@/out").refused("nosuchscheme");
    assertThat(dir.toFile().list()).containsExactly("in");
  }

  @Test
  void shuffledTypesAreCheckedBeforeSubmission() {
    run(
            JobSpec.named("t").mapper(Echo.class, StringBuilder.class, Text.class).reducers(1),
            "@/in",
            "@/out")
        .refused("cannot serialise java.lang.StringBuilder");
    run(
            JobSpec.named("t").mapper(Echo.class, MapWritable.class, Text.class).reducers(1),
            "@/in",
            "@/out")
        .refused("cannot sort");
    run(
            JobSpec.named("t")
                .mapper(Echo.class, TotalOrderPropertyTest.Composite.class, Text.class)
                .reducers(2),
            "@/in",
            "@/out")
        .refused("hashCode");
  }

  @Test
  void hadoopsOptionsWorkInAnyPositionAndTwice() throws IOException {
    write("in/a", "k\nj\n/first.side\n/second\n");
    write("first.side", "1");
    write("x/second.side", "2");
    run(
            job(Lookup.class).totalOrder().reducers(2),
            "-files",
            "@/first.side",
            "@/in",
            "-Dj=a=b",
            "@/out",
            "-D",
            "k=v",
            "-files",
            "@/x/second.side#second")
        .succeeded();
    assertThat(output().lines()).containsExactly("1", "2", "a=b", "v");
    assertThat(Path.of("second")).doesNotExist();
  }

  @Test
  void aShippedFileThatTheWorkingFolderWouldHideIsRefused() throws IOException {
    write("pom.xml", "mine");
    run(echo(), "-files", "@/pom.xml", "@/in", "@/out")
        .refused("in place of the shipped", "@CacheFile");
  }

  @Test
  void namedOptionsWinOverDefinitionsThenConfigureThenAnnotationsThenFiles() throws Exception {
    write(
        "site.xml",
        "<configuration><property><name>mapreduce.job.reduces</name><value>2</value></property></configuration>");
    JobSpec spec = echo().reducer(TotalOrderTest.Count.class, Text.class, IntWritable.class);
    assertThat(reducers(spec, "-conf", "@/site.xml")).isEqualTo("2");
    assertThat(reducers(spec.reducers(3), "-conf", "@/site.xml")).isEqualTo("3");
    assertThat(reducers(spec.configure(job -> job.setNumReduceTasks(4)))).isEqualTo("4");
    assertThat(reducers(spec, "-Dmapred.reduce.tasks=5")).isEqualTo("5");
    assertThat(reducers(spec, "--reducers", "6", "-Dmapreduce.job.reduces=5")).isEqualTo("6");
    assertThat(reducers(spec, "--reducers", "auto")).isEqualTo("1");
    assertThat(
            reducers(
                echo().configure(job -> job.getConfiguration().reloadConfiguration()),
                "-conf",
                "@/site.xml"))
        .isEqualTo("none");
    assertThat(
            capture(
                    () ->
                        ToolRunner.run(
                            driver(spec),
                            args("-Dmapreduce.job.reduces=7", "--dry-run", "@/in", "@/out")))
                .out())
        .containsPattern("Reducers +7");
  }

  private String reducers(JobSpec spec, String... options) {
    String plan =
        run(
                spec,
                Stream.concat(Arrays.stream(options), Stream.of("--dry-run", "@/in", "@/out"))
                    .toArray(String[]::new))
            .succeeded()
            .out();
    return plan.replaceFirst("(?s).*Reducers +(\\w+).*", "$1");
  }

  @ParameterizedTest
  @CsvSource({"100, 4, 1", "200, 1, 1", "200, 2, 2", "200, 4, 3", "600, 2, 3"})
  void automaticReducersUseIdleThreads(long megabytes, int threads, String expected)
      throws IOException {
    try (RandomAccessFile sparse = new RandomAccessFile(write("in/large", "").toFile(), "rw")) {
      sparse.setLength(megabytes << 20);
    }
    JobSpec spec = echo().reducer(TotalOrderTest.Count.class, Text.class, IntWritable.class);
    assertThat(reducers(spec, "--reducers=auto", "--threads=" + threads)).isEqualTo(expected);
  }

  @Test
  void aPlainSortsReducersFollowTheInputsSize() throws IOException {
    try (RandomAccessFile sparse = new RandomAccessFile(write("large", "").toFile(), "rw")) {
      sparse.setLength(600 << 20);
    }
    assertThat(
            reducers(
                echo().reducer(Reducer.class, Text.class, NullWritable.class),
                "--threads=2",
                "@/large"))
        .isEqualTo("3");
  }

  @Test
  void configureMaySetTheInputAndItsFormat() throws IOException {
    write("more", "x\ty\n");
    JobSpec spec =
        echo()
            .configure(
                job -> {
                  job.setInputFormatClass(KeyValueTextInputFormat.class);
                  FileInputFormat.addInputPath(job, hadoopPath("more"));
                });
    assertThat(lines(spec, "@/in")).containsExactly("", "", "y");
  }

  @Test
  void theSummary() {
    Run run = run(job(Lookup.class).reducers(2), "@/in", "@/out").succeeded();
    assertThat(run.out()).isEmpty();
    assertThat(run.err())
        .contains(
            "test finished in",
            "1 file, 4 B in 1 split",
            "2 read, 2 written",
            "the largest is 2.00 times the mean",
            "DriverTest.Tally.LINES = 2",
            dir + "/out");
  }

  @Test
  void localTasksRunOneAtATimeByDefault() throws IOException {
    write("in/a", "a\n".repeat(50));
    write("in/b", "b\n".repeat(50));
    lines(job(SharedText.class), "@/in");
    assertThat(parts("out")).containsExactlyInAnyOrder("a\n".repeat(50), "b\n".repeat(50));
  }

  @Test
  void theUsersBufferSizeIsKept() throws IOException {
    write("in/a", "mapreduce.task.io.sort.mb\n");
    assertThat(lines(job(Lookup.class), "-Dio.sort.mb=77", "@/in")).containsExactly("77");
  }

  @Test
  void failuresGiveTheirCauseInAFewLines() {
    Run reducer =
        run(echo().reducer(Throws.class, Text.class, NullWritable.class), "@/in", "@/out");
    reducer.failed(
        "DriverTest.Throws threw on the key 'j'",
        "IllegalStateException: outer",
        "ArithmeticException: root cause",
        "DriverTest.java:");
    assertThat(reducer.err().lines()).hasSizeLessThan(6);
    run(echo().combiner(Throws.class).reducers(1), "@/in", "@/out").failed("root cause");
    run(echo().sortComparator(BrokenComparator.class).reducers(1), "@/in", "@/out")
        .failed("cannot compare");
    run(JobSpec.named("t").mapper(Echo.class, Text.class, Text.class).reducers(1), "@/in", "@/out")
        .failed("Type mismatch", dir + "/in/a, line 1");
  }
}
