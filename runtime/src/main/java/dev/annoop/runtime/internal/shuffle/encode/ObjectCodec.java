package dev.annoop.runtime.internal.shuffle.encode;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** Encodes keys or values, in Annoop's way or by Hadoop's serialisation. Not thread-safe. */
public final class ObjectCodec {
  public final Class<?> type;

  /** Null where Hadoop's serialisation serves. */
  final @Nullable DataType dataType;

  private final @Nullable SerDe serial;

  private final OrderedDecoder reader = new OrderedDecoder();

  public ObjectCodec(RecordType declared, Configuration conf) throws IOException {
    this(declared.type, declared.plain, conf);
  }

  ObjectCodec(Class<?> declared, boolean plain, Configuration conf) throws IOException {
    // The sampler has its own copy of the user's classes.
    type = declared.isArray() ? declared : Classes.named(declared.getName(), conf);
    dataType = plain ? DataType.of(type).get() : null;
    serial = plain ? null : new SerDe(conf, type);
  }

  private ObjectCodec(DataType schema) {
    type = schema.javaClass;
    dataType = schema;
    serial = null;
  }

  static ObjectCodec ofKeys(ShuffleSpec shuffle, Configuration conf) throws IOException {
    return shuffle.keyFields == null
        ? new ObjectCodec(shuffle.key, shuffle.plainKey, conf)
        : new ObjectCodec(
            DataType.ofRow(Classes.named(shuffle.value.getName(), conf)).select(shuffle.keyFields));
  }

  void write(@Nullable Object value, OrderedEncoder out) throws IOException {
    // Hadoop's serialisations take no null and no subclass.
    boolean exact = value != null && value.getClass() == type;
    if (!exact && (dataType == null || (value != null && !type.isInstance(value)))) {
      throw new IOException(
          "The job passes on "
              + type.getName()
              + " here, not "
              + (value == null ? null : value.getClass().getName())
              + ".");
    }
    if (dataType != null) {
      out.write(dataType, value, false);
    } else {
      Bytes bytes = requireNonNull(serial).write(requireNonNull(value));
      out.write(bytes.array, 0, bytes.length);
    }
  }

  /** Writes a value that nothing follows. */
  public void writeLast(@Nullable Object value, OrderedEncoder out) throws IOException {
    write(value, out);
    out.appendScales();
  }

  public @Nullable Object read(byte[] bytes, int from, int to, @Nullable Object reuse)
      throws IOException {
    return dataType != null
        ? reader.read(dataType, bytes, from, to)
        : requireNonNull(serial).read(bytes, from, to - from, reuse);
  }

  /** About what a value takes in the heap, with its place in a list. */
  long heapBytes(@Nullable Object value, int encoded) {
    return dataType == null ? 64 + 4L * encoded : 12 + dataType.heapBytes(value);
  }

  /** The order of the type itself. */
  RawComparator<Object> order(Configuration conf) {
    return Classes.erased(
        dataType != null
            ? new AsBytes()
            : WritableComparator.get(type.asSubclass(WritableComparable.class), conf));
  }

  private static final class AsBytes extends WritableComparator {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return compareBytes(a, aStart, aLength, b, bStart, bLength);
    }
  }
}
