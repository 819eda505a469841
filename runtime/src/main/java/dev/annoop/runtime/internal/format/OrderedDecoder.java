package dev.annoop.runtime.internal.format;

import static dev.annoop.runtime.internal.format.OrderedEncoder.DECIMAL_ZERO;
import static dev.annoop.runtime.internal.format.OrderedEncoder.END;
import static dev.annoop.runtime.internal.format.OrderedEncoder.NULL;
import static dev.annoop.runtime.internal.format.OrderedEncoder.TEXT_SHIFT;
import static dev.annoop.runtime.internal.format.OrderedEncoder.ZERO;

import dev.annoop.runtime.rows.FieldReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** Decodes what {@link OrderedEncoder} wrote, into new objects. */
public final class OrderedDecoder {
  private final IdentityHashMap<DataType, FieldReader[]> bound = new IdentityHashMap<>();
  private @Nullable DataType lastRow;
  private FieldReader[] lastReaders = {};
  private byte[] bytes = new byte[0];
  private char[] chars = new char[64];
  private int position;
  private int scalesEnd;

  /** 0xFF inside what is inverted. */
  private int mask;

  /** The range starts with the value and ends with its scales. */
  public @Nullable Object read(DataType type, byte[] source, int from, int to) {
    bytes = source;
    position = from;
    scalesEnd = to;
    mask = 0;
    return read(type);
  }

  private int peek() {
    return (bytes[position] ^ mask) & 0xFF;
  }

  private int next() {
    return (bytes[position++] ^ mask) & 0xFF;
  }

  private @Nullable Object read(DataType type) {
    if (peek() == NULL) {
      position++;
      return null;
    }
    Kind kind = type.kind;
    return kind == Kind.STRING ? text() : kind == Kind.LONG ? integer() : kind.decode(type, this);
  }

  Object row(DataType type) {
    FieldReader[] readers =
        type == lastRow
            ? lastReaders
            : bound.computeIfAbsent(
                type,
                unused -> type.fields.stream().map(FieldDecoder::new).toArray(FieldReader[]::new));
    lastRow = type;
    lastReaders = readers;
    position++;
    try {
      return type.read(readers);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class FieldDecoder extends FieldReader {
    private final DataType type;
    private final int flip;

    FieldDecoder(DataType.Field field) {
      type = field.type;
      flip = type.column.descending() ? 0xFF : 0;
    }

    @Override
    public @Nullable Object read() {
      mask ^= flip;
      Object value = OrderedDecoder.this.read(type);
      mask ^= flip;
      return value;
    }

    @Override
    public long readLong() {
      mask ^= flip;
      long value = integer();
      mask ^= flip;
      return value;
    }

    @Override
    public double readDouble() {
      return Double.longBitsToDouble(Kind.sortable(readLong()));
    }
  }

  List<@Nullable Object> list(DataType element) {
    List<@Nullable Object> list = new ArrayList<>();
    while (next() != END) {
      list.add(read(element));
    }
    return list;
  }

  Map<String, @Nullable Object> map(DataType element) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    while (next() != END) {
      map.put(text(), read(element));
    }
    return map;
  }

  long integer() {
    int head = next();
    long value = head < ZERO ? -1 : 0;
    for (int count = head < ZERO ? ZERO - 1 - head : head - ZERO; count > 0; count--) {
      value = (value << 8) | next();
    }
    return value;
  }

  String text() {
    int count = 0;
    for (int b = next(); b != END; b = next()) {
      if (count + 2 > chars.length) {
        chars = Arrays.copyOf(chars, 2 * chars.length);
      }
      int c = b - TEXT_SHIFT;
      if (c < 0x80) {
        chars[count++] = (char) c;
      } else {
        int following = c < 0xE0 ? 1 : c < 0xF0 ? 2 : 3;
        for (c &= 0x3F >> following; following > 0; following--) {
          c = (c << 6) | ((next() - TEXT_SHIFT) & 0x3F);
        }
        count += Character.toChars(c, chars, count);
      }
    }
    return new String(chars, 0, count);
  }

  byte[] binary() {
    position++;
    byte[] value = new byte[16];
    int count = 0;
    for (int b = next(); b != 0; b = next()) {
      value = count < value.length ? value : Arrays.copyOf(value, 2 * count);
      value[count++] = (byte) (b == 1 ? next() : b);
    }
    return Arrays.copyOf(value, count);
  }

  BigDecimal decimal() {
    scalesEnd -= Integer.BYTES;
    int scale = WritableComparator.readInt(bytes, scalesEnd);
    int sign = next() - DECIMAL_ZERO;
    if (sign == 0) {
      return BigDecimal.valueOf(0, scale);
    }
    int flip = sign < 0 ? 0xFF : 0;
    mask ^= flip;
    long precision = integer() + scale;
    String digits = text();
    mask ^= flip;
    BigInteger unscaled =
        new BigInteger(digits).multiply(BigInteger.TEN.pow((int) precision - digits.length()));
    return new BigDecimal(sign < 0 ? unscaled.negate() : unscaled, scale);
  }
}
