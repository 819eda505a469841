package dev.annoop.runtime.internal.shuffle;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.row.OrderedWriter;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.task.JobRuntime;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@link Packet}, and reads back what it was made from. Hadoop shows a deserialiser one
 * record at a time, so that needs no length.
 */
public final class PacketSerialization extends Configured implements Serialization<Object> {
  @Override
  public boolean accept(Class<?> type) {
    return Packet.class.isAssignableFrom(type);
  }

  @Override
  public Serializer<Object> getSerializer(Class<Object> type) {
    return new Writer();
  }

  @Override
  public Deserializer<Object> getDeserializer(Class<Object> type) {
    ShuffleSpec shuffle = JobRuntime.planOf(getConf()).spec.shuffle;
    try {
      if (Packet.Key.class.equals(type)) {
        return new Keys(new Side(shuffle.key, shuffle.plainKey, getConf()));
      }
      Side values = new Side(shuffle.value, shuffle.plainValue, getConf());
      return shuffle.held == null
          ? new Values(values)
          : new JoinValues(new Side(shuffle.held, getConf()), values);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Writer implements Serializer<Object> {
    private @Nullable OutputStream out;

    @Override
    public void open(OutputStream stream) {
      out = stream;
    }

    @Override
    public void serialize(Object packet) throws IOException {
      OrderedWriter bytes = ((Packet) packet).out;
      requireNonNull(out).write(bytes.array, 0, bytes.length);
    }

    @Override
    public void close() throws IOException {
      requireNonNull(out).close();
    }
  }

  private static class Values implements Deserializer<Object> {
    final Side side;
    private DataInputBuffer in = new DataInputBuffer();

    Values(Side side) {
      this.side = side;
    }

    @Override
    public void open(InputStream stream) {
      in = (DataInputBuffer) stream;
    }

    @Override
    public @Nullable Object deserialize(@Nullable Object last) throws IOException {
      return read(in.getData(), in.getPosition(), in.getLength(), last);
    }

    @Nullable Object read(byte[] bytes, int from, int to, @Nullable Object last)
        throws IOException {
      return side.read(bytes, from, to, null);
    }

    @Override
    public void close() {}
  }

  private static final class JoinValues extends Values {
    private final Side held;

    JoinValues(Side held, Side streamed) {
      super(streamed);
      this.held = held;
    }

    @Override
    @Nullable Object read(byte[] bytes, int from, int to, @Nullable Object last)
        throws IOException {
      if (bytes[from] == Packet.STREAMED) {
        return side.read(bytes, from + 1, to, null);
      }
      Object value = held.read(bytes, from + 1, to, null);
      return new JoinSides.Held(value, held.heapBytes(value, to - from));
    }
  }

  /**
   * Hadoop reads the key again with each of its values. A key with decimals is decoded each time,
   * since equal bytes may come with other scales.
   */
  private static final class Keys extends Values {
    private final OrderedWriter lastBytes = new OrderedWriter();

    Keys(Side side) {
      super(side);
    }

    @Override
    @Nullable Object read(byte[] bytes, int from, int to, @Nullable Object last)
        throws IOException {
      int length = Packet.Key.lengthBefore(bytes, to);
      if (side.shape == null) {
        return side.read(bytes, from, from + length, last);
      }
      int end = Packet.Key.skipLength(bytes, Packet.Key.skipLength(bytes, to));
      int scales = from + length + Packet.Key.lengthBefore(bytes, Packet.Key.skipLength(bytes, to));
      if (last != null
          && scales == end
          && WritableComparator.compareBytes(
                  bytes, from, length, lastBytes.array, 0, lastBytes.length)
              == 0) {
        return last;
      }
      lastBytes.reset();
      lastBytes.write(bytes, from, length);
      return side.read(bytes, from, end, null);
    }
  }
}
