package dev.annoop.runtime.internal.spi.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.rows.FieldReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Gives what a format has read for one column to the row's codec as the field's type: exactly, or
 * not at all. A value is text, any type that a field can have, or a {@link Fault}.
 */
public final class Converter extends FieldReader {
  /** Stands for a value that fits no field, so that its format can read on to the row's end. */
  public static final class Fault {
    private final IOException failure;

    public Fault(String reason) {
      this(new MalformedRecord(reason));
    }

    public Fault(IOException failure) {
      this.failure = failure;
    }

    /** For a list where a scalar should be, and the like. */
    public static Fault mismatch(String found, DataType wanted) {
      return new Fault(found + " is not " + wanted.kind.description);
    }
  }

  public final DataType type;

  private final String column;

  /** The bits that a whole number of the field's type leaves unused in a long. */
  private final int spareBits;

  private @Nullable Object absent;

  private @Nullable Object value;

  public Converter(DataType.Field field) {
    type = field.type;
    column = field.name;

    spareBits = Long.SIZE - type.kind.bits();
  }

  /** Converts the value now, so that it is not done for each row. */
  public void whenAbsent(@Nullable Object raw) {
    absent = raw == null || type.kind == Kind.BYTES ? raw : fitOrFault(raw);
  }

  /** What the field gets if the file lacks its column. */
  public @Nullable Object whenAbsent() {
    return absent;
  }

  public void clear() {
    value = absent;
  }

  public void set(@Nullable Object raw) {
    value = raw;
  }

  @Override
  public @Nullable Object read() throws IOException {
    return fit(value);
  }

  /** Converts a value for a format that hands it to the codec itself. */
  public @Nullable Object fit(@Nullable Object raw) throws IOException {
    try {
      return type.takesAsIs(raw) ? raw : convert(type, raw);
    } catch (MalformedRecord e) {
      throw e.inColumn(column);
    }
  }

  /** The same for a value that is converted before its row is read. It may give a {@link Fault}. */
  public @Nullable Object fitOrFault(@Nullable Object raw) {
    return convertOrFault(type, raw);
  }

  public static @Nullable Object convertOrFault(DataType type, @Nullable Object raw) {
    try {
      return type.takesAsIs(raw) ? raw : convert(type, raw);
    } catch (IOException e) {
      return new Fault(e);
    }
  }

  /** Whether a field that is a whole number can hold this one. */
  public boolean holds(long number) {
    return (number << spareBits) >> spareBits == number;
  }

  @Override
  public long readLong() throws IOException {
    return value instanceof Long && holds((Long) value) ? (Long) value : super.readLong();
  }

  public static @Nullable Object convert(DataType type, @Nullable Object raw) throws IOException {
    if (raw == null) {
      if (!type.nullable) {
        throw new MalformedRecord(
            "there is no value, and "
                + type.kind.description
                + " cannot be null. Give the field a boxed type");
      }
      return null;
    }
    if (raw instanceof Fault) {
      throw ((Fault) raw).failure;
    }
    if (type.takesAsIs(raw)) {
      return raw;
    }
    Object converted = raw instanceof String ? plain(type, (String) raw) : null;
    try {
      converted = converted != null ? converted : type.kind.convert(type, raw);
    } catch (ArithmeticException
        | IllegalArgumentException
        | DateTimeException
        | CharacterCodingException e) {
      converted = null;
    }
    if (converted == null) {
      throw new MalformedRecord(
          Escapes.show(raw instanceof byte[] ? new String((byte[]) raw, UTF_8) : raw)
              + " is not "
              + describe(type, raw));
    }
    return converted;
  }

  private static @Nullable Object plain(DataType type, String text) {
    byte[] bytes = text.length() <= PlainText.LONGEST ? text.getBytes(ISO_8859_1) : null;
    return bytes == null ? null : PlainText.parse(type, bytes, 0, bytes.length);
  }

  private static String describe(DataType type, Object raw) {
    if (type.kind == Kind.ENUM) {
      return "one of " + type.constants;
    }
    if (type.kind.isTemporal()) {
      return type.kind.description
          + (raw instanceof String || (raw instanceof Long && type.kind == Kind.INSTANT)
              ? Times.advice(type, raw.toString().trim())
              : "");
    }
    return type.kind.description
        + (type.column.precision() < 0 ? "" : " of precision " + type.column.precision())
        + (type.column.scale() < 0 ? "" : " with scale " + type.column.scale())
        + Numbers.advice(raw);
  }

  /** Adds to a map that a format is reading. A key that is not text, or comes twice, is a fault. */
  public static void put(Map<String, @Nullable Object> map, Object rawKey, @Nullable Object value) {
    try {
      String key = text(rawKey);
      map.put(
          key,
          map.containsKey(key) ? new Fault("the map has " + Escapes.show(key) + " twice") : value);
    } catch (CharacterCodingException e) {
      map.put("", new Fault("a key of the map is not text"));
    }
  }

  /** Binary formats may hold text as bare bytes. */
  static String text(Object raw) throws CharacterCodingException {
    return raw instanceof byte[]
        ? UTF_8.newDecoder().decode(ByteBuffer.wrap((byte[]) raw)).toString()
        : plainText(raw);
  }

  static String plainText(Object raw) {
    return raw instanceof LocalTime
        ? DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) raw)
        : raw.toString();
  }

  /** Bytes that may not be UTF-8 stay bytes, to be judged with their field. */
  public static Object bytesOrText(byte[] bytes, DataType wanted) {
    String text = wanted.kind == Kind.BYTES ? null : new String(bytes, UTF_8);
    return text == null || text.indexOf('\uFFFD') >= 0 ? bytes : text;
  }

  /** From digits in two's complement, highest byte first. */
  public static BigDecimal decimal(byte[] bytes, int scale) {
    if (bytes.length == 0 || bytes.length > Long.BYTES) {
      return new BigDecimal(new BigInteger(bytes), scale);
    }
    return BigDecimal.valueOf(digits(bytes, 0, bytes.length), scale);
  }

  /** The same as a number, from one to eight bytes. */
  public static long digits(byte[] bytes, int from, int length) {
    long digits = bytes[from];
    for (int i = from + 1; i < from + length; i++) {
      digits = digits << Byte.SIZE | (bytes[i] & 0xFF);
    }
    return digits;
  }

  public static UUID uuid(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong());
  }

  static @Nullable Object constant(List<Object> constants, String text) {
    for (Object constant : constants) {
      if (((Enum<?>) constant).name().equals(text)) {
        return constant;
      }
    }
    // Names match as columns do, except that a grade such as A- is not A.
    String key = RowRules.matchKey(text);
    List<Object> alike =
        constants.stream()
            .filter(constant -> RowRules.matchKey(((Enum<?>) constant).name()).equals(key))
            .collect(toList());
    return alike.size() == 1 && !text.trim().matches("[-_].*|.*[-_]") ? alike.get(0) : null;
  }
}
