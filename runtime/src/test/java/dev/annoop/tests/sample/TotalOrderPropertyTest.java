package dev.annoop.tests.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * For any key type, distribution, comparator and number of parts, the parts are the sorted input.
 */
@Tag("slow")
public class TotalOrderPropertyTest extends JobTest {
  /** Has no raw comparator and no hashCode. */
  public static class Composite implements WritableComparable<Composite> {
    long tens;
    long units;

    @Override
    public String toString() {
      return "composite";
    }

    @Override
    public int compareTo(Composite other) {
      return tens != other.tens ? Long.compare(tens, other.tens) : Long.compare(other.units, units);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      WritableUtils.writeVLong(out, tens);
      out.writeLong(units);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      tens = WritableUtils.readVLong(in);
      units = in.readLong();
    }
  }

  static class SameTens extends WritableComparator {
    SameTens() {
      super(Composite.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes") // Hadoop's signature.
    public int compare(WritableComparable a, WritableComparable b) {
      return ((Composite) a).tens == ((Composite) b).tens ? 0 : -1;
    }
  }

  /** Makes a key of the job's class from the number, and keeps the line as the value. */
  static class Keyed extends Mapper<Object, Text, Object, Text> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      long number = number(line.toString());
      Composite composite = new Composite();
      composite.tens = Math.floorDiv(number, 10);
      composite.units = Math.floorMod(number, 10);
      Object key =
          switch (context.getMapOutputKeyClass().getSimpleName()) {
            case "Text" -> new Text(Long.toString(number));
            case "LongWritable" -> new LongWritable(number);
            case "DoubleWritable" -> new DoubleWritable(number / 8.0);
            case "BytesWritable" ->
                new BytesWritable(ByteBuffer.allocate(8).putLong(number).array());
            default -> composite;
          };
      context.write(key, line);
    }
  }

  /** One output line for each call. */
  static class Join extends Reducer<Object, Text, NullWritable, List<String>> {
    @Override
    protected void reduce(Object key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      List<String> group = new ArrayList<>();
      values.forEach(value -> group.add(value.toString()));
      context.write(NullWritable.get(), group);
    }
  }

  private record Order(Class<?> key, Class<?> comparator, Comparator<Long> oracle) {}

  private static final List<Order> ORDERS =
      List.of(
          new Order(Text.class, null, Comparator.comparing(Object::toString)),
          new Order(
              Text.class,
              TotalOrderTest.ShortestFirst.class,
              Comparator.comparing(
                  Object::toString,
                  Comparator.comparing(String::length).thenComparing(text -> text))),
          new Order(LongWritable.class, null, Comparator.naturalOrder()),
          new Order(
              LongWritable.class,
              LongWritable.DecreasingComparator.class,
              Comparator.reverseOrder()),
          new Order(DoubleWritable.class, null, Comparator.naturalOrder()),
          new Order(BytesWritable.class, null, Long::compareUnsigned),
          new Order(
              Composite.class,
              null,
              Comparator.<Long, Long>comparing(n -> Math.floorDiv(n, 10))
                  .thenComparing(Comparator.reverseOrder())));

  private static long number(String line) {
    return Long.parseLong(line.substring(0, line.indexOf(' ')));
  }

  static IntStream seeds() {
    return IntStream.range(0, 56);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void partsConcatenateToTheSortedInput(int seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    Order order = ORDERS.get(seed % ORDERS.size());
    int shape = seed / ORDERS.size() % 4;
    List<String> records = new ArrayList<>();
    for (int i = random.nextInt(random.nextInt(4) == 0 ? 5 : 3000); i > 0; i--) {
      long number =
          switch (shape) {
            case 0 -> random.nextLong(-100_000, 100_000);
            case 1 -> i;
            case 2 -> (long) (1 / (random.nextDouble() + 1e-6));
            default -> random.nextInt(10) < 6 ? 42 : random.nextLong(-50, 90);
          };
      records.add(number + " #" + i);
    }
    int files = 1 + random.nextInt(3);
    for (int file = 0; file < files; file++) {
      write(
          "in/" + file,
          String.join(
              "\n",
              records.subList(records.size() * file / files, records.size() * (file + 1) / files)));
    }

    JobSpec spec =
        JobSpec.named("test")
            .mapper(Keyed.class, order.key(), Text.class)
            .totalOrder()
            .reducers(2 + random.nextInt(7));
    boolean descending = random.nextBoolean();
    boolean grouped = order.key() == Composite.class && random.nextInt(4) > 0;
    boolean reduces = grouped || random.nextBoolean();
    if (order.comparator() != null) {
      spec.sortComparator(order.comparator());
    }
    if (descending) {
      spec.descending();
    }
    if (grouped) {
      spec.groupingComparator(SameTens.class);
    }
    if (reduces) {
      spec.reducer(Join.class, NullWritable.class, List.class).delimiter(";");
    }
    if (random.nextBoolean()) {
      spec.samples(1 + random.nextInt(50));
    }

    List<List<String>> calls =
        lines(spec, "@/in").stream()
            .map(
                line ->
                    List.of(
                        (reduces ? line : line.substring(line.indexOf('\t') + 1)).split(";", -1)))
            .toList();
    List<String> output = calls.stream().flatMap(List::stream).toList();
    assertThat(output.stream().sorted()).isEqualTo(records.stream().sorted().toList());
    assertThat(output.stream().map(TotalOrderPropertyTest::number).toList())
        .isSortedAccordingTo(descending ? order.oracle().reversed() : order.oracle());
    if (reduces) {
      assertThat(calls.stream().map(call -> Math.floorDiv(number(call.get(0)), grouped ? 10 : 1)))
          .doesNotHaveDuplicates();
    }
  }
}
