package dev.annoop.runtime.internal.parquet.page;

import dev.annoop.runtime.internal.spi.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** The values of a dictionary or of a part of a page, as numbers or as ranges of bytes. */
public final class StoredValues {
  private static final int INT96_BYTES = 12;

  public int count;

  /** A boolean is 0 or 1, and a float or a double is its bits. */
  public long[] numbers = {};

  public byte[] bytes = {};
  public int[] starts = {};
  public int[] lengths = {};

  private final PrimitiveTypeName physical;

  /** The length of each value that is bytes, or 0 if they vary. */
  private final int fixedLength;

  /** Holds the bytes that are not left in their page. */
  private @Nullable Bytes copied;

  StoredValues(PrimitiveType type) {
    physical = type.getPrimitiveTypeName();
    int declared = physical == PrimitiveTypeName.BINARY ? 0 : type.getTypeLength();
    fixedLength = physical == PrimitiveTypeName.INT96 ? INT96_BYTES : declared;
  }

  public boolean areBytes() {
    return physical.javaType == Binary.class;
  }

  void clear() {
    count = 0;
    if (copied != null) {
      copied.length = 0;
    }
  }

  private void reserve(int size) {
    if (areBytes() && starts.length < size) {
      starts = Arrays.copyOf(starts, Math.max(size, 2 * starts.length));
      lengths = Arrays.copyOf(lengths, starts.length);
    } else if (!areBytes() && numbers.length < size) {
      numbers = Arrays.copyOf(numbers, Math.max(size, 2 * numbers.length));
    }
  }

  /** Reads the plain encoding of any type but a boolean. Bytes stay in the buffer's array. */
  void readPlain(ByteBuffer page, int wanted) {
    if (wanted < 0 || wanted > page.remaining()) {
      throw PageDecoder.cutShort();
    }
    reserve(wanted);
    count = wanted;
    int at = page.position();
    if (areBytes()) {
      at = findRanges(page);
    } else if (physical == PrimitiveTypeName.INT64 || physical == PrimitiveTypeName.DOUBLE) {
      page.asLongBuffer().get(numbers, 0, wanted);
      at += wanted * Long.BYTES;
    } else {
      for (int i = 0; i < wanted; i++) {
        numbers[i] = page.getInt(at + i * Integer.BYTES);
      }
      at += wanted * Integer.BYTES;
    }
    page.position(at);
  }

  /** Returns where the last value ends. */
  private int findRanges(ByteBuffer page) {
    bytes = page.array();
    int offset = page.arrayOffset();
    int limit = page.limit();
    int at = page.position();
    for (int i = 0; i < count; i++) {
      int length = fixedLength;
      if (length == 0) {
        length = page.getInt(at);
        at += Integer.BYTES;
      }
      if (length < 0 || length > limit - at) {
        throw PageDecoder.cutShort();
      }
      starts[i] = offset + at;
      lengths[i] = length;
      at += length;
    }
    return at;
  }

  /** Reads any other encoding, through the library. */
  void read(ValuesReader page, int wanted) {
    clear();
    reserve(wanted);
    while (count < wanted) {
      if (areBytes()) {
        ByteBuffer value = page.readBytes().toByteBuffer();
        addBytes(value.array(), value.arrayOffset() + value.position(), value.remaining());
      } else {
        numbers[count++] = nextNumber(page);
      }
    }
  }

  private long nextNumber(ValuesReader page) {
    switch (physical) {
      case BOOLEAN:
        return page.readBoolean() ? 1 : 0;
      case FLOAT:
        return Float.floatToRawIntBits(page.readFloat());
      case DOUBLE:
        return Double.doubleToRawLongBits(page.readDouble());
      case INT32:
        return page.readInteger();
      default:
        return page.readLong();
    }
  }

  /** Adds a copy of another's value. */
  void add(StoredValues source, int place) {
    reserve(count + 1);
    if (areBytes()) {
      addBytes(source.bytes, source.starts[place], source.lengths[place]);
    } else {
      numbers[count++] = source.numbers[place];
    }
  }

  private void addBytes(byte[] source, int from, int length) {
    copied = copied == null ? new Bytes() : copied;
    starts[count] = copied.length;
    lengths[count++] = length;
    copied.write(source, from, length);
    bytes = copied.array;
  }

  /** A copy of a value that is bytes. */
  public byte[] bytesAt(int place) {
    return Arrays.copyOfRange(bytes, starts[place], starts[place] + lengths[place]);
  }
}
