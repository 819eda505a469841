package dev.annoop.runtime.internal.row;

import static dev.annoop.runtime.internal.row.OrderedWriter.END;
import static dev.annoop.runtime.internal.row.OrderedWriter.NOUGHT;
import static dev.annoop.runtime.internal.row.OrderedWriter.NULL;
import static dev.annoop.runtime.internal.row.OrderedWriter.TEXT_SHIFT;
import static dev.annoop.runtime.internal.row.OrderedWriter.ZERO;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** Decodes what {@link OrderedWriter} wrote, into new objects. */
public final class OrderedReader {
  private byte[] bytes = new byte[0];
  private char[] chars = new char[64];
  private int position;
  private int scalesEnd;

  /** 0xFF inside what is inverted. */
  private int mask;

  /** The range starts with the value and ends with its scales. */
  public @Nullable Object read(Shape shape, byte[] source, int from, int to) {
    bytes = source;
    position = from;
    scalesEnd = to;
    mask = 0;
    return read(shape);
  }

  private int peek() {
    return (bytes[position] ^ mask) & 0xFF;
  }

  private int next() {
    return (bytes[position++] ^ mask) & 0xFF;
  }

  private @Nullable Object read(Shape shape) {
    if (peek() == NULL) {
      position++;
      return null;
    }
    switch (shape.kind) {
      case STRING:
        return text();
      case BOOLEAN:
        return whole() != 0;
      case BYTE:
        return (byte) whole();
      case SHORT:
        return (short) whole();
      case INT:
        return (int) whole();
      case LONG:
        return whole();
      case CHAR:
        return (char) whole();
      case ENUM:
        return shape.constant((int) whole());
      case FLOAT:
        int single = (int) whole();
        return Float.intBitsToFloat(single < 0 ? single ^ Integer.MAX_VALUE : single);
      case DOUBLE:
        long bits = whole();
        return Double.longBitsToDouble(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
      case BYTES:
        return binary();
      case DECIMAL:
        return decimal();
      case UUID:
        return new UUID(whole() ^ Long.MIN_VALUE, whole() ^ Long.MIN_VALUE);
      case DATE:
        return LocalDate.ofEpochDay(whole());
      case TIME:
        return LocalTime.ofNanoOfDay(whole());
      case DATE_TIME:
        return LocalDateTime.ofEpochSecond(whole(), (int) whole(), ZoneOffset.UTC);
      case INSTANT:
        return Instant.ofEpochSecond(whole(), whole());
      case ROW:
        return row(shape);
      case LIST:
        List<@Nullable Object> list = new ArrayList<>();
        while (next() != END) {
          list.add(read(shape.element()));
        }
        return list;
      case MAP:
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        while (next() != END) {
          map.put(text(), read(shape.element()));
        }
        return map;
    }
    throw new AssertionError(shape.kind);
  }

  private Object row(Shape shape) {
    position++;
    @Nullable Object[] values = new Object[shape.columns.size()];
    for (int i = 0; i < values.length; i++) {
      RowColumn column = shape.columns.get(i);
      int flip = column.descending ? 0xFF : 0;
      mask ^= flip;
      values[i] = read(column.shape);
      mask ^= flip;
    }
    return shape.create(values);
  }

  private long whole() {
    int head = next();
    long value = head < ZERO ? -1 : 0;
    for (int count = head < ZERO ? ZERO - 1 - head : head - ZERO; count > 0; count--) {
      value = (value << 8) | next();
    }
    return value;
  }

  private String text() {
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

  private byte[] binary() {
    position++;
    byte[] value = new byte[16];
    int count = 0;
    for (int b = next(); b != 0; b = next()) {
      value = count < value.length ? value : Arrays.copyOf(value, 2 * count);
      value[count++] = (byte) (b == 1 ? next() : b);
    }
    return Arrays.copyOf(value, count);
  }

  private BigDecimal decimal() {
    scalesEnd -= Integer.BYTES;
    int scale = WritableComparator.readInt(bytes, scalesEnd);
    int sign = next() - NOUGHT;
    if (sign == 0) {
      return BigDecimal.valueOf(0, scale);
    }
    int flip = sign < 0 ? 0xFF : 0;
    mask ^= flip;
    long precision = whole() + scale;
    String digits = text();
    mask ^= flip;
    BigInteger unscaled =
        new BigInteger(digits).multiply(BigInteger.TEN.pow((int) precision - digits.length()));
    return new BigDecimal(sign < 0 ? unscaled.negate() : unscaled, scale);
  }
}
