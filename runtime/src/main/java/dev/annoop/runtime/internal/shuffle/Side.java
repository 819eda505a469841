package dev.annoop.runtime.internal.shuffle;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.Bytes;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.hadoop.Serial;
import dev.annoop.runtime.internal.row.OrderedReader;
import dev.annoop.runtime.internal.row.OrderedWriter;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.RecordType;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/**
 * The keys or the values of a shuffle, whether Annoop encodes them or a serialisation of Hadoop's
 * does. For one thread.
 */
final class Side {
  final Class<?> type;

  /** Null where Hadoop's serialisation serves. */
  final @Nullable Shape shape;

  private final @Nullable Serial serial;

  private final OrderedReader reader = new OrderedReader();

  Side(RecordType declared, Configuration conf) throws IOException {
    this(declared.type, declared.plain, conf);
  }

  Side(Class<?> declared, boolean plain, Configuration conf) throws IOException {
    // The sampler has its own copy of the user's classes.
    type = declared.isArray() ? declared : Classes.named(declared.getName(), conf);
    shape = plain ? Shape.of(type).get() : null;
    serial = plain ? null : new Serial(conf, type);
  }

  void write(@Nullable Object value, OrderedWriter out) throws IOException {
    if (value == null
        ? shape == null
        : value.getClass() != type && !(shape != null && type.isInstance(value))) {
      throw new IOException(
          "The job passes on "
              + type.getName()
              + " here, not "
              + (value == null ? null : value.getClass().getName())
              + ".");
    }
    if (shape != null) {
      out.write(shape, value, false);
    } else {
      Bytes bytes = requireNonNull(serial).write(requireNonNull(value));
      out.write(bytes.array, 0, bytes.length);
    }
  }

  /** Writes a value that nothing follows. */
  void writeLast(@Nullable Object value, OrderedWriter out) throws IOException {
    write(value, out);
    out.appendScales();
  }

  @Nullable Object read(byte[] bytes, int from, int to, @Nullable Object reuse) throws IOException {
    return shape != null
        ? reader.read(shape, bytes, from, to)
        : requireNonNull(serial).read(bytes, from, to - from, reuse);
  }

  /** About what a value takes in the heap, with its place in a list. */
  long heapBytes(@Nullable Object value, int encoded) {
    return shape == null ? 64 + 4L * encoded : 12 + shape.heapBytes(value);
  }

  /** The order of the type itself. */
  RawComparator<Object> order(Configuration conf) {
    return Classes.erased(
        shape != null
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
