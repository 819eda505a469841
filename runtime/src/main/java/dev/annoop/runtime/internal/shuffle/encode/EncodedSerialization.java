package dev.annoop.runtime.internal.shuffle.encode;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes an {@link Encoded}, and reads back the user's object. Hadoop shows a deserialiser one
 * record at a time, so that needs no length.
 */
public final class EncodedSerialization extends Configured implements Serialization<Object> {
  @Override
  public boolean accept(Class<?> type) {
    return Encoded.class.isAssignableFrom(type);
  }

  @Override
  public Serializer<Object> getSerializer(Class<Object> type) {
    return new Writer();
  }

  @Override
  public Deserializer<Object> getDeserializer(Class<Object> type) {
    ShuffleSpec shuffle = JobRuntime.planOf(getConf()).spec.shuffle;
    try {
      return Encoded.Key.class.equals(type) ? keys(shuffle, getConf()) : values(shuffle, getConf());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Values keys(ShuffleSpec shuffle, Configuration conf) throws IOException {
    ObjectCodec keys = ObjectCodec.ofKeys(shuffle, conf);
    // Outside a task, a key is only ever shown.
    return shuffle.aggregator != null && TaskRuntime.attemptOf(conf) != null
        ? new Undecoded(keys)
        : new Keys(keys);
  }

  public static Values values(ShuffleSpec shuffle, Configuration conf) throws IOException {
    ObjectCodec values = new ObjectCodec(shuffle.value, shuffle.plainValue, conf);
    if (shuffle.aggregator != null) {
      return new Undecoded(values);
    }
    return shuffle.held == null
        ? new Values(values)
        : new JoinedValues(new ObjectCodec(shuffle.held, conf), values);
  }

  private static final class Writer implements Serializer<Object> {
    private @Nullable OutputStream out;

    @Override
    public void open(OutputStream stream) {
      out = stream;
    }

    @Override
    public void serialize(Object encoded) throws IOException {
      OrderedEncoder bytes = ((Encoded) encoded).out;
      requireNonNull(out).write(bytes.array, 0, bytes.length);
    }

    @Override
    public void close() throws IOException {
      requireNonNull(out).close();
    }
  }

  /** Reads the values that Annoop has encoded. */
  public static class Values implements Deserializer<Object> {
    final ObjectCodec codec;
    private DataInputBuffer in = new DataInputBuffer();

    Values(ObjectCodec codec) {
      this.codec = codec;
    }

    @Override
    public void open(InputStream stream) {
      in = (DataInputBuffer) stream;
    }

    @Override
    public @Nullable Object deserialize(@Nullable Object last) throws IOException {
      return read(in.getData(), in.getPosition(), in.getLength(), last);
    }

    public @Nullable Object read(byte[] bytes, int from, int to, @Nullable Object last)
        throws IOException {
      return codec.read(bytes, from, to, last);
    }

    @Override
    public void close() {}
  }

  /** Copies the bytes for an aggregate's reducer, which decodes them itself. */
  private static final class Undecoded extends Values {
    Undecoded(ObjectCodec codec) {
      super(codec);
    }

    @Override
    public Object read(byte[] bytes, int from, int to, @Nullable Object last) {
      Bytes copy = last == null ? new Bytes() : (Bytes) last;
      copy.length = 0;
      copy.write(bytes, from, to - from);
      return copy;
    }
  }

  private static final class JoinedValues extends Values {
    private final ObjectCodec held;

    JoinedValues(ObjectCodec held, ObjectCodec streamed) {
      super(streamed);
      this.held = held;
    }

    @Override
    public @Nullable Object read(byte[] bytes, int from, int to, @Nullable Object last)
        throws IOException {
      if (bytes[from] == Encoded.STREAMED) {
        return codec.read(bytes, from + 1, to, null);
      }
      Object value = held.read(bytes, from + 1, to, null);
      return new JoinValues.Held(value, held.heapBytes(value, to - from));
    }
  }

  /**
   * Hadoop reads the key again with each of its values. A key with decimals is decoded each time,
   * since equal bytes may come with other scales.
   */
  private static final class Keys extends Values {
    private final OrderedEncoder lastBytes = new OrderedEncoder();

    Keys(ObjectCodec codec) {
      super(codec);
    }

    @Override
    public @Nullable Object read(byte[] bytes, int from, int to, @Nullable Object last)
        throws IOException {
      int length = Encoded.Key.lengthBefore(bytes, to);
      if (codec.dataType == null) {
        return codec.read(bytes, from, from + length, last);
      }
      int end = Encoded.Key.scalesEnd(bytes, to);
      int scales = from + length + Encoded.Key.sortLength(bytes, to);
      if (last != null
          && scales == end
          && WritableComparator.compareBytes(
                  bytes, from, length, lastBytes.array, 0, lastBytes.length)
              == 0) {
        return last;
      }
      lastBytes.reset();
      lastBytes.write(bytes, from, length);
      return codec.read(bytes, from, end, null);
    }
  }
}
