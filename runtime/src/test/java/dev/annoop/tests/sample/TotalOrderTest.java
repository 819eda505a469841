package dev.annoop.tests.sample;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.StandInDriver;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.junit.jupiter.api.Test;

public class TotalOrderTest extends JobTest {
  static class Numbers extends Mapper<Object, Text, LongWritable, NullWritable> {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(new LongWritable(Long.parseLong(line.toString())), NullWritable.get());
    }
  }

  /** Overrides only the byte form, so comparing objects would give another order. */
  static class ShortestFirst extends WritableComparator {
    ShortestFirst() {
      super(Text.class);
    }

    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return aLength != bLength
          ? aLength - bLength
          : compareBytes(a, aStart, aLength, b, bStart, bLength);
    }
  }

  /** Only tells equal from unequal, which is all that Hadoop asks of a grouping comparator. */
  public static class SameLetter extends WritableComparator {
    SameLetter() {
      super(Text.class);
    }

    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return a[aStart + 1] == b[bStart + 1] ? 0 : 1;
    }
  }

  public static class Count extends Reducer<Object, Object, Object, IntWritable> {
    @Override
    protected void reduce(Object key, Iterable<Object> values, Context context)
        throws IOException, InterruptedException {
      int count = 0;
      for (Iterator<Object> all = values.iterator(); all.hasNext(); all.next()) {
        count++;
      }
      context.write(key, new IntWritable(count));
    }
  }

  /** Leaves every kind of trace. */
  static class Messy extends Echo {
    private static final Set<String> SEEN = new HashSet<>();
    private MultipleOutputs<Text, NullWritable> side;

    @Override
    protected void setup(Context context) {
      side = new MultipleOutputs<>(context);
      assertThat(context.getNumReduceTasks()).isEqualTo(2);
    }

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      context.getCounter("Mine", "lines").increment(1);
      side.write(line, NullWritable.get(), context.getConfiguration().get("elsewhere"));
      side.write("named", line, NullWritable.get());
      if (SEEN.add(line.toString())) {
        super.map(key, line, context);
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      side.close();
    }
  }

  /** Its one registered comparator keeps state, as most that extend WritableComparator do. */
  static class SharedKey extends LongWritable {
    static {
      WritableComparator.define(SharedKey.class, new WritableComparator(SharedKey.class, true) {});
    }
  }

  static class SharedKeys extends Mapper<Object, Text, SharedKey, NullWritable> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      SharedKey key = new SharedKey();
      key.set(Long.parseLong(line.toString()));
      context.write(key, NullWritable.get());
    }
  }

  static class ChecksTokens extends Echo {
    @Override
    protected void setup(Context context) {
      assertThat(
              context.getConfiguration().getBoolean(MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, true))
          .isEqualTo(!context.getJobName().contains("sampling"));
    }
  }

  private static JobSpec sort() {
    return echo().totalOrder();
  }

  private static JobSpec numbers() {
    return JobSpec.named("test")
        .mapper(Numbers.class, LongWritable.class, NullWritable.class)
        .totalOrder();
  }

  private List<String> sorted(JobSpec spec, int reducers, String words) throws IOException {
    write("in/a", words.replace(' ', '\n'));
    lines(spec, "--reducers", "" + reducers, "@/in");
    return parts("out").stream().map(part -> part.replace('\n', ' ').trim()).toList();
  }

  @Test
  void theMappersKeysAreSampledNotTheInputs() throws IOException {
    assertThat(sorted(sort(), 2, "d b c a")).containsExactly("a b", "c d");
    assertThat(sorted(numbers(), 3, "1000 -5 20 3 100000 -70"))
        .containsExactly("-70 -5", "3 20", "1000 100000");
  }

  @Test
  void repeatsAndTooFewKeys() throws IOException {
    assertThat(String.join("", sorted(sort(), 4, "a a a b a a a a")).replace(" ", ""))
        .isEqualTo("aaaaaaab");
    assertThat(String.join("", sorted(sort(), 4, "b a"))).isEqualTo("ab");
    assertThat(String.join("", sorted(sort(), 4, "a"))).isEqualTo("a");
    assertThat(sorted(sort(), 4, "")).containsExactly("", "", "", "");
    Files.delete(dir.resolve("in/a"));
    assertThat(lines(sort().reducers(4), "@/in")).isEmpty();
  }

  @Test
  void descendingAndCustomComparators() throws IOException {
    assertThat(sorted(sort().descending(), 3, "a b c d e f")).containsExactly("f e", "d c", "b a");
    assertThat(sorted(sort().sortComparator(ShortestFirst.class), 2, "aaa z bb y"))
        .containsExactly("y z", "bb aaa");
    assertThat(sorted(sort().sortComparator(ShortestFirst.class).descending(), 2, "aaa z bb y"))
        .containsExactly("aaa bb", "z y");
  }

  @Test
  void aComparatorThatKeepsStateIsNeverUsedByTwoThreadsAtOnce() throws IOException {
    List<Long> numbers = new Random(1).longs(300_000).boxed().toList();
    write("in/a", numbers.stream().map(Object::toString).collect(joining("\n")));
    JobSpec spec =
        JobSpec.named("test")
            .mapper(SharedKeys.class, SharedKey.class, NullWritable.class)
            .totalOrder()
            .reducers(4);
    assertThat(lines(spec, "-Dmapreduce.task.io.sort.mb=1", "@/in"))
        .isEqualTo(numbers.stream().sorted().map(Object::toString).toList());
  }

  @Test
  void onlyTheRealJobCancelsTheTokensThatBothUse() throws IOException {
    assertThat(sorted(job(ChecksTokens.class).totalOrder(), 2, "b a")).containsExactly("a", "b");
  }

  static class Connects extends Echo {
    @Override
    protected void setup(Context context) throws IOException {
      try {
        DriverManager.getDriver(StandInDriver.URL);
      } catch (SQLException e) {
        throw new IOException(e);
      }
      if (context.getJobName().contains("sampling")) {
        // The one place that both copies of this class share.
        System.getProperties()
            .put(StandInDriver.URL, new WeakReference<>(getClass().getClassLoader()));
      }
    }
  }

  @Test
  void jdbcDriversServeTheSamplerAndTheTasksAndDoNotKeepTheSamplersClasses() throws Exception {
    // What the JVM starts during its first job keeps the class loader of that moment.
    sorted(job(Connects.class).totalOrder(), 2, "b a");
    assertThat(sorted(job(Connects.class).totalOrder(), 2, "b a")).containsExactly("a", "b");
    WeakReference<?> loader = (WeakReference<?>) System.getProperties().remove(StandInDriver.URL);
    for (int i = 0; i < 50 && loader.get() != null; i++) {
      System.gc();
      Thread.sleep(20);
    }
    assertThat(loader.get()).isNull();
  }

  @Test
  void aGroupIsNeverCut() throws IOException {
    JobSpec grouped =
        sort()
            .groupingComparator(SameLetter.class)
            .reducer(Count.class, Text.class, IntWritable.class);
    assertThat(sorted(grouped, 2, "a1 a2 a3 a4 a5 b1")).containsExactly("a5\t5", "b1\t1");
  }

  @Test
  void aHotKeyIsNamedWhereAReducerForbidsSpreading() throws IOException {
    write(
        "in/a",
        "hot\n".repeat(60) + IntStream.range(0, 40).mapToObj(i -> i + "\n").collect(joining()));
    assertThat(
            run(
                    sort().reducer(Count.class, Text.class, IntWritable.class).reducers(4),
                    "--report",
                    "@/run.json",
                    "@/in",
                    "@/out")
                .succeeded()
                .err())
        .contains("one key has about 60%")
        .doesNotContain("'hot'");
    assertThat(dir.resolve("run.json")).content().contains("\"key\":\"hot\"");
  }

  @Test
  void aHotKeyIsSpreadInAPlainSortByRecordAndTaskAlone() throws IOException {
    List<String> records =
        new ArrayList<>(IntStream.range(0, 4000).mapToObj(i -> "hot\t" + i).toList());
    List<List<Set<String>>> placements = new ArrayList<>();
    for (int run = 0; run < 2; run++) {
      Collections.shuffle(records, new Random(run));
      write("in/a", String.join("\n", records));
      lines(pairs().totalOrder().reducers(4), "@/in");
      placements.add(parts("out").stream().map(part -> Set.copyOf(part.lines().toList())).toList());
    }
    assertThat(placements.get(0))
        .isEqualTo(placements.get(1))
        .allMatch(part -> Math.abs(part.size() - 1000) < 100);
  }

  @Test
  void identicalRecordsAreSpreadByTask() throws IOException {
    for (int file = 0; file < 4; file++) {
      write("in/" + file, "7\n".repeat(10));
    }
    lines(numbers().reducers(4), "@/in");
    assertThat(parts("out")).containsOnly("7\n".repeat(10));
  }

  @Test
  void twoJobsAtOnceKeepTheirOwnSplitPoints() throws IOException {
    write("letters", "a\nb\nc\nd\n");
    write("digits", "1\n2\n3\n4\n");
    capture(
            () -> {
              CompletableFuture<Integer> other =
                  CompletableFuture.supplyAsync(
                      () -> driver(sort().reducers(2)).run(args("@/letters", "@/one")));
              return driver(sort().reducers(2)).run(args("@/digits", "@/two")) + other.get();
            })
        .succeeded();
    assertThat(parts("one")).containsExactly("a\nb\n", "c\nd\n");
    assertThat(parts("two")).containsExactly("1\n2\n", "3\n4\n");
  }

  @Test
  void samplingLeavesNoTrace() throws IOException {
    write("in/a", "b\na\n");
    JobSpec spec =
        job(Messy.class)
            .totalOrder()
            .reducers(2)
            .configure(
                job ->
                    MultipleOutputs.addNamedOutput(
                        job, "named", TextOutputFormat.class, Text.class, NullWritable.class));
    assertThat(run(spec, "-Delsewhere=@/far/side", "@/in", "@/out").succeeded().err())
        .contains("Mine.lines = 2", "2 read");
    assertThat(parts("out")).containsExactly("a\n", "b\n");
    assertThat(dir.resolve("out/named-m-00000")).hasContent("b\na\n");
    assertThat(dir.resolve("far/side-m-00000")).hasContent("b\na\n");
  }

  /** Fails, or waits until it is stopped, anywhere but in one of Hadoop's tasks. */
  static class NeedsATask extends Numbers {
    @Override
    protected void setup(Context context) throws InterruptedException {
      if (!context.getTaskAttemptID().toString().contains("local")) {
        Thread.sleep(context.getConfiguration().getLong("wait", 0));
        throw new IllegalStateException("not in a task");
      }
    }
  }

  @Test
  void whatTheClientCannotSampleAJobDoesWithTheSamePoints() throws IOException {
    write("in/a", new Random(1).longs(50_000).mapToObj(Long::toString).collect(joining("\n")));
    lines(numbers().samples(100).reducers(3), "@/in");
    List<String> expected = parts("out");
    JobSpec needy =
        numbers()
            .mapper(NeedsATask.class, LongWritable.class, NullWritable.class)
            .samples(100)
            .reducers(3);
    lines(needy, "@/in");
    assertThat(parts("out")).isEqualTo(expected);
    lines(needy, "-Dwait=3600000", "-Dannoop.sampling.client.seconds=1", "@/in");
    assertThat(parts("out")).isEqualTo(expected);
  }

  @Test
  void aMapperThatThrowsWhileSamplingIsAFailedTask() throws IOException {
    write("in/a", "1\nx\n");
    run(numbers().reducers(2), "@/in", "@/out")
        .failed(dir + "/in/a, line 2", "NumberFormatException");
    assertThat(dir.resolve("out")).doesNotExist();
  }

  @Test
  void aDryRunPrintsTheSamePointsEachTimeFromTheSamplesAskedFor() throws IOException {
    write("in/a", new Random(1).longs(50_000).mapToObj(Long::toString).collect(joining("\n")));
    JobSpec spec = numbers().samples(1000).reducers(3);
    String plan = run(spec, "--dry-run", "@/in", "@/out").succeeded().out();
    assertThat(plan)
        .contains("1,000 keys", "part 1 starts at '-", "part 2 starts at '")
        .isEqualTo(run(spec, "--dry-run", "@/in", "@/out").out());
    assertThat(run(spec, "--samples", "7", "--dry-run", "@/in", "@/out").out()).contains("7 keys");
    assertThat(run(spec, "--reducers", "1", "--dry-run", "@/in", "@/out").out())
        .doesNotContain("Sample");
    assertThat(dir.resolve("out")).doesNotExist();
  }

  @Test
  void settingsThatDefeatTheOrderAreRefused() throws IOException {
    writeNamed("a");
    run(sort(), "--reducers", "0", "@/in", "@/out").refused("at least one reducer");
    run(sort().configure(job -> job.setPartitionerClass(HashPartitioner.class)), "@/in", "@/out")
        .refused("own partitioner");
  }
}
