package dev.annoop.tests.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.MapFile;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class InputFormatTest extends JobTest {
  private final Configuration conf = new Configuration();

  private static JobSpec through(Class<?> format) {
    return job(Echo.class).inputFormat(format);
  }

  /** A user's format: one record for each split, which says what the split was. */
  public static class SplitNames extends FileInputFormat<NullWritable, Text> {
    @Override
    protected boolean isSplitable(JobContext job, org.apache.hadoop.fs.Path file) {
      return file.getName().startsWith("cut");
    }

    @Override
    public RecordReader<NullWritable, Text> createRecordReader(
        InputSplit split, TaskAttemptContext task) {
      FileSplit file = (FileSplit) split;
      return new RecordReader<>() {
        private int calls;

        @Override
        public void initialize(InputSplit same, TaskAttemptContext context) {}

        @Override
        public boolean nextKeyValue() {
          return calls++ == 0;
        }

        @Override
        public NullWritable getCurrentKey() {
          return NullWritable.get();
        }

        @Override
        public Text getCurrentValue() {
          return new Text(
              file.getPath().getName() + " " + file.getStart() + "+" + file.getLength());
        }

        @Override
        public float getProgress() {
          return Float.NaN;
        }

        @Override
        public void close() {}
      };
    }
  }

  private List<String> writeSequenceFile(String name, int records) throws IOException {
    List<String> values =
        IntStream.range(0, records).mapToObj(i -> name + " value number " + i).toList();
    try (SequenceFile.Writer out =
        SequenceFile.createWriter(
            conf,
            SequenceFile.Writer.file(hadoopPath(name)),
            SequenceFile.Writer.keyClass(IntWritable.class),
            SequenceFile.Writer.valueClass(Text.class),
            SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE))) {
      for (String value : values) {
        out.append(new IntWritable(), new Text(value));
      }
    }
    return values;
  }

  @Test
  void aUsersFormatSuppliesItsReaderAndWhetherToCut() throws IOException {
    write("in/cut", "12345678");
    write("in/s/12:30", "12345678");
    assertThat(lines(through(SplitNames.class).combineSmallFiles().maxSplitSize("4"), "@/in"))
        .containsExactlyInAnyOrder("cut 0+4", "cut 4+4", "12:30 0+8");
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        SequenceFileInputFormat.class,
        org.apache.hadoop.mapred.SequenceFileInputFormat.class
      })
  void sequenceFilesAndMapFiles(Class<?> format) throws IOException {
    List<String> expected = new ArrayList<>(writeSequenceFile("in/large", 10_000));
    expected.addAll(writeSequenceFile("in/s/12-small", 2));
    try (MapFile.Writer out =
        new MapFile.Writer(
            conf,
            hadoopPath("in/map"),
            MapFile.Writer.keyClass(IntWritable.class),
            MapFile.Writer.valueClass(Text.class))) {
      out.append(new IntWritable(1), new Text("from the map file"));
      expected.add("from the map file");
    }
    Collections.sort(expected);
    assertThat(
            lines(through(format).combineSmallFiles().maxSplitSize("10"), "@/in").stream().sorted())
        .isEqualTo(expected);
    assertThat(lines(through(format).totalOrder().reducers(3), "@/in")).isEqualTo(expected);
    assertThat(lines(through(format).recursive(false).exclude("large"), "@/in"))
        .containsExactly("from the map file");
  }

  @Test
  void aStaleChecksumIsNamedAndTheFileStaysWhereItIs() throws IOException {
    writeSequenceFile("in/a", 5);
    byte[] edited = Files.readAllBytes(dir.resolve("in/a"));
    edited[edited.length - 1]++;
    write("in/a", edited);
    run(through(SequenceFileInputFormat.class), "@/in", "@/out").failed(dir + "/in/.a.crc");
    assertThat(dir.resolve("in/a")).hasBinaryContent(edited);
  }

  @Test
  void aCharsetThatTheFormatWouldIgnoreIsRefused() throws IOException {
    writeNamed("a");
    run(through(TextInputTest.OwnText.class), "--charset", "GBK", "@/in", "@/out")
        .refused("would ignore the charset GBK");
    assertThat(lines(through(TextInputTest.OwnText.class), "--charset", "raw", "@/in"))
        .containsExactly("a");
  }

  @Test
  void aFormatsReaderOpensNamesWithAColon() throws IOException {
    writeNamed("12:30.log");
    assertThat(lines(through(TextInputTest.OwnText.class), "@/in")).containsExactly("12:30.log");
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        NLineInputFormat.class, CombineTextInputFormat.class,
        org.apache.hadoop.mapred.lib.NLineInputFormat.class,
            org.apache.hadoop.mapred.lib.CombineTextInputFormat.class
      })
  void aFormatThatMakesItsOwnSplitsKeepsThem(Class<?> format) throws IOException {
    write("in[1]/a", "3\n1\n");
    write("in[1]/s/b", "2\n");
    write("in1/wrong", "9\n");
    assertThat(lines(through(format).totalOrder().reducers(2), "@/in[1]"))
        .containsExactly("1", "2", "3");
    assertThat(run(through(format), "--dry-run", "@/in[1]", "@/x").out())
        .contains(format.getName().contains("NLine") ? "3 splits" : "1 split");
    run(through(format).combineSmallFiles(), "@/in1", "@/x").refused("makes its own splits");
    run(through(format), "--include", "a", "@/in1", "@/x").refused("makes its own splits");
    run(through(format), "@/missing", "@/x").refused("does not exist");
  }
}
