package dev.annoop.examples;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputDelimiter;
import dev.annoop.TotalOrder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;

/**
 * From lines of a name, a tab and a score, writes each name once with its scores, highest first.
 */
@CombineSmallFiles
@TotalOrder
@OutputDelimiter("\t")
@MapReduceJob(
    description = "Lists each name's scores, highest first.",
    inputFormat = KeyValueTextInputFormat.class,
    groupingComparator = SecondarySort.ByName.class)
public final class SecondarySort {
  private SecondarySort() {}

  /** The composite key. The shuffle sorts by all of it. */
  static final class NameAndScore implements WritableComparable<NameAndScore> {
    final Text name = new Text();
    long score;

    @Override
    public int compareTo(NameAndScore other) {
      int byName = name.compareTo(other.name);
      return byName != 0 ? byName : Long.compare(other.score, score);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      name.write(out);
      out.writeLong(score);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      name.readFields(in);
      score = in.readLong();
    }

    @Override
    public String toString() {
      return name + " " + score;
    }
  }

  /** Groups by the name alone. No partitioner is needed: total order never cuts a group. */
  static final class ByName implements RawComparator<NameAndScore> {
    private final Text.Comparator names = new Text.Comparator();

    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return names.compare(a, aStart, aLength - Long.BYTES, b, bStart, bLength - Long.BYTES);
    }

    @Override
    public int compare(NameAndScore a, NameAndScore b) {
      return a.name.compareTo(b.name);
    }
  }

  static class Parse extends Mapper<Text, Text, NameAndScore, LongWritable> {
    private final NameAndScore key = new NameAndScore();

    @Override
    protected void map(Text name, Text score, Context context)
        throws IOException, InterruptedException {
      if (!(name.toString() + score).trim().isEmpty()) {
        key.name.set(name);
        key.score = Long.parseLong(score.toString().trim());
        context.write(key, new LongWritable(key.score));
      }
    }
  }

  static class Collect extends Reducer<NameAndScore, LongWritable, Text, List<Long>> {
    @Override
    protected void reduce(NameAndScore key, Iterable<LongWritable> scores, Context context)
        throws IOException, InterruptedException {
      List<Long> ordered = new ArrayList<>();
      scores.forEach(score -> ordered.add(score.get()));
      context.write(key.name, ordered);
    }
  }
}
