package dev.annoop.runtime.internal.spi.row;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Encodes rows and plain types so that their bytes sort as they do. No encoding is the start of
 * another, so fields can follow each other with nothing between.
 *
 * <p>Decimals that differ only in scale must compare as equal, so the scales go last, in {@link
 * #appendScales}.
 */
public final class OrderedEncoder extends Bytes {
  static final int NULL = 0;
  static final int END = 1;

  /** Stands before each character up to this one, to keep NULL and END free. */
  static final int ESCAPE = 2;

  /**
   * A decimal's digits go in groups of so many. Each is an int, whose lowest bit says if more
   * follow.
   */
  static final int GROUP_DIGITS = 9;

  static final int GROUP = 1_000_000_000;

  /** A scale from 0 to below this takes one byte. Any other takes four, and then this. */
  static final int LONG_SCALE = 0xFF;

  /** A whole number's first byte: this plus its length, or this minus 1 minus its length. */
  static final int ZERO = 0x80;

  /** A decimal starts with this plus its sign. */
  static final int DECIMAL_ZERO = 2;

  /** Before a row, bytes, and each element of a list or map. */
  private static final int PRESENT = 2;

  static final Comparator<String> AS_UTF8 =
      (a, b) -> {
        int i = 0;
        while (i < a.length() && i < b.length() && a.codePointAt(i) == b.codePointAt(i)) {
          i += Character.charCount(a.codePointAt(i));
        }
        return i < a.length() && i < b.length()
            ? a.codePointAt(i) - b.codePointAt(i)
            : a.length() - b.length();
      };

  private final IdentityHashMap<DataType, FieldWriter[]> bound = new IdentityHashMap<>();
  private @Nullable DataType lastRow;
  private FieldWriter[] lastWriters = {};
  private int[] scales = new int[4];
  public int scaleCount;

  private final boolean sortsMaps;

  /** For the shuffle, where equal maps must have equal bytes. */
  public OrderedEncoder() {
    this(true);
  }

  private OrderedEncoder(boolean sortsMaps) {
    this.sortsMaps = sortsMaps;
  }

  /** For values that are only kept, and must come back with their maps in the same order. */
  public static OrderedEncoder forStorage() {
    return new OrderedEncoder(false);
  }

  public void reset() {
    length = 0;
    scaleCount = 0;
  }

  /** Holds this value and nothing else, ready to be read back. */
  public void set(DataType type, @Nullable Object value) {
    reset();
    write(type, value);
    appendScales();
  }

  public void write(DataType type, @Nullable Object value, boolean descending) {
    int start = length;
    write(type, value);
    if (descending) {
      invertFrom(start);
    }
  }

  private void invertFrom(int start) {
    for (int i = start; i < length; i++) {
      array[i] = (byte) ~array[i];
    }
  }

  private void write(DataType type, @Nullable Object value) {
    if (value == null) {
      write(NULL);
    } else if (type.kind == Kind.STRING) {
      // The commonest kinds skip the switch, which is too large to be inlined.
      text((String) value);
    } else if (type.kind == Kind.DECIMAL) {
      decimal((BigDecimal) value);
    } else if (type.kind == Kind.LONG) {
      integer((Long) value);
    } else {
      type.kind.encode(type, value, this);
    }
  }

  /** Starts a row, and returns the writers that must then each be given their field, in turn. */
  public FieldWriter[] startRow(DataType type) {
    if (type != lastRow) {
      lastRow = type;
      lastWriters = bound.computeIfAbsent(type, unused -> type.bind(FieldEncoder::new));
    }
    write(PRESENT);
    return lastWriters;
  }

  void row(DataType type, Object row) {
    try {
      type.write(row, startRow(type));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class FieldEncoder extends FieldWriter {
    private final DataType type;
    private final boolean descending;

    FieldEncoder(DataType.Field field) {
      type = field.type;
      descending = type.column.descending();
    }

    @Override
    public void write(@Nullable Object value) {
      OrderedEncoder.this.write(type, value, descending);
    }

    @Override
    public void writeLong(long value) {
      int start = length;
      integer(value);
      invertFrom(descending ? start : length);
    }

    @Override
    public void writeUtf8(byte[] bytes, int from, int count) {
      int start = length;
      text(bytes, from, count);
      invertFrom(descending ? start : length);
    }

    @Override
    public void writeDouble(double value) {
      writeLong(Kind.sortable(Double.doubleToLongBits(value)));
    }
  }

  void list(DataType element, List<?> list) {
    for (Object each : list) {
      write(PRESENT);
      write(element, each);
    }
    write(END);
  }

  public void integer(long value) {
    int count = (Long.SIZE + 7 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) >>> 3;
    write(value < 0 ? ZERO - 1 - count : ZERO + count);
    writeHighBytes(value << (Long.SIZE - 8 * count), count);
  }

  void text(String text) {
    int size = text.length();
    reserve(size + 1);
    byte[] target = array;
    int at = length;
    int i = 0;
    for (char c; i < size && (c = text.charAt(i)) < 0x80 && c > ESCAPE; i++) {
      target[at++] = (byte) c;
    }
    length = at;
    // By hand, so that half of a surrogate pair survives.
    while (i < size) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      // UTF-8 holds 11 bits in two bytes, and five more with each further byte.
      int following = c < 0x80 ? 0 : (Integer.SIZE - Integer.numberOfLeadingZeros(c) - 2) / 5;
      if (c <= ESCAPE) {
        write(ESCAPE);
      }
      write(following == 0 ? c : (0xFF80 >> following) | (c >> (6 * following)));
      while (following-- > 0) {
        write(0x80 | ((c >> (6 * following)) & 0x3F));
      }
    }
    write(END);
  }

  private void text(byte[] utf8, int from, int count) {
    reserve(2 * count + 1);
    byte[] target = array;
    int at = length;
    for (int i = from; i < from + count; i++) {
      byte b = utf8[i];
      if ((b & 0xFF) <= ESCAPE) {
        target[at++] = ESCAPE;
      }
      target[at++] = b;
    }
    target[at] = END;
    length = at + 1;
  }

  /** Bytes below 2 take two bytes each, which frees 0 for the end. */
  void binary(byte[] value) {
    write(PRESENT);
    for (byte b : value) {
      if (b == 0 || b == 1) {
        write(1);
      }
      write(b);
    }
    write(0);
  }

  void decimal(BigDecimal value) {
    if (scaleCount == scales.length) {
      scales = Arrays.copyOf(scales, 2 * scaleCount);
    }
    scales[scaleCount++] = value.scale();
    write(DECIMAL_ZERO + value.signum());
    if (value.signum() != 0) {
      int start = length;
      int precision = value.precision();
      integer((long) precision - value.scale());
      if (precision <= Numbers.LONG_DIGITS) {
        long digits =
            Math.abs(Numbers.digits(value)) * Numbers.powerOfTen(Numbers.LONG_DIGITS - precision);
        int low = (int) (digits % GROUP);
        group((int) (digits / GROUP), low != 0);
        if (low != 0) {
          group(low, false);
        }
      } else {
        groups(value.unscaledValue().abs().toString());
      }
      if (value.signum() < 0) {
        invertFrom(start);
      }
    }
  }

  private void groups(String digits) {
    int significant = digits.length();
    while (digits.charAt(significant - 1) == '0') {
      significant--;
    }
    for (int from = 0; from < significant; from += GROUP_DIGITS) {
      int to = Math.min(significant, from + GROUP_DIGITS);
      group(
          Integer.parseInt(digits.substring(from, to))
              * (int) Numbers.powerOfTen(from + GROUP_DIGITS - to),
          to < significant);
    }
  }

  private void group(int digits, boolean more) {
    writeInt(2 * digits + (more ? 1 : 0));
  }

  void map(DataType element, Map<?, ?> map) {
    List<String> keys = new ArrayList<>();
    map.keySet()
        .forEach(
            key ->
                keys.add(
                    (String) requireNonNull(key, "A map in a row cannot have null as a key.")));
    if (sortsMaps) {
      keys.sort(AS_UTF8);
    }
    for (String key : keys) {
      write(PRESENT);
      text(key);
      write(element, map.get(key));
    }
    write(END);
  }

  /** Last first, since the reader takes them from the end. */
  public void appendScales() {
    while (scaleCount > 0) {
      int scale = scales[--scaleCount];
      if (scale < 0 || scale >= LONG_SCALE) {
        writeInt(scale);
        scale = LONG_SCALE;
      }
      write(scale);
    }
  }
}
