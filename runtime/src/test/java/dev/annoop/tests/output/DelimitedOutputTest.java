package dev.annoop.tests.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.tests.JobTest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedOutputTest extends JobTest {
  static class Assorted extends Mapper<Object, Object, Object, Object> {
    @Override
    protected void map(Object key, Object value, Context context)
        throws IOException, InterruptedException {
      List<Object> fields =
          Arrays.asList(
              null,
              NullWritable.get(),
              new Text("é\t\"\n"),
              new LongWritable(-5),
              new BytesWritable(utf8("hi")),
              1.5,
              List.of(1));
      for (Object first : fields) {
        for (Object second : fields) {
          context.write(first, second);
        }
      }
    }
  }

  static class Sorter extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      MultipleOutputs<Text, Text> outputs = new MultipleOutputs<>(context);
      outputs.write(key, values.iterator().next(), "by/" + key);
      outputs.write("keys", key, NullWritable.get(), "key-" + key);
      outputs.close();
    }
  }

  static class StockText extends TextOutputFormat<Object, Object> {}

  @BeforeEach
  void input() throws IOException {
    write("in/a", "k\tv,w\n");
  }

  @Test
  void plainOutputHasTheBytesOfTextOutputFormat() throws IOException {
    lines(
        job(Assorted.class).outputFormat(StockText.class),
        "-D",
        HadoopKeys.TEXT_SEPARATOR + "=::",
        "@/in");
    String stock = output();
    lines(job(Assorted.class), "-D", HadoopKeys.TEXT_SEPARATOR + "=::", "@/in");
    assertThat(output()).isEqualTo(stock).contains("68 69::1.5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"\u0001", "\u001f", "\0", "${user.name}", "\t", " ", "a{1,2}", "þ😀", "%41"})
  void anyDelimiterIsWrittenExactly(String delimiter) throws IOException {
    lines(pairs().delimiter(delimiter).lineEnd("." + delimiter), "@/in");
    assertThat(output()).isEqualTo("k" + delimiter + "v,w." + delimiter);
  }

  @Test
  void theDelimiterOptionKnowsEscapesAndWinsOverDefinitions() throws IOException {
    String definition = "-D" + HadoopKeys.TEXT_SEPARATOR + "=\u0002";
    assertThat(lines(pairs(), definition, "@/in")).containsExactly("k\u0002v,w");
    assertThat(lines(pairs().delimiter(";"), definition, "@/in")).containsExactly("k\u0002v,w");
    assertThat(
            lines(pairs().delimiter(";"), definition, "--delimiter", "\\t\\u0001\\\\\\\\x", "@/in"))
        .containsExactly("k\t\u0001\\\\xv,w");
    assertThat(lines(pairs().delimiter(";"), "--delimiter", "----", "@/in"))
        .containsExactly("k----v,w");
    run(pairs().delimiter(";"), "--delimiter", "", "@/in", "@/x").refused("delimiter is empty");
  }

  @Test
  void theDelimiterOptionReadsBytesAndRefusesWhatItCannot() throws IOException {
    JobSpec spec = pairs().delimiter(";");
    assertThat(lines(spec, "--delimiter", "\\x1C", "@/in")).containsExactly("k\u001cv,w");
    assertThat(lines(spec, "--delimiter", "\\001\\0\\xC3\\xBE\\ud83d\\ude00", "@/in"))
        .containsExactly("k\u0001\0þ😀v,w");
    run(spec, "--delimiter", "\\q", "@/in", "@/x").refused("unknown escape \\q");
    run(spec, "--delimiter", "a\\", "@/in", "@/x").refused("unknown escape");
    run(spec, "--delimiter", "\\777", "@/in", "@/x").refused("unknown escape");
    run(spec, "--delimiter", "\\xFE", "@/in", "@/x").refused("not UTF-8");
  }

  @Test
  void quotedFieldsAreCountedUnlessQuotingIsOff() throws IOException {
    assertThat(run(pairs().delimiter(","), "@/in", "@/x").succeeded().err())
        .contains("1 field", "quote = false");
    assertThat(lines(pairs().delimiter(",").quote(false), "@/in")).containsExactly("k,v,w");
  }

  @Test
  void theHeaderOpensEachPartAndFixesTheWidth() throws IOException {
    lines(pairs().delimiter(",").header("a,b", "").reducers(2), "@/in");
    assertThat(parts("out")).containsExactlyInAnyOrder("\"a,b\",\n", "\"a,b\",\nk,\"v,w\"\n");
    run(pairs().delimiter(",").header("one"), "@/in", "@/x").failed("2 fields", "header");
  }

  @Test
  void compression() throws IOException {
    run(pairs().delimiter(";"), "--compress", "gzip", "@/in", "@/gz").succeeded();
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(dir.resolve("gz/part-m-00000.gz")))) {
      assertThat(in).hasContent("k;v,w\n");
    }
    run(pairs(), "--compress", "bz2", "@/in", "@/bz").succeeded();
    assertThat(lines(echo(), "@/bz/*.bz2")).containsExactly("k\tv,w");
    run(pairs(), "--compress", "rar", "@/in", "@/x").refused("Unknown codec", "gzip");
  }

  @Test
  void multipleOutputsAndLazyOutputAreDelimitedToo() throws IOException {
    JobSpec spec =
        pairs()
            .reducer(Sorter.class, Text.class, Text.class)
            .delimiter(",")
            .header("key", "value")
            .configure(
                job -> {
                  LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
                  MultipleOutputs.addNamedOutput(
                      job, "keys", TextOutputFormat.class, Text.class, NullWritable.class);
                });
    lines(spec, "@/in");
    assertThat(parts("out")).isEmpty();
    assertThat(dir.resolve("out/by/k-r-00000")).hasContent("key,value\nk,\"v,w\"\n");
    assertThat(dir.resolve("out/key-k-r-00000")).hasContent("k\n");
    assertThat(
            lines(pairs().outputFormat(LazyOutputFormat.class).delimiter(";").reducers(3), "@/in"))
        .containsExactly("k;v,w");
    assertThat(parts("out")).hasSize(1);
  }
}
