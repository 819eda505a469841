package dev.annoop.tests.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.fields.Option;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.sample.TotalOrderTest;
import java.io.File;
import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.MultipleOutputs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Classes of the older API, with every annotation's runtime. */
class MapredTest extends JobTest {
  static class Letters extends MapReduceBase
      implements org.apache.hadoop.mapred.Mapper<LongWritable, Text, Text, LongWritable> {
    String prefix = "";
    private String file;

    @Override
    public void configure(JobConf conf) {
      file = prefix + new File(conf.get("map.input.file")).getName();
    }

    @Override
    public void map(
        LongWritable offset,
        Text line,
        OutputCollector<Text, LongWritable> output,
        Reporter reporter)
        throws IOException {
      assertThat(file)
          .endsWith(
              ((org.apache.hadoop.mapred.FileSplit) reporter.getInputSplit()).getPath().getName());
      reporter.incrCounter("Old", "lines", 1);
      output.collect(new Text(file + line), new LongWritable(1));
    }
  }

  static class ByLastCharacter extends MapReduceBase
      implements org.apache.hadoop.mapred.Partitioner<Text, LongWritable> {
    @Override
    public int getPartition(Text key, LongWritable value, int parts) {
      return key.charAt(key.getLength() - 1) % parts;
    }
  }

  /** Emits its key after the values have gone by, and on the side too. */
  static class KeyAfterValues extends MapReduceBase
      implements org.apache.hadoop.mapred.Reducer<Text, LongWritable, Text, LongWritable> {
    private MultipleOutputs side;

    @Override
    public void configure(JobConf conf) {
      side = new MultipleOutputs(conf);
    }

    @Override
    @SuppressWarnings("unchecked")
    public void reduce(
        Text key,
        Iterator<LongWritable> values,
        OutputCollector<Text, LongWritable> output,
        Reporter reporter)
        throws IOException {
      long count = 0;
      while (values.hasNext()) {
        count += values.next().get();
      }
      output.collect(key, new LongWritable(count));
      side.getCollector("side", reporter).collect(key, NullWritable.get());
    }

    @Override
    public void close() throws IOException {
      side.close();
    }
  }

  static class Sum extends JobDriver {
    @Override
    public JobSpec define() {
      return letters()
          .combiner(org.apache.hadoop.mapred.lib.LongSumReducer.class)
          .reducer(
              org.apache.hadoop.mapred.lib.LongSumReducer.class, Text.class, LongWritable.class)
          .inputFormat(org.apache.hadoop.mapred.TextInputFormat.class)
          .totalOrder()
          .descending()
          .delimiter(",")
          .field(
              Letters.class,
              Option.param("prefix", String.class),
              (mapper, value) -> mapper.prefix = value);
    }
  }

  private static JobSpec letters() {
    return JobSpec.named("old")
        .mapper(Letters.class, Text.class, LongWritable.class)
        .combineSmallFiles();
  }

  @BeforeEach
  void input() throws IOException {
    write("in/a", "1\n2\n1\n");
    write("in/b", "1\n");
  }

  @Test
  void fieldsAreFilledBeforeConfigureAndCountersCountOnce() throws IOException {
    assertThat(
            run(new Sum(), "--prefix", "x", "--reducers", "2", "@/in", "@/out").succeeded().err())
        .contains("Old.lines = 4");
    assertThat(output()).isEqualTo("xb1,1\nxa2,1\nxa1,2\n");
  }

  @Test
  void partitioners() throws IOException {
    lines(letters().partitioner(ByLastCharacter.class).reducers(2), "@/in");
    assertThat(parts("out")).containsExactly("a2\t1\n", "a1\t1\na1\t1\nb1\t1\n");
  }

  @Test
  void theKeyStaysTheGroupsFirstAndSideOutputsAreCommitted() throws IOException {
    JobSpec spec =
        letters()
            .reducer(KeyAfterValues.class, Text.class, LongWritable.class)
            .groupingComparator(TotalOrderTest.SameLetter.class)
            .configure(
                job ->
                    MultipleOutputs.addNamedOutput(
                        (JobConf) job.getConfiguration(),
                        "side",
                        org.apache.hadoop.mapred.TextOutputFormat.class,
                        Text.class,
                        NullWritable.class));
    assertThat(lines(spec, "@/in")).containsExactly("a1\t3", "b1\t1");
    assertThat(dir.resolve("out/side-r-00000")).hasContent("a1\nb1\n");
  }
}
