package dev.annoop.tests.shuffle;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.MarkableIterator;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The same job gives the same output through Annoop's collector and local shuffle as through
 * Hadoop's.
 */
class CollectorPropertyTest extends JobTest {
  private static final String HADOOPS =
      "-Dmapreduce.job.map.output.collector.class=org.apache.hadoop.mapred.MapTask$MapOutputBuffer";
  private static final List<Class<?>> KEYS =
      List.of(
          Text.class,
          BytesWritable.class,
          LongWritable.class,
          IntWritable.class,
          DoubleWritable.class,
          String.class);

  /** Each line is a seed, a count of records, and a count of distinct keys. */
  static class Generate extends Mapper<Object, Text, Object, LongWritable> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      int[] orders =
          Arrays.stream(line.toString().split(" ", -1)).mapToInt(Integer::parseInt).toArray();
      Random random = new Random(orders[0]);
      String type = context.getConfiguration().get("key");
      context
          .getCounter(
              "Collector",
              context
                  .getConfiguration()
                  .get(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR)
                  .split("\\.", 2)[0])
          .increment(1);
      for (int i = 0; i < orders[1]; i++) {
        // Now and then one that is larger than the smallest buffer.
        context.write(
            key(type, new SplittableRandom(random.nextInt(orders[2])), i == 7777 ? 1_200_000 : 0),
            new LongWritable(random.nextInt(1000)));
      }
    }

    private static Object key(String type, SplittableRandom random, int padding) {
      long number = random.nextLong() >> random.nextInt(64);
      String text =
          "id"
              + "é".repeat(random.nextInt(3) * random.nextInt(40) + padding)
              + random
                  .ints(random.nextInt(14), 0, 4)
                  .mapToObj(i -> "\0aAÿ".substring(i, i + 1))
                  .collect(joining());
      return switch (type) {
        case "Text" -> new Text(text);
        case "BytesWritable" -> new BytesWritable(utf8(text));
        case "LongWritable" -> new LongWritable(number);
        case "IntWritable" -> new IntWritable((int) number);
        case "DoubleWritable" -> new DoubleWritable((double) number);
        default -> text;
      };
    }
  }

  static class Sum extends Reducer<Object, LongWritable, Object, LongWritable> {
    @Override
    protected void reduce(Object key, Iterable<LongWritable> values, Context context)
        throws IOException, InterruptedException {
      long sum = 0;
      for (LongWritable value : values) {
        sum += value.get();
      }
      context.write(key, new LongWritable(sum));
    }
  }

  /** Emits two values for each key, and holds the last back until its end. */
  static class Awkward extends Reducer<Text, LongWritable, Text, LongWritable> {
    private Text last;

    @Override
    protected void reduce(Text key, Iterable<LongWritable> values, Context context)
        throws IOException, InterruptedException {
      cleanup(context);
      last = new Text(key);
      long sum = 0;
      for (LongWritable value : values) {
        sum += value.get();
      }
      context.write(key, new LongWritable(sum - 1));
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      if (last != null) {
        context.write(last, new LongWritable(1));
      }
    }
  }

  /** By length, and then backwards. */
  static class Unusual extends ByLength {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return aLength != bLength
          ? aLength - bLength
          : compareBytes(b, bStart, bLength, a, aStart, aLength);
    }
  }

  static class ByLength extends WritableComparator {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return aLength - bLength;
    }
  }

  /** Leaves most partitions empty, and sends one key to several. */
  static class Lopsided extends Partitioner<Object, LongWritable> {
    @Override
    public int getPartition(Object key, LongWritable value, int parts) {
      return value.get() < 500 ? 0 : parts - 1;
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 24);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  @Tag("ci")
  void sameOutput(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    Class<?> key = seed < 18 ? KEYS.get(seed % KEYS.size()) : Text.class;
    JobSpec spec =
        JobSpec.named("test")
            .mapper(Generate.class, key, LongWritable.class)
            .reducer(Sum.class, key, LongWritable.class);
    if (seed >= 6) {
      spec.combiner(key == Text.class && random.nextBoolean() ? Awkward.class : Sum.class);
    }
    if (seed >= 20) {
      spec.sortComparator(Unusual.class).partitioner(Lopsided.class);
    } else if (seed % 5 == 0) {
      spec.descending();
    }
    if (seed >= 22) {
      spec.groupingComparator(ByLength.class);
    }
    write(
        "in/a",
        "1 20000 " + List.of(5, 3000, Integer.MAX_VALUE).get(random.nextInt(3)) + "\n2 5000 100");
    write("in/b", "3 " + random.nextInt(2) * 50 + " 10");
    compare(
        spec,
        "-Dkey=" + key.getSimpleName(),
        "--reducers=" + (1 + random.nextInt(4)),
        "-Dmapreduce.task.io.sort.mb=" + (random.nextInt(3) == 0 ? 20 : 1),
        "-Dmapreduce.task.io.sort.factor=3",
        "-Dmapreduce.map.output.compress=" + (seed % 4 == 1),
        "-Dmapreduce.job.encrypted-intermediate-data=" + (seed % 7 == 3));
  }

  /** Among so many keys, some have equal hashes. */
  @ParameterizedTest
  @ValueSource(ints = {300_000, Integer.MAX_VALUE})
  @Tag("ci")
  void severalBatches(int keys) throws IOException {
    write("in/a", "1 700000 " + keys);
    compare(
        JobSpec.named("test")
            .mapper(Generate.class, LongWritable.class, LongWritable.class)
            .combiner(Sum.class)
            .reducer(Sum.class, LongWritable.class, LongWritable.class),
        "-Dkey=LongWritable",
        "-Dmapreduce.task.io.sort.mb=100");
  }

  private void compare(JobSpec spec, String... options) throws IOException {
    JobResult ours =
        driver(spec)
            .execute(
                args(
                    Stream.concat(Stream.of(options), Stream.of("@/in", "@/ours"))
                        .toArray(String[]::new)));
    JobResult hadoops =
        driver(spec)
            .execute(
                args(
                    Stream.concat(
                            Stream.of(options),
                            Stream.of(
                                HADOOPS,
                                "-Dmapreduce.job.reduce.shuffle.consumer.plugin.class=org.apache.hadoop.mapreduce.task.reduce.Shuffle",
                                "@/in",
                                "@/hadoops"))
                        .toArray(String[]::new)));
    assertThat(ours.counter("Collector", "dev"))
        .isPositive()
        .isEqualTo(hadoops.counter("Collector", "org"));
    assertThat(parts("ours").equals(parts("hadoops"))).as(Arrays.toString(options)).isTrue();
    // Hadoop miscounts the bytes of a record that is larger than its buffer, which only text can
    // be.
    boolean numbers = options[0].matches(".*(Long|Int|Double)Writable");
    for (TaskCounter counter :
        List.of(
            numbers ? TaskCounter.MAP_OUTPUT_BYTES : TaskCounter.MAP_INPUT_RECORDS,
            TaskCounter.MAP_OUTPUT_RECORDS,
            TaskCounter.REDUCE_INPUT_GROUPS)) {
      assertThat(ours.counter(counter))
          .as(counter.name())
          .isPositive()
          .isEqualTo(hadoops.counter(counter));
    }
    assertThat(
            ours.counter(TaskCounter.MAP_OUTPUT_RECORDS)
                - ours.counter(TaskCounter.COMBINE_INPUT_RECORDS)
                + ours.counter(TaskCounter.COMBINE_OUTPUT_RECORDS))
        .isEqualTo(ours.counter(TaskCounter.REDUCE_INPUT_RECORDS));
  }

  @Test
  void valuesComeInTheOrderOfTheInput() throws IOException {
    // Of one size, since Hadoop numbers the tasks from the largest split down.
    List<String> all = IntStream.range(1000, 1600).mapToObj(n -> "key\t" + n).toList();
    for (int file = 0; file < 6; file++) {
      write("in/" + file, String.join("\n", all.subList(100 * file, 100 * file + 100)));
    }
    for (int runsAtOnce : new int[] {2, 3, 5, 6}) {
      assertThat(
              lines(
                  pairs().reducers(1),
                  "--threads=3",
                  "-Dmapreduce.task.io.sort.factor=" + runsAtOnce,
                  "@/in"))
          .isEqualTo(all);
    }
  }

  static class Twice extends Reducer<Object, LongWritable, Object, LongWritable> {
    @Override
    protected void reduce(Object key, Iterable<LongWritable> values, Context context)
        throws IOException, InterruptedException {
      MarkableIterator<LongWritable> again = new MarkableIterator<>(values.iterator());
      again.mark();
      again.forEachRemaining(value -> {});
      again.reset();
      while (again.hasNext()) {
        context.write(key, again.next());
      }
    }
  }

  @Test
  void aCombinerCanReadItsValuesAgain() throws IOException {
    write("in/a", "1 500 20");
    compare(
        JobSpec.named("test")
            .mapper(Generate.class, Text.class, LongWritable.class)
            .combiner(Twice.class)
            .reducer(Sum.class, Text.class, LongWritable.class),
        "-Dkey=Text");
  }

  @Test
  void onAHadoopThatLacksAPrivateClassTheStockShuffleRuns() throws IOException {
    write("in/a", "1 500 20");
    JobSpec spec =
        JobSpec.named("test")
            .mapper(Generate.class, String.class, LongWritable.class)
            .reducer(Sum.class, String.class, LongWritable.class);
    driver(spec).execute(args("-Dkey=String", "@/in", "@/ours"));
    Configuration lacking = new Configuration();
    lacking.setClassLoader(
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.endsWith(".MergeManager")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        });
    JobDriver driver = driver(spec);
    driver.setConf(lacking);

    JobResult stock = driver.execute(args("-Dkey=String", "@/in", "@/stock"));

    assertThat(stock.counter("Collector", "org")).isEqualTo(1);
    assertThat(parts("stock")).isEqualTo(parts("ours"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Text", "BytesWritable", "LongWritable", "IntWritable", "String"})
  void sortedValuesInEitherDirection(String key) throws IOException {
    Class<?> type =
        KEYS.stream().filter(each -> each.getSimpleName().equals(key)).findFirst().orElseThrow();
    JobSpec spec =
        JobSpec.named("test")
            .mapper(Generate.class, type, LongWritable.class)
            .reducer(Reducer.class, type, LongWritable.class)
            .sortValues();
    write("in/a", "1 7000 300");
    write("in/b", "2 7000 300");
    compare(key.length() % 2 == 0 ? spec.descending() : spec, "-Dkey=" + key, "--reducers=2");
  }
}
