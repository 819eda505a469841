package dev.annoop.examples;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.TotalOrder;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LineRecordReader;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;

/** A number sort in the older {@code mapred} API, whose input format makes the keys. */
@CombineSmallFiles
@TotalOrder
@MapReduceJob(
    description = "Sorts integers with classes of the mapred API.",
    inputFormat = MapredSort.NumberInputFormat.class)
public final class MapredSort {
  private MapredSort() {}

  static class PassOn extends MapReduceBase
      implements Mapper<LongWritable, NullWritable, LongWritable, NullWritable> {
    @Override
    public void map(
        LongWritable number,
        NullWritable none,
        OutputCollector<LongWritable, NullWritable> output,
        Reporter reporter)
        throws IOException {
      output.collect(number, none);
    }
  }

  static class NumberInputFormat extends FileInputFormat<LongWritable, NullWritable> {
    @Override
    protected boolean isSplitable(FileSystem fs, Path file) {
      return new CompressionCodecFactory(fs.getConf()).getCodec(file) == null;
    }

    @Override
    public RecordReader<LongWritable, NullWritable> getRecordReader(
        InputSplit split, JobConf conf, Reporter reporter) throws IOException {
      return new Numbers(new LineRecordReader(conf, (FileSplit) split));
    }
  }

  private static final class Numbers implements RecordReader<LongWritable, NullWritable> {
    private final LineRecordReader lines;
    private final Text line = new Text();

    Numbers(LineRecordReader lines) {
      this.lines = lines;
    }

    @Override
    public boolean next(LongWritable number, NullWritable none) throws IOException {
      while (lines.next(number, line)) {
        String text = line.toString().trim();
        if (!text.isEmpty()) {
          number.set(Long.parseLong(text));
          return true;
        }
      }
      return false;
    }

    @Override
    public LongWritable createKey() {
      return new LongWritable();
    }

    @Override
    public NullWritable createValue() {
      return NullWritable.get();
    }

    @Override
    public long getPos() throws IOException {
      return lines.getPos();
    }

    @Override
    public float getProgress() throws IOException {
      return lines.getProgress();
    }

    @Override
    public void close() throws IOException {
      lines.close();
    }
  }
}
