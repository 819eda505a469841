package dev.annoop.runtime.internal.input.source;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.hadoop.mapred.Mapred;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;

/** A split that a format made itself, serialised until a task's class loader can restore it. */
public final class OwnSplit {
  private final String className;
  private final byte[] bytes;

  private OwnSplit(String className, byte[] bytes) {
    this.className = className;
    this.bytes = bytes;
  }

  public static OwnSplit of(InputSplit split, Configuration conf) throws IOException {
    Object real = Mapred.unwrap(split);
    return new OwnSplit(real.getClass().getName(), new SerDe(conf, real.getClass()).toBytes(real));
  }

  public InputSplit restore(Configuration conf) throws IOException {
    try {
      return Mapred.split(new SerDe(conf, conf.getClassByName(className)).fromBytes(bytes));
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  public void write(DataOutput out) throws IOException {
    Text.writeString(out, className);
    new BytesWritable(bytes).write(out);
  }

  public static OwnSplit read(DataInput in) throws IOException {
    String className = Text.readString(in);
    BytesWritable bytes = new BytesWritable();
    bytes.readFields(in);
    return new OwnSplit(className, bytes.copyBytes());
  }
}
