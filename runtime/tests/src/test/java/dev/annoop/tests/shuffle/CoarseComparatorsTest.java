package dev.annoop.tests.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.RowJobs;
import dev.annoop.runtime.JoinReducer;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Comparators may call unequal keys equal. Every record still comes out once, with its own key. */
class CoarseComparatorsTest {
  @Row
  record Person(String name, int age) {}

  enum KeyType {
    TEXT(Text.class),
    STRING(String.class),
    LONG(Long.class),
    ROW(Person.class);

    final Class<?> type;

    KeyType(Class<?> type) {
      this.type = type;
    }

    Object of(int number) {
      return switch (this) {
        case TEXT -> new Text(Integer.toString(number));
        case STRING -> Integer.toString(number);
        case LONG -> (long) number;
        case ROW -> new Person("p", number);
      };
    }
  }

  private static int number(Object key) {
    return key instanceof Person person ? person.age() : Integer.parseInt(key.toString());
  }

  static class ByTens extends Partitioner<Object, Object> implements RawComparator<Object> {
    @Override
    public int getPartition(Object key, Object value, int parts) {
      return number(key) / 10 % parts;
    }

    @Override
    public int compare(Object a, Object b) {
      return number(a) / 10 - number(b) / 10;
    }

    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return compare(
          new String(a, aStart + 1, aLength - 1, UTF_8),
          new String(b, bStart + 1, bLength - 1, UTF_8));
    }
  }

  /** A line is a key's number and the record's id. */
  static class Parse extends Mapper<Object, Text, Object, Long> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] cells = line.toString().split("\t", 2);
      context.write(
          KeyType.valueOf(context.getConfiguration().get("type")).of(Integer.parseInt(cells[0])),
          Long.valueOf(cells[1]));
    }
  }

  static class WriteEach extends Reducer<Object, Long, Object, Long> {
    @Override
    protected void reduce(Object key, Iterable<Long> ids, Context context)
        throws IOException, InterruptedException {
      for (Long id : ids) {
        context.write(key, id);
      }
    }
  }

  static class Pairs extends JoinReducer<Object, Long, Long, Long, Long> {
    @Override
    protected void join(Object key, List<Long> first, Iterable<Long> second, Context context)
        throws IOException, InterruptedException {
      for (Long right : second) {
        for (Long left : first) {
          context.write(left, right);
        }
      }
    }
  }

  /** Ids are as small as keys, so that a value is often the same cached box as its key. */
  private static List<String> lines(long seed, int count) {
    Random random = new Random(seed);
    return IntStream.range(0, count).mapToObj(id -> (10 + random.nextInt(90)) + "\t" + id).toList();
  }

  private static int tens(String line) {
    return line.charAt(0) - '0';
  }

  private static List<String> run(JobSpec spec, KeyType keys, List<String> lines) {
    return JobTester.of(RowJobs.driver(spec.mapper(Parse.class, keys.type, Long.class)))
        .file("a", String.join("\n", lines.subList(0, lines.size() / 2)))
        .file("b", String.join("\n", lines.subList(lines.size() / 2, lines.size())))
        .options("--reducers=3", "-Dtype=" + keys, "-Dmapreduce.task.io.sort.mb=1")
        .run()
        .lines()
        .stream()
        .map(line -> line.replace("p\t", ""))
        .toList();
  }

  private static List<String> sorted(List<String> lines) {
    return lines.stream().sorted().toList();
  }

  @ParameterizedTest
  @EnumSource
  void sorting(KeyType keys) {
    List<String> lines = lines(1, 5000);
    List<String> result =
        run(JobSpec.named("sort").totalOrder().sortComparator(ByTens.class), keys, lines);
    assertThat(sorted(result)).isEqualTo(sorted(lines));
    assertThat(result).isSortedAccordingTo(Comparator.comparing(CoarseComparatorsTest::tens));
  }

  @ParameterizedTest
  @EnumSource
  void grouping(KeyType keys) {
    List<String> lines = lines(2, 60_000);
    JobSpec bySort =
        JobSpec.named("group")
            .sortComparator(ByTens.class)
            .partitioner(ByTens.class)
            .combiner(WriteEach.class)
            .reducer(WriteEach.class, keys.type, Long.class);
    assertThat(sorted(run(bySort, keys, lines))).isEqualTo(sorted(lines));
    JobSpec byGroup =
        JobSpec.named("group")
            .groupingComparator(ByTens.class)
            .partitioner(ByTens.class)
            .reducer(keys == KeyType.ROW ? Reducer.class : WriteEach.class, keys.type, Long.class);
    assertThat(sorted(run(byGroup, keys, lines))).isEqualTo(sorted(lines));
  }

  private static JobTester join(KeyType keys, Class<?> partitioner) {
    JobSpec spec =
        JobSpec.named("join")
            .input("left")
            .mapper(Parse.class, keys.type, Long.class)
            .input("right")
            .mapper(Parse.class, keys.type, Long.class)
            .reducer(Pairs.class, Long.class, Long.class)
            .sortComparator(ByTens.class)
            .partitioner(partitioner);
    return JobTester.of(RowJobs.driver(spec))
        .input("left")
        .file("a", String.join("\n", lines(3, 50)))
        .input("right")
        .file("a", String.join("\n", lines(4, 300)))
        .options("--reducers=4", "-Dtype=" + keys);
  }

  @ParameterizedTest
  @EnumSource
  void joining(KeyType keys) {
    List<String> expected = new ArrayList<>();
    for (String left : lines(3, 50)) {
      lines(4, 300).stream()
          .filter(right -> tens(left) == tens(right))
          .forEach(right -> expected.add(left.substring(3) + right.substring(2)));
    }
    assertThat(sorted(join(keys, ByTens.class).run().lines())).isEqualTo(sorted(expected));
    assertThatThrownBy(join(keys, null)::run).hasMessageContaining("no partitioner");
  }

  @Test
  void aReducerCannotTakeARowThatWouldHaveToChange() {
    JobSpec spec =
        JobSpec.named("group")
            .groupingComparator(ByTens.class)
            .partitioner(ByTens.class)
            .reducer(WriteEach.class, Person.class, Long.class);
    assertThatThrownBy(() -> run(spec, KeyType.ROW, lines(5, 10)))
        .hasMessageContaining("@SortValues");
  }

  static class Count extends Reducer<Object, Long, Object, Long> {
    @Override
    protected void reduce(Object key, Iterable<Long> ids, Context context)
        throws IOException, InterruptedException {
      long count = 0;
      for (Long unused : ids) {
        count++;
      }
      context.write(key, count);
    }
  }

  @Test
  void aKeyThatIsWrittenAfterTheLoopIsTheOneThatTheReducerGot() {
    JobSpec spec =
        JobSpec.named("count")
            .sortComparator(ByTens.class)
            .partitioner(ByTens.class)
            .reducer(Count.class, String.class, Long.class);
    assertThat(run(spec, KeyType.STRING, List.of("12\t0", "11\t1", "12\t2", "13\t3")))
        .containsExactly("12\t4");
  }

  @ParameterizedTest
  @ValueSource(classes = {Reducer.class, WriteEach.class})
  void decimalsKeepTheirScales(Class<?> reducer) {
    List<BigDecimal> keys = Stream.of("1.0", "1.00", "1").map(BigDecimal::new).toList();
    JobSpec spec =
        RowJobs.emitting(BigDecimal.class, keys, Long.class, List.of(1L, 2L, 0L))
            .reducer(reducer, BigDecimal.class, Long.class);
    assertThat(JobTester.of(RowJobs.driver(spec)).file("a", "once").run().lines())
        .containsExactlyInAnyOrder("1.0\t1", "1.00\t2", "1\t0");
  }

  @Row
  record Tagged(int bucket, Map<String, Integer> tags) {}

  @Test
  void aMapKeepsItsOrderInEveryPartition() {
    Map<String, Integer> tags = new LinkedHashMap<>();
    tags.put("z", 1);
    tags.put("a", 2);
    List<Tagged> rows = IntStream.range(0, 20).mapToObj(i -> new Tagged(i, tags)).toList();
    JobSpec spec =
        RowJobs.emitting(
                NullWritable.class, Collections.nCopies(20, NullWritable.get()), Tagged.class, rows)
            .outputRows(RowFormat.JSON, Tagged.class)
            .partitionBy("bucket");
    assertThat(JobTester.of(RowJobs.driver(spec)).file("a", "once").run().lines())
        .hasSize(20)
        .containsOnly("{\"tags\":{\"z\":1,\"a\":2}}");
  }
}
