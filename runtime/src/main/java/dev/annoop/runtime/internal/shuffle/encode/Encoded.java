package dev.annoop.runtime.internal.shuffle.encode;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import java.io.IOException;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/**
 * An encoded key or value, as Hadoop is handed it. Only writing goes through one: {@link
 * EncodedSerialization} reads the user's own type back.
 *
 * <p>A key's bytes are the key, the side of a join, the sort fields, the scales of the key's
 * decimals, the sort length and the key length.
 */
public abstract class Encoded {
  /** In a join, a value and its sort fields start with one of these. */
  static final int HELD = 0;

  static final int STREAMED = 1;

  private static final int LONG_LENGTH = 0xFF;

  public final OrderedEncoder out = new OrderedEncoder();

  /** What was encoded, for a partitioner of the user's. */
  @Nullable Object source;

  /** Hadoop's class of map output keys. */
  public static final class Key extends Encoded {
    public int keyLength;

    public void appendLength(int length) {
      if (length >= LONG_LENGTH) {
        out.writeInt(length);
      }
      out.write(Math.min(length, LONG_LENGTH));
    }

    /** The length that ends here. */
    public static int lengthBefore(byte[] bytes, int end) {
      int length = bytes[end - 1] & 0xFF;
      return length < LONG_LENGTH
          ? length
          : WritableComparator.readInt(bytes, end - 1 - Integer.BYTES);
    }

    /** The length of the sort fields, in a key that ends here. */
    public static int sortLength(byte[] bytes, int end) {
      return lengthBefore(bytes, skipLength(bytes, end));
    }

    /** Where the scales end, in a key that ends here. */
    public static int scalesEnd(byte[] bytes, int end) {
      return skipLength(bytes, skipLength(bytes, end));
    }

    /** Where the length that ends here starts. */
    private static int skipLength(byte[] bytes, int end) {
      return end - 1 - ((bytes[end - 1] & 0xFF) < LONG_LENGTH ? 0 : Integer.BYTES);
    }
  }

  /** Hadoop's class of map output values. */
  public static final class Value extends Encoded {}

  /** The bytes of a key or a value, in a buffer that the next one overwrites. */
  public static Bytes bytes(Object keyOrValue, SerDe serial) throws IOException {
    return keyOrValue instanceof Encoded ? ((Encoded) keyOrValue).out : serial.write(keyOrValue);
  }

  public static @Nullable Object unwrap(Object keyOrValue) {
    return keyOrValue instanceof Encoded ? ((Encoded) keyOrValue).source : keyOrValue;
  }
}
