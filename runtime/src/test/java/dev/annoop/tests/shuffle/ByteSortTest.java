package dev.annoop.tests.shuffle;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that tie on their first bytes, for the collector's sort by bytes. */
class ByteSortTest extends JobTest {
  static class Parse extends Mapper<Object, Text, Object, NullWritable> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {

      Object key =
          switch (context.getMapOutputKeyClass().getSimpleName()) {
            case "IntWritable" -> new IntWritable(Integer.parseInt(line.toString()));
            case "LongWritable" -> new LongWritable(Long.parseLong(line.toString()));
            case "BytesWritable" -> new BytesWritable(line.copyBytes());
            default -> line;
          };
      context.write(key, NullWritable.get());
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {Text.class, BytesWritable.class, IntWritable.class, LongWritable.class})
  void sortsAsTheComparatorDoes(Class<?> key) throws IOException {
    Random random = new Random(1);
    boolean number = key == IntWritable.class || key == LongWritable.class;
    Supplier<String> next =
        () ->
            number
                ? Long.toString(
                    random.nextLong() >> random.nextInt(key == IntWritable.class ? 32 : 0, 64))
                : "x"
                    + "é".repeat(random.nextInt(5) * random.nextInt(20))
                    + random
                        .ints(random.nextInt(12), 0, 3)
                        .mapToObj(i -> "\0aÿ".substring(i, i + 1))
                        .collect(joining());
    List<String> input = Stream.generate(next).limit(20_000).toList();
    write("in", String.join("\n", input));
    Comparator<String> order =
        number ? Comparator.comparing(Long::valueOf) : Comparator.naturalOrder();
    JobSpec spec =
        JobSpec.named("test")
            .mapper(Parse.class, key, NullWritable.class)
            .totalOrder()
            .reducers(3)
            .delimiter(",")
            .charset("raw");
    assertThat(lines(spec, "@/in")).isEqualTo(input.stream().sorted(order).toList());
    assertThat(lines(spec.descending(), "@/in"))
        .isEqualTo(input.stream().sorted(order.reversed()).toList());
  }
}
