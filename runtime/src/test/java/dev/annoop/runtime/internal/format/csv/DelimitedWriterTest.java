package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.internal.settings.OutputSpec;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.junit.jupiter.api.Test;

/** The format on its own, writing to the local disk. */
class DelimitedWriterTest {
  private final Configuration base = new Configuration();

  private String written(
      String delimiter, String lineEnd, Class<?> key, Class<?> value, Object[]... records)
      throws Exception {
    Job job = Job.getInstance(base);
    job.setOutputKeyClass(key);
    job.setOutputValueClass(value);
    OutputSpec.Builder spec = new OutputSpec.Builder();
    spec.delimiter = delimiter;
    spec.lineEnd = lineEnd;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    TaskAttemptContext task =
        new TaskAttemptContextImpl(
            job.getConfiguration(), new TaskAttemptID("t", 0, TaskType.MAP, 0, 0));
    RecordWriter<Object, Object> writer = new DelimitedWriter<>(out, spec.build(), task, List.of());
    for (Object[] record : records) {
      writer.write(record[0], record[1]);
    }
    writer.close(task);
    return out.toString(UTF_8);
  }

  private String row(String delimiter, Object key, Object value) throws Exception {
    return written(delimiter, "\n", Object.class, Object.class, new Object[] {key, value});
  }

  private String rows(String delimiter, String lineEnd, List<List<String>> rows) throws Exception {
    return written(
        delimiter,
        lineEnd,
        NullWritable.class,
        List.class,
        rows.stream().map(row -> new Object[] {null, row}).toArray(Object[][]::new));
  }

  private static String random(Random random, String alphabet, int least, int most) {
    return random
        .ints(least + random.nextInt(most - least + 1), 0, alphabet.length())
        .mapToObj(i -> alphabet.substring(i, i + 1))
        .collect(joining());
  }

  private static List<List<String>> randomRows(Random random, String alphabet) {
    return Stream.generate(
            () ->
                Stream.generate(() -> random(random, alphabet, 0, random.nextInt(8) == 0 ? 40 : 5))
                    .limit(1 + random.nextInt(4))
                    .toList())
        .limit(100)
        .toList();
  }

  @Test
  void commonsCsvReadsBackExactlyTheFieldsWritten() throws Exception {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed * 7919L);
      String delimiter = random(random, seed % 2 == 0 ? "-a" : ",;\t|-aé1\u0001", 1, 4);
      List<List<String>> rows =
          randomRows(random, seed % 3 == 0 ? delimiter + "xyzw" : delimiter + "ab\"\r\n 中");
      String text = rows(delimiter, random.nextBoolean() ? "\n" : "\r\n", rows);
      try (CSVParser parser =
          CSVParser.parse(text, CSVFormat.DEFAULT.builder().setDelimiter(delimiter).build())) {
        assertThat(parser.stream().map(CSVRecord::toList)).as("seed %d", seed).isEqualTo(rows);
      }
    }
  }

  /**
   * Commons CSV knows only the usual line ends, so this oracle is a left-to-right regular
   * expression.
   */
  @Test
  void anyLineEndCanBeReadBack() throws Exception {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed * 7919L);
      String delimiter = random(random, "|;", 1, 3);
      String lineEnd = random(random, "|;", 1, 3);
      if (delimiter.equals(lineEnd)) {
        continue;
      }
      List<List<String>> rows = randomRows(random, "|;x\"");
      String marks =
          Stream.of(delimiter, lineEnd)
              .sorted(Comparator.comparing(mark -> -mark.length()))
              .map(Pattern::quote)
              .collect(joining("|"));
      Matcher field =
          Pattern.compile("\\G(?:\"((?:[^\"]|\"\")*+)\"|(.*?))(" + marks + ")")
              .matcher(rows(delimiter, lineEnd, rows));
      List<List<String>> read = new ArrayList<>();
      for (List<String> row = new ArrayList<>(); field.find(); ) {
        row.add(field.group(1) != null ? field.group(1).replace("\"\"", "\"") : field.group(2));
        if (field.group(3).equals(lineEnd)) {
          read.add(row);
          row = new ArrayList<>();
        }
      }
      assertThat(read).as("seed %d", seed).isEqualTo(rows);
    }
  }

  @Test
  void onlyFieldsThatNeedItAreQuoted() throws Exception {
    assertThat(row(",", new Text("a,b"), new Text("c\nd"))).isEqualTo("\"a,b\",\"c\nd\"\n");
    assertThat(row("----", new Text("a-"), new Text("-b-"))).isEqualTo("\"a-\"-----b-\n");
    assertThat(row("----", new Text("a-b"), new Text("say \"hi\"")))
        .isEqualTo("a-b----\"say \"\"hi\"\"\"\n");
    assertThat(row("-", new IntWritable(-1), new LongWritable(2))).isEqualTo("\"-1\"-2\n");
  }

  @Test
  void typesOfField() throws Exception {
    BytesWritable padded = new BytesWritable("hello world".getBytes(UTF_8));
    padded.setSize(5);
    assertThat(row(",", padded, new DoubleWritable(0.5))).isEqualTo("hello,0.5\n");
    assertThat(
            row(
                ",",
                new ArrayWritable(Text.class, new Text[] {new Text("a"), null}),
                List.of(1, List.of(2L, "x"))))
        .isEqualTo("a,,1,2,x\n");
    assertThat(row(",", null, NullWritable.get())).isEqualTo(",\n");
    assertThat(row(",", Path.of("a/b"), Duration.ZERO)).isEqualTo("a/b,PT0S\n");
    assertThat(
            written(
                ",",
                "\n",
                Text.class,
                NullWritable.class,
                new Object[] {new Text("a"), NullWritable.get()},
                new Object[] {null, null}))
        .isEqualTo("a\n\"\"\n");
  }

  @Test
  void wholeNumbersAreWhatToStringGives() throws Exception {
    List<Long> numbers = new ArrayList<>(List.of(Long.MIN_VALUE, Long.MAX_VALUE, 0L));
    LongStream.iterate(1, power -> power * 10)
        .limit(19)
        .forEach(power -> numbers.addAll(List.of(power, power - 1, -power, 1 - power)));
    assertThat(row(",", numbers.stream().map(LongWritable::new).toList(), List.of()))
        .isEqualTo(numbers.stream().map(Object::toString).collect(joining(",", "", "\n")));
  }
}
