package dev.annoop.tests.shuffle;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.harness.Everything;
import dev.annoop.harness.Everything.Flat;
import dev.annoop.harness.Everything.Point;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.Samples;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes into the shuffle comes out, in the stated order. */
@Tag("slow")
class RowShuffleTest {
  private static final List<Object> KEYS = new ArrayList<>();
  private static final List<List<Object>> GROUPS = new ArrayList<>();

  static class Keep extends Reducer<Object, Object, NullWritable, NullWritable> {
    @Override
    protected void reduce(Object key, Iterable<Object> values, Context context) {
      KEYS.add(key);
      GROUPS.add(new ArrayList<>());
      values.forEach(
          value ->
              GROUPS
                  .get(GROUPS.size() - 1)
                  .add(value instanceof LongWritable number ? number.get() : value));
    }
  }

  private static void shuffle(JobSpec spec, String... options) {
    KEYS.clear();
    GROUPS.clear();
    JobTester.of(RowJobs.driver(spec.reducer(Keep.class, NullWritable.class, NullWritable.class)))
        .file("a", "once")
        .options("--threads=1")
        .options(options)
        .run();
  }

  /** The order that the docs state, written on the objects. */
  @SuppressWarnings("unchecked")
  private static int compare(Object a, Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    }
    if (a instanceof Point p && b instanceof Point q) {
      return compare(Arrays.asList(q.x(), p.y()), Arrays.asList(p.x(), q.y()));
    }
    if (a instanceof Everything p && b instanceof Everything q) {
      return compare(
          Arrays.asList(p.flat(), p.texts(), p.matrix(), p.points(), q.point()),
          Arrays.asList(q.flat(), q.texts(), q.matrix(), q.points(), p.point()));
    }
    if (a instanceof Record) {
      return compare(Samples.fields(a), Samples.fields(b));
    }
    if (a instanceof List<?> list) {
      return Arrays.compare(list.toArray(), ((List<?>) b).toArray(), RowShuffleTest::compare);
    }
    if (a instanceof Map<?, ?> map) {
      return compare(entries(map), entries((Map<?, ?>) b));
    }
    if (a instanceof String || a instanceof UUID) {
      return Arrays.compare(
          a.toString().codePoints().toArray(), b.toString().codePoints().toArray());
    }
    return a instanceof byte[] bytes
        ? Arrays.compareUnsigned(bytes, (byte[]) b)
        : ((Comparable<Object>) a).compareTo(b);
  }

  private static List<?> entries(Map<?, ?> map) {
    return map.entrySet().stream()
        .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
        .sorted(RowShuffleTest::compare)
        .toList();
  }

  private static List<String> shown(Stream<?> values) {
    return values.map(Samples::show).sorted().toList();
  }

  private static void checkAsKeysAndValues(Class<?> type, List<?> all) {
    shuffle(RowJobs.emitting(type, all, type, all));
    assertThat(shown(GROUPS.stream().flatMap(List::stream))).isEqualTo(shown(all.stream()));
    assertThat(shown(all.stream())).containsAll(shown(KEYS.stream()));
    for (int i = 0; i < KEYS.size(); i++) {
      Object key = KEYS.get(i);
      assertThat(GROUPS.get(i)).allMatch(value -> compare(key, value) == 0);
      assertThat(i == 0 || compare(KEYS.get(i - 1), key) < 0).as(Samples.show(key)).isTrue();
    }
  }

  static IntStream fields() {
    return IntStream.range(0, Flat.class.getRecordComponents().length);
  }

  @ParameterizedTest
  @MethodSource("fields")
  void eachPlainType(int field) {
    Class<?> type =
        java.lang.invoke.MethodType.methodType(Flat.class.getRecordComponents()[field].getType())
            .wrap()
            .returnType();
    checkAsKeysAndValues(
        type,
        Stream.generate(new Samples(field, false)::flat)
            .limit(500)
            .map(row -> Samples.fields(row).get(field))
            .toList());
  }

  @Test
  void nestedRows() {
    List<Everything> rows = Stream.generate(new Samples(1, false)::everything).limit(3000).toList();
    checkAsKeysAndValues(Everything.class, rows);
    // With the earlier fields equal, the later ones decide.
    checkAsKeysAndValues(
        Everything.class,
        rows.stream()
            .map(row -> new Everything(null, null, row.matrix(), row.points(), row.point()))
            .toList());
  }

  /** Passes all on, backwards. */
  static class Unruly extends Reducer<Object, Object, Object, Object> {
    @Override
    protected void reduce(Object key, Iterable<Object> values, Context context)
        throws IOException, InterruptedException {
      List<Object> all = new ArrayList<>();
      values.forEach(
          value ->
              all.add(
                  0,
                  value instanceof LongWritable number ? new LongWritable(number.get()) : value));
      for (Object value : all) {
        context.write(key, value);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void valuesAreSortedAcrossSpillsAndCombiners(boolean combined) {
    List<Flat> rows = Stream.generate(new Samples(2, true)::flat).limit(20_000).toList();
    JobSpec spec =
        RowJobs.emitting(
                Everything.Colour.class, rows.stream().map(Flat::colour).toList(), Flat.class, rows)
            .sortValues("maybe DESC", "decimal", "text desc");
    shuffle(
        combined ? spec.combiner(Unruly.class) : spec,
        "--reducers=3",
        "-Dmapreduce.task.io.sort.mb=1");
    assertThat(KEYS).hasSize(4).doesNotHaveDuplicates();
    assertThat(shown(GROUPS.stream().flatMap(List::stream))).isEqualTo(shown(rows.stream()));
    GROUPS.forEach(
        group ->
            assertThat(group.stream().map(Flat.class::cast).toList())
                .isSortedAccordingTo(
                    (a, b) ->
                        compare(
                            Arrays.asList(b.maybe(), a.decimal(), b.text()),
                            Arrays.asList(a.maybe(), b.decimal(), a.text()))));
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true", "false,false"})
  void writablesMixWithPlainTypesUnderTotalOrder(boolean plainKey, boolean plainValue) {
    List<Long> numbers = new Random(3).longs(3000, -500, 500).boxed().toList();
    List<String> names =
        numbers.stream().map(n -> "k".repeat(n % 2 == 0 ? 1 : 300) + Math.floorMod(n, 40)).toList();
    JobSpec spec =
        JobSpec.named("sort")
            .mapper(
                Parse.class,
                plainKey ? String.class : Text.class,
                plainValue ? Long.class : LongWritable.class)
            .sortValues()
            .descending()
            .combiner(Unruly.class);
    List<String> expected =
        IntStream.range(0, 3000)
            .boxed()
            .sorted(Comparator.comparing(names::get).reversed().thenComparing(numbers::get))
            .map(i -> names.get(i) + "\t" + numbers.get(i))
            .toList();
    JobTester.Run run =
        JobTester.of(RowJobs.driver(spec))
            .file(
                "a",
                IntStream.range(0, 3000)
                    .mapToObj(i -> names.get(i) + " " + numbers.get(i))
                    .collect(joining("\n")))
            .options("--reducers=3", "-Dkey=" + plainKey, "-Dvalue=" + plainValue)
            .run();
    assertThat(run.lines()).isEqualTo(expected);
    assertThat(run.parts()).allMatch(part -> part.lines().count() > 700);
  }

  static class Parse extends Mapper<Object, Text, Object, Object> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] parts = line.toString().split(" ", 2);
      long number = Long.parseLong(parts[1]);
      context.write(
          context.getConfiguration().getBoolean("key", false) ? parts[0] : new Text(parts[0]),
          context.getConfiguration().getBoolean("value", false)
              ? (Object) number
              : new LongWritable(number));
    }
  }

  static class ByLength extends Partitioner<String, Long>
      implements org.apache.hadoop.io.RawComparator<String> {
    @Override
    public int getPartition(String key, Long value, int parts) {
      return key.length() % parts;
    }

    @Override
    public int compare(String a, String b) {
      return a.length() - b.length();
    }

    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  void partitionersAndComparatorsGetTheObjects() {
    shuffle(
        RowJobs.emitting(
                String.class, List.of("bb", "z", "aa", "y"), Long.class, List.of(1L, 2L, 3L, 4L))
            .partitioner(ByLength.class)
            .groupingComparator(ByLength.class),
        "--reducers=2");
    assertThat(GROUPS).containsExactlyInAnyOrder(List.of(3L, 1L), List.of(4L, 2L));
  }

  @Test
  void aComparatorThatWouldGetOurBytesIsRefused() {
    JobSpec spec =
        RowJobs.emitting(String.class, List.of(), Long.class, List.of())
            .configure(job -> job.setCombinerKeyGroupingComparatorClass(ByLength.class));
    assertThatThrownBy(() -> shuffle(spec)).hasMessageContaining("combiner's grouping comparator");
  }

  @Test
  void aSerialisationOfTheUsersWins() {
    JobSpec spec = RowJobs.emitting(Text.class, List.of(new Text("a")), String.class, List.of("b"));
    JobTester plain = JobTester.of(RowJobs.driver(spec.reducers(1))).file("a", "once");
    long ours = plain.run().counter(TaskCounter.MAP_OUTPUT_BYTES);
    JobTester.Run java =
        plain
            .options(
                "-Dio.serializations=org.apache.hadoop.io.serializer.WritableSerialization,org.apache.hadoop.io.serializer.JavaSerialization")
            .run();
    assertThat(java.lines()).containsExactly("a\tb");
    assertThat(java.counter(TaskCounter.MAP_OUTPUT_BYTES)).isGreaterThan(ours);
  }
}
