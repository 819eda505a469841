package dev.annoop.benchmarks.stock;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/**
 * The join as an expert would write it for stock Hadoop: a tag at the end of the key, raw
 * comparators, and values that stay bytes.
 */
public final class StockJoin {
  private static final byte[] USER = {'0'};
  private static final byte[] EVENT = {'1'};

  private StockJoin() {}

  /** Gives a job these classes. Its input is the events. */
  public static void wire(Job job, org.apache.hadoop.fs.Path users) throws IOException {
    FileInputFormat.addInputPath(job, users);
    job.setMapperClass(Tag.class);
    job.setOutputValueClass(Text.class);
    job.setPartitionerClass(ByUserHash.class);
    job.setGroupingComparatorClass(ByUser.class);
    job.setReducerClass(Join.class);
  }

  /** One mapper for both, since {@code MultipleInputs} could not combine them into two splits. */
  static final class Tag extends Mapper<LongWritable, Text, Text, Text> {
    private final Text key = new Text();
    private final Text value = new Text();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      if (offset.get() > 0) {
        String[] cells = line.toString().split(",", -1);
        key.set(cells[0]);
        key.append(cells.length == 2 ? USER : EVENT, 0, 1);
        value.set(cells.length == 2 ? cells[1] + "\t" : cells[1] + "\t" + cells[3]);
        context.write(key, value);
      }
    }
  }

  static final class ByUserHash extends Partitioner<Text, Text> {
    @Override
    public int getPartition(Text key, Text value, int parts) {
      return (WritableComparator.hashBytes(key.getBytes(), key.getLength() - 1) & Integer.MAX_VALUE)
          % parts;
    }
  }

  static final class ByUser extends WritableComparator {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return compareBytes(a, aStart, aLength - 1, b, bStart, bLength - 1);
    }
  }

  static final class Join extends Reducer<Text, Text, Text, Text> {
    private final Text user = new Text();
    private final Text row = new Text();

    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      List<byte[]> countries = new ArrayList<>();
      user.set(key.getBytes(), 0, key.getLength() - 1);
      for (Text value : values) {
        if (key.getBytes()[key.getLength() - 1] == USER[0]) {
          countries.add(value.copyBytes());
          continue;
        }
        for (byte[] country : countries) {
          row.set(country, 0, country.length);
          row.append(value.getBytes(), 0, value.getLength());
          context.write(user, row);
        }
      }
    }
  }
}
