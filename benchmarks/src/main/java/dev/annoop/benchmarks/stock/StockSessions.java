package dev.annoop.benchmarks.stock;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/**
 * The sessions job as an expert would write it for stock Hadoop: a composite key with raw
 * comparators.
 */
public final class StockSessions {
  private static final long GAP = 1800;

  private StockSessions() {}

  /** Gives a job these classes. */
  public static void wire(Job job) {
    job.setMapperClass(Parse.class);
    job.setMapOutputKeyClass(UserAndTime.class);
    job.setMapOutputValueClass(IntWritable.class);
    job.setSortComparatorClass(ByUserAndTime.class);
    job.setGroupingComparatorClass(ByUser.class);
    job.setReducerClass(Count.class);
    job.setOutputValueClass(Text.class);
  }

  static final class UserAndTime implements Writable {
    final Text user = new Text();
    long time;

    @Override
    public void write(DataOutput out) throws IOException {
      user.write(out);
      out.writeLong(time);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      user.readFields(in);
      time = in.readLong();
    }

    @Override
    public int hashCode() {
      return user.hashCode();
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof UserAndTime key && user.equals(key.user) && time == key.time;
    }
  }

  static final class ByUserAndTime extends WritableComparator {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return compareBytes(a, aStart, aLength, b, bStart, bLength);
    }
  }

  static final class ByUser extends WritableComparator {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return compareBytes(a, aStart, aLength - Long.BYTES, b, bStart, bLength - Long.BYTES);
    }
  }

  static final class Parse extends Mapper<LongWritable, Text, UserAndTime, IntWritable> {
    private final UserAndTime key = new UserAndTime();
    private final IntWritable millis = new IntWritable();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      if (offset.get() > 0) {
        String[] cells = line.toString().split(",", -1);
        key.user.set(cells[0]);
        key.time = Long.parseLong(cells[1]);
        millis.set(Integer.parseInt(cells[3]));
        context.write(key, millis);
      }
    }
  }

  static final class Count extends Reducer<UserAndTime, IntWritable, Text, Text> {
    @Override
    protected void reduce(UserAndTime key, Iterable<IntWritable> values, Context context)
        throws IOException, InterruptedException {
      int sessions = 0;
      long millis = 0;
      long last = 0;
      for (IntWritable value : values) {
        sessions += key.time - last > GAP ? 1 : 0;
        millis += value.get();
        last = key.time;
      }
      context.write(key.user, new Text(sessions + "\t" + millis));
    }
  }
}
