package dev.annoop.runtime.internal.spi.row;

import static dev.annoop.runtime.internal.spi.row.OrderedEncoder.DECIMAL_ZERO;
import static dev.annoop.runtime.internal.spi.row.OrderedEncoder.END;
import static dev.annoop.runtime.internal.spi.row.OrderedEncoder.ESCAPE;
import static dev.annoop.runtime.internal.spi.row.OrderedEncoder.GROUP;
import static dev.annoop.runtime.internal.spi.row.OrderedEncoder.GROUP_DIGITS;
import static dev.annoop.runtime.internal.spi.row.OrderedEncoder.LONG_SCALE;
import static dev.annoop.runtime.internal.spi.row.OrderedEncoder.NULL;
import static dev.annoop.runtime.internal.spi.row.OrderedEncoder.ZERO;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
    start(source, from, to);
    return read(type);
  }

  /** Starts on several values, to be read in turn. */
  public void start(byte[] source, int from, int to) {
    // Storing a reference costs the garbage collector's barrier.
    if (bytes != source) {
      bytes = source;
    }
    position = from;
    scalesEnd = to;
    mask = 0;
  }

  private int peek() {
    return (bytes[position] ^ mask) & 0xFF;
  }

  private int next() {
    return (bytes[position++] ^ mask) & 0xFF;
  }

  public @Nullable Object read(DataType type) {
    if (peek() == NULL) {
      position++;
      return null;
    }
    Kind kind = type.kind;
    // The commonest kinds skip the switch, which is too large to be inlined.
    if (kind == Kind.STRING) {
      return text();
    }
    if (kind == Kind.LONG) {
      return integer();
    }

    return kind == Kind.DECIMAL ? decimal() : kind.decode(type, this);
  }

  /**
   * Starts a row that is not null, and returns the readers that must then each be asked for their
   * field, in turn.
   */
  public FieldReader[] startRow(DataType type) {
    if (type != lastRow) {
      lastRow = type;
      lastReaders = readersOf(type);
    }
    position++;
    return lastReaders;
  }

  public FieldReader[] readersOf(DataType row) {
    return bound.computeIfAbsent(
        row, unused -> row.fields.stream().map(FieldDecoder::new).toArray(FieldReader[]::new));
  }

  Object row(DataType type) {
    try {
      return type.read(startRow(type));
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

  public long integer() {
    int head = next();
    long value = head < ZERO ? -1 : 0;
    for (int count = head < ZERO ? ZERO - 1 - head : head - ZERO; count > 0; count--) {
      value = (value << 8) | next();
    }
    return value;
  }

  String text() {
    int end = position;
    while (mask == 0 && bytes[end] > ESCAPE) {
      end++;
    }
    if (mask == 0 && bytes[end] == END) {
      String ascii = new String(bytes, position, end - position, ISO_8859_1);
      position = end + 1;
      return ascii;
    }
    int count = 0;
    for (int b = next(); b != END; b = next()) {
      if (count + 2 > chars.length) {
        chars = Arrays.copyOf(chars, 2 * chars.length);
      }
      int c = b == ESCAPE ? next() : b;
      if (c < 0x80) {
        chars[count++] = (char) c;
      } else {
        // UTF-8's first byte starts with a one for each byte of the character.
        int following = Integer.numberOfLeadingZeros(~c << 24) - 1;
        for (c &= 0x3F >> following; following > 0; following--) {
          c = (c << 6) | (next() & 0x3F);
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
    int scale = bytes[--scalesEnd] & 0xFF;
    if (scale == LONG_SCALE) {
      scalesEnd -= Integer.BYTES;
      scale = WritableComparator.readInt(bytes, scalesEnd);
    }
    int sign = next() - DECIMAL_ZERO;
    if (sign == 0) {
      return BigDecimal.valueOf(0, scale);
    }
    int flip = sign < 0 ? 0xFF : 0;
    mask ^= flip;
    int precision = (int) (integer() + scale);
    BigDecimal value =
        precision <= Numbers.LONG_DIGITS
            ? BigDecimal.valueOf(sign * shortDigits(precision), scale)
            : new BigDecimal(longDigits(precision).multiply(BigInteger.valueOf(sign)), scale);
    mask ^= flip;
    return value;
  }

  private int group() {
    int group = WritableComparator.readInt(bytes, position) ^ (byte) mask;
    position += Integer.BYTES;
    return group;
  }

  private long shortDigits(int precision) {
    int high = group();
    return ((long) (high / 2) * GROUP + (high % 2 == 0 ? 0 : group() / 2))
        / Numbers.powerOfTen(Numbers.LONG_DIGITS - precision);
  }

  private BigInteger longDigits(int precision) {
    BigInteger digits = BigInteger.ZERO;
    int missing = precision;
    for (int group = 1; group % 2 == 1; missing -= GROUP_DIGITS) {
      group = group();
      digits = digits.multiply(BigInteger.valueOf(GROUP)).add(BigInteger.valueOf(group / 2));
    }
    return missing < 0
        ? digits.divide(BigInteger.TEN.pow(-missing))
        : digits.multiply(BigInteger.TEN.pow(missing));
  }
}
