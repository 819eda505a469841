package dev.annoop.runtime.internal.hadoop;

import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.jspecify.annotations.Nullable;

/** Turns objects of one class into the bytes that the shuffle would hold, and back. */
public final class SerDe {
  private final Bytes out = new Bytes();
  private final DataInputBuffer in = new DataInputBuffer();
  private final Serializer<Object> serializer;
  private final Deserializer<Object> deserializer;

  // These three types are most of what is shuffled, and are far quicker without a stream.
  private final boolean texts;
  private final boolean longs;
  private final boolean ints;

  public SerDe(Configuration conf, Class<?> type) throws IOException {
    texts = type == Text.class && isUsual(conf, type);
    longs = type == LongWritable.class && isUsual(conf, type);
    ints = type == IntWritable.class && isUsual(conf, type);
    Class<Object> erased = Classes.erased(type);
    Serialization<Object> serialization = Classes.erased(check(conf, type));
    serializer = serialization.getSerializer(erased);
    serializer.open(out);
    deserializer = serialization.getDeserializer(erased);
    deserializer.open(in);
  }

  /** False for a Writable that a serialisation of the user's has taken over. */
  public static boolean isUsual(Configuration conf, Class<?> type) throws Refusal {
    return !Writable.class.isAssignableFrom(type)
        || check(conf, type).getClass() == WritableSerialization.class;
  }

  public static @Nullable Object find(Configuration conf, Class<?> type) {
    return new SerializationFactory(conf).getSerialization(type);
  }

  /** Refuses a class that no configured serialisation accepts. */
  public static Object check(Configuration conf, Class<?> type) throws Refusal {
    Object serialization = find(conf, type);
    if (serialization == null) {
      throw Refusal.of(
          "Hadoop cannot serialise %s. Make it a @Row, implement Writable, or add a serialisation"
              + " to io.serializations.",
          type.getName());
    }
    return serialization;
  }

  /** Refuses a map output key or value of an undeclared class, with Hadoop's message. */
  public static void checkType(String what, Object given, Class<?> wanted) throws IOException {
    if (given.getClass() != wanted) {
      throw new IOException(
          "Type mismatch in "
              + what
              + " from map: expected "
              + wanted.getName()
              + ", received "
              + given.getClass().getName());
    }
  }

  /** Serialises into a buffer that the next call overwrites. */
  public Bytes write(Object value) throws IOException {
    out.length = 0;

    if (texts) {
      Text text = (Text) value;
      out.writeText(text.getBytes(), text.getLength());
    } else if (longs) {
      long number = ((LongWritable) value).get();
      out.writeHighBytes(number, Long.BYTES);
    } else if (ints) {
      out.writeInt(((IntWritable) value).get());
    } else {
      serializer.serialize(value);
    }
    return out;
  }

  public byte[] toBytes(Object value) throws IOException {
    write(value);
    return Arrays.copyOf(out.array, out.length);
  }

  public Object fromBytes(byte[] bytes) throws IOException {
    return read(bytes, 0, bytes.length, null);
  }

  public Object read(byte[] bytes, int from, int length, @Nullable Object reuse)
      throws IOException {
    if (longs && reuse != null) {
      ((LongWritable) reuse).set(WritableComparator.readLong(bytes, from));
      return reuse;
    }
    if (ints && reuse != null) {
      ((IntWritable) reuse).set(WritableComparator.readInt(bytes, from));
      return reuse;
    }
    in.reset(bytes, from, length);
    return deserializer.deserialize(reuse);
  }

  /** Copies a value, into {@code reuse} if the serialisation can. */
  public Object copy(Object value, @Nullable Object reuse) throws IOException {
    write(value);
    return read(out.array, 0, out.length, reuse);
  }
}
