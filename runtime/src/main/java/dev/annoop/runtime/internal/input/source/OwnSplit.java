package dev.annoop.runtime.internal.input.source;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.hadoop.mapred.Mapred;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.source.Host;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** A split that a format made itself, serialised until a task's class loader can restore it. */
final class OwnSplit implements Writable {
  private final Text className = new Text();
  private final BytesWritable bytes = new BytesWritable();

  static Piece piece(InputSplit split, Configuration conf)
      throws IOException, InterruptedException {
    Object real = Mapred.unwrap(split);
    OwnSplit own = new OwnSplit();
    own.className.set(real.getClass().getName());
    own.bytes.set(new BytesWritable(new SerDe(conf, real.getClass()).toBytes(real)));
    String[] hosts = split.getLocations();
    return Piece.whole(
            split instanceof FileSplit
                ? ((FileSplit) split).getPath().toString()
                : String.valueOf(split),
            split.getLength())
        .withPayload(own)
        .withLayout(
            Splitting.NONE,
            hosts == null
                ? Collections.emptyList()
                : Stream.of(hosts).map(name -> new Host(name, Host.NO_RACK)).collect(toList()));
  }

  InputSplit restore(Configuration conf) throws IOException {
    return Mapred.split(
        new SerDe(conf, Classes.named(className.toString(), conf)).fromBytes(bytes.copyBytes()));
  }

  @Override
  public void write(DataOutput out) throws IOException {
    className.write(out);
    bytes.write(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    className.readFields(in);
    bytes.readFields(in);
  }
}
