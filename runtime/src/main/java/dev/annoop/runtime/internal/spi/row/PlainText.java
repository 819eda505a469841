package dev.annoop.runtime.internal.spi.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers and times in the forms that programs write, straight from their bytes. Any other
 * text is left to {@link Numbers} and {@link Times}, which know every spelling and every mistake.
 */
public final class PlainText {
  /** Says that the bytes are no plain whole number. */
  public static final long NONE = Long.MIN_VALUE;

  /** Longer text is never plain. */
  static final int LONGEST = 32;

  private static final int DATE_LENGTH = "yyyy-mm-dd".length();
  private static final int SECONDS_LENGTH = "yyyy-mm-ddThh:mm:ss".length();
  private static final int NANO_DIGITS = 9;

  /** A double holds any whole number up to this exactly, so one division rounds rightly. */
  private static final long EXACT_DOUBLE = 1L << 53;

  private PlainText() {}

  /** The value as the field takes it, or null unless the text is plain and fits. */
  public static @Nullable Object parse(DataType type, byte[] bytes, int from, int to) {
    switch (type.kind) {
      case LONG:
      case INT:
        long number = whole(bytes, from, to);
        if (type.kind == Kind.LONG && number != NONE) {
          return number;
        }
        return number == (int) number ? (Object) (int) number : null;
      case DECIMAL:
      case DOUBLE:
        return type.column.decimalComma() ? null : fraction(type, bytes, from, to);
      case DATE:
        return type.pattern == null && to - from == DATE_LENGTH ? date(bytes, from) : null;
      case DATE_TIME:
        return type.pattern == null ? dateTime(bytes, from, to) : null;
      case INSTANT:
        LocalDateTime utc =
            type.pattern == null && to > from && bytes[to - 1] == 'Z'
                ? dateTime(bytes, from, to - 1)
                : null;
        return utc == null ? null : utc.toInstant(ZoneOffset.UTC);
      default:
        return null;
    }
  }

  /** A whole number that is too short to overflow, or {@link #NONE}. */
  public static long whole(byte[] bytes, int from, int to) {
    boolean negative = from < to && bytes[from] == '-';
    long number = digits(bytes, negative ? from + 1 : from, to);
    if (number < 0) {
      return NONE;
    }
    return negative ? -number : number;
  }

  /** Negative unless there are from 1 to 18 digits, and nothing else. */
  private static long digits(byte[] bytes, int from, int to) {
    if (from >= to || to - from > Numbers.LONG_DIGITS) {
      return -1;
    }
    long number = 0;
    for (int i = from; i < to; i++) {
      int digit = bytes[i] - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      number = 10 * number + digit;
    }
    return number;
  }

  private static @Nullable Object fraction(DataType type, byte[] bytes, int from, int to) {
    boolean negative = from < to && bytes[from] == '-';
    int start = negative ? from + 1 : from;
    int point = start;
    while (point < to && bytes[point] != '.') {
      point++;
    }
    int scale = Math.max(0, to - point - 1);
    long whole = digits(bytes, start, point);
    long part = point == to ? 0 : digits(bytes, point + 1, to);
    if (whole < 0 || part < 0) {
      return null;
    }
    long digits =
        point - start + scale > Numbers.LONG_DIGITS ? -1 : whole * Numbers.powerOfTen(scale) + part;
    if (type.kind == Kind.DECIMAL) {
      if (digits < 0) {
        return null;
      }
      BigDecimal value = BigDecimal.valueOf(negative ? -digits : digits, scale);
      BigDecimal scaled = scale < type.column.scale() ? value.setScale(type.column.scale()) : value;
      return type.takesAsIs(scaled) ? scaled : null;
    }
    if (digits >= 0 && digits <= EXACT_DOUBLE) {
      double size = digits / (double) Numbers.powerOfTen(scale);
      return negative ? -size : size;
    }
    // A whole number must be exact, which is not known here.
    return point == to
        ? null
        : (Object) NumberInput.parseDouble(new String(bytes, from, to - from, ISO_8859_1), true);
  }

  private static @Nullable LocalDate date(byte[] bytes, int from) {
    int year = (int) digits(bytes, from, from + 4);
    int month = (int) digits(bytes, from + 5, from + 7);
    int day = (int) digits(bytes, from + 8, from + DATE_LENGTH);
    return year >= 0
            && bytes[from + 4] == '-'
            && bytes[from + 7] == '-'
            && month >= 1
            && month <= 12
            && day >= 1
            && (day <= 28 || day <= YearMonth.of(year, month).lengthOfMonth())
        ? LocalDate.of(year, month, day)
        : null;
  }

  private static @Nullable LocalDateTime dateTime(byte[] bytes, int from, int to) {
    int clock = from + DATE_LENGTH + 1;
    int point = from + SECONDS_LENGTH;
    if (to < point
        || to > point + 1 + NANO_DIGITS
        || (bytes[clock - 1] != 'T' && bytes[clock - 1] != ' ')
        || bytes[clock + 2] != ':'
        || bytes[clock + 5] != ':'
        || (to > point && bytes[point] != '.')) {
      return null;
    }
    LocalDate date = date(bytes, from);
    int hour = (int) digits(bytes, clock, clock + 2);
    int minute = (int) digits(bytes, clock + 3, clock + 5);
    int second = (int) digits(bytes, clock + 6, point);
    long nanos =
        to == point
            ? 0
            : digits(bytes, point + 1, to) * Numbers.powerOfTen(point + 1 + NANO_DIGITS - to);
    return date != null
            && (hour | minute | second | nanos) >= 0
            && hour < 24
            && minute < 60
            && second < 60
        ? date.atTime(hour, minute, second, (int) nanos)
        : null;
  }
}
