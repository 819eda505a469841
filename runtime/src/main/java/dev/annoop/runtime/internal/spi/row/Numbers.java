package dev.annoop.runtime.internal.spi.row;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Escapes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Fits numbers to fields. What does not fit gives null or an unchecked exception. */
public final class Numbers {
  /** Of a number's text and of its exponent. Arithmetic on more would take too long. */
  private static final int MOST_DIGITS = 1000;

  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,9})?");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)[+-]?(nan|inf|infinity)");

  /** In much of the world, these are thousands. */
  private static final Pattern DOTTED = Pattern.compile("[+-]?[1-9]\\d{0,2}\\.000");

  private static final Pattern WITH_COMMA =
      Pattern.compile(
          "[+-]?([1-9]\\d{0,2}(\\.\\d{3}){1,20}|\\d*)(,\\d*)?([eE][+-]?\\d+)?|" + NOT_FINITE);

  /** Any number of so many digits fits a long. */
  public static final int LONG_DIGITS = 18;

  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> 10 * power).limit(LONG_DIGITS + 1).toArray();

  private Numbers() {}

  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /** The digits of a decimal that has at most {@link #LONG_DIGITS}, with no BigInteger between. */
  public static long digits(BigDecimal value) {
    return value.scaleByPowerOfTen(value.scale()).longValue();
  }

  /** The same number with a decimal point, or a fault. */
  public static Object fromDecimalComma(String text) {
    return WITH_COMMA.matcher(text).matches()
        ? parsed(text.replace(".", "").replace(',', '.'))
        : new Converter.Fault(Escapes.show(text) + " is not a number with a decimal comma");
  }

  static @Nullable Object convert(DataType type, Object raw) {
    switch (type.kind) {
      case LONG:
        return raw instanceof Long ? raw : (Object) integer(raw);
      case INT:
        return Math.toIntExact(integer(raw));
      case SHORT:
        return BigDecimal.valueOf(integer(raw)).shortValueExact();
      case BYTE:
        return BigDecimal.valueOf(integer(raw)).byteValueExact();
      case DECIMAL:
        return scaled(type, decimal(raw));
      default:
        return raw instanceof String
            ? nearest((String) raw, type.kind)
            : floating((Number) raw, type.kind);
    }
  }

  /** Parses {@code 1.000} now, since as text it would be refused as a possible thousand. */
  private static Object parsed(String number) {
    return DOTTED.matcher(number).matches() ? new BigDecimal(number) : number;
  }

  private static long integer(Object raw) {
    if (raw instanceof Long
        || raw instanceof Integer
        || raw instanceof Short
        || raw instanceof Byte) {
      return ((Number) raw).longValue();
    }
    if (raw instanceof String && DOTTED.matcher((String) raw).matches()) {
      throw new NumberFormatException();
    }
    return (raw instanceof Double || raw instanceof Float
            ? new BigDecimal(((Number) raw).doubleValue())
            : decimal(raw))
        .longValueExact();
  }

  static BigDecimal decimal(Object raw) {
    BigDecimal value =
        raw instanceof BigDecimal ? (BigDecimal) raw : new BigDecimal(checked(raw.toString()));
    if (Math.abs((long) value.scale()) > MOST_DIGITS) {
      throw new NumberFormatException();
    }
    return value;
  }

  /** Java would also take {@code 1d}, hexadecimal and other scripts' digits. */
  private static String checked(String text) {
    if (text.length() > MOST_DIGITS || !DECIMAL.matcher(text).matches()) {
      throw new NumberFormatException();
    }
    return text;
  }

  /** The same value at the field's scale, if that and its precision can hold it. */
  private static BigDecimal scaled(DataType type, BigDecimal value) {
    BigDecimal scaled =
        type.column.scale() < 0
            ? value
            : value.setScale(type.column.scale(), RoundingMode.UNNECESSARY);
    if (type.column.precision() >= 0 && scaled.precision() > type.column.precision()) {
      throw new ArithmeticException();
    }
    return scaled;
  }

  /** Rounds a fraction to the nearest float or double. A whole number must be exact. */
  private static @Nullable Object nearest(String text, Kind kind) {
    if (text.length() > 2
        && Character.isLetter(text.charAt(2))
        && NOT_FINITE.matcher(text).matches()) {
      double infinity = text.charAt(0) == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      boolean isNaN = Character.toLowerCase(text.charAt(text.length() - 1)) == 'n';
      return floating(isNaN ? Double.NaN : infinity, kind);
    }
    Number value =
        kind == Kind.FLOAT
            ? (Number) Float.valueOf(checked(text))
            : (Number) Double.valueOf(checked(text));
    double found = value.doubleValue();
    if (Double.isInfinite(found)) {
      return null;
    }
    boolean mustBeExact =
        found == 0
            || (Math.abs(found) >= 1 << 24 && text.chars().allMatch(c -> c != '.' && c <= '9'));
    return !mustBeExact || new BigDecimal(text).compareTo(new BigDecimal(found)) == 0
        ? value
        : null;
  }

  private static @Nullable Object floating(Number raw, Kind kind) {
    if (!(raw instanceof Double || raw instanceof Float)) {
      return nearest(raw.toString(), kind);
    }
    double value = raw.doubleValue();
    if (kind == Kind.DOUBLE) {
      return value;
    }
    return Double.compare((float) value, value) == 0 ? (Object) (float) value : null;
  }

  static String advice(Object raw) {
    return raw instanceof String
            && (((String) raw).matches("\\s*[+-]?\\d[\\d.]{0,40}[, '][\\d., ']{1,40}")
                || DOTTED.matcher((String) raw).matches())
        ? ". Numbers take a decimal point, and no separator between thousands. For 1.234,5 in CSV,"
            + " give the field @Column(decimalComma = true)"
        : "";
  }

  static String text(DataType type, BigDecimal value) {
    BigDecimal scaled = scaledForOutput(type, value);
    return scaled.scale() >= 0 && scaled.scale() <= RowRules.MOST_DIGITS
        ? scaled.toPlainString()
        : scaled.toString();
  }

  static BigDecimal stored(DataType type, BigDecimal value) {
    BigDecimal scaled = scaledForOutput(type, value);
    if (scaled.precision() > type.precision()) {
      throw unfit(type, value);
    }
    return scaled;
  }

  public static BigDecimal scaledForOutput(DataType type, BigDecimal value) {
    try {
      return scaled(type, value);
    } catch (ArithmeticException e) {
      throw unfit(type, value);
    }
  }

  private static IllegalArgumentException unfit(DataType type, BigDecimal value) {
    return new IllegalArgumentException(
        (type.column.javaName.isEmpty() ? "" : type.column.javaName + ": ")
            + value
            + " does not fit a decimal of precision "
            + type.precision()
            + " and scale "
            + type.column.scale()
            + ". Round it with setScale, or change its @Column.");
  }
}
