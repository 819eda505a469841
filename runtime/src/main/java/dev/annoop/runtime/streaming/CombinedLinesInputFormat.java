package dev.annoop.runtime.streaming;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.hadoop.JavaSerializer;
import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.skip.Skips;
import dev.annoop.runtime.internal.input.source.Decoder;
import dev.annoop.runtime.internal.input.source.FileSource;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.source.Planning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.JobID;

/**
 * Packs small files into few map tasks for Hadoop Streaming. Scripts receive the same bytes as with
 * {@code TextInputFormat}; {@code -D annoop.streaming.paths=true} puts the file's path and a tab
 * before each line.
 */
public final class CombinedLinesInputFormat implements InputFormat<LongWritable, Text> {
  private static final String CHARSET = "annoop.input.charset";
  private static final String PATHS = "annoop.streaming.paths";
  private static final String INPUT = "annoop.streaming.input";

  @Override
  public InputSplit[] getSplits(JobConf conf, int hint) throws IOException {
    InputSpec.Builder builder = new InputSpec.Builder().splitAsIn(conf);
    builder.charset = conf.getTrimmed(CHARSET, "raw");
    builder.combined = true;
    InputSpec input =
        builder.build(
            new FileSource(Decoder.lines(builder.charset, conf), FileFilter.of(conf, false)));
    // job.xml is written after this call, and could not hold every delimiter.
    conf.set(INPUT, Base64.getEncoder().encodeToString(JavaSerializer.pack(input)));
    conf.unset(HadoopKeys.RECORD_DELIMITER);
    // Streaming drops the key only for TextInputFormat itself.
    conf.setBooleanIfUnset("stream.map.input.ignoreKey", true);

    List<String> arguments = new ArrayList<>();
    for (Path path : FileInputFormat.getInputPaths(conf)) {
      arguments.add(path.toString());
    }
    Path output = FileOutputFormat.getOutputPath(conf);
    try (Engine engine = Engine.of(conf)) {

      return new InputPlan(
              input,
              new Planning(
                  Internals.jobContext(conf, new JobID()),
                  arguments,
                  input.maxSplitBytes,
                  engine,
                  output,
                  null))
          .splits()
          .toArray(new InputSplit[0]);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  @Override
  public RecordReader<LongWritable, Text> getRecordReader(
      InputSplit split, JobConf conf, Reporter reporter) throws IOException {
    InputSpec input =
        JavaSerializer.unpack(
            Base64.getDecoder().decode(conf.get(INPUT)), InputSpec.class, conf.getClassLoader());
    return new Lines(
        new SplitReader(
            input, Heap.ofThisProcess(), conf, ((CombinedSplit) split).pieces(), Skips.none(input)),
        conf.getBoolean(PATHS, false));
  }

  private static IOException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new IOException(cause);
  }

  private static final class Lines implements RecordReader<LongWritable, Text> {
    private final SplitReader reader;
    private final boolean withPaths;
    private byte[] prefix = {};
    private long bytes;

    Lines(SplitReader reader, boolean withPaths) {
      this.reader = reader;
      this.withPaths = withPaths;
    }

    @Override
    public boolean next(LongWritable offset, Text value) throws IOException {
      try {
        while (!reader.nextKeyValue()) {
          if (!reader.nextPiece()) {
            return false;
          }
          prefix = withPaths ? (reader.piece().path + "\t").getBytes(UTF_8) : prefix;
        }
        Text line = (Text) reader.getCurrentValue();
        offset.set(((LongWritable) reader.getCurrentKey()).get());
        value.set(prefix, 0, prefix.length);
        value.append(line.getBytes(), 0, line.getLength());
        bytes += line.getLength() + 1;
        return true;
      } catch (InterruptedException e) {
        throw interrupted(e);
      }
    }

    @Override
    public LongWritable createKey() {
      return new LongWritable();
    }

    @Override
    public Text createValue() {
      return new Text();
    }

    @Override
    public long getPos() {
      return bytes;
    }

    @Override
    public float getProgress() throws IOException {
      try {
        return reader.getProgress();
      } catch (InterruptedException e) {
        throw interrupted(e);
      }
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
