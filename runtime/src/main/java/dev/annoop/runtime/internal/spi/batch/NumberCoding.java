package dev.annoop.runtime.internal.spi.batch;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.read.Condition;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.Numbers;
import java.math.BigDecimal;
import java.util.IdentityHashMap;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * How stored numbers stand for the values of a field. A factory gives null where the field would
 * have to convert each value.
 */
public final class NumberCoding {
  enum Form {
    WHOLE,
    DOUBLE,
    DECIMAL,
    /** Any other whose values rise with the numbers. */
    RISING,
    UNORDERED
  }

  final DataType type;
  final Form form;

  /** The range of the numbers that fit the field. */
  final long least;

  final long most;
  final int scale;
  private final LongFunction<Object> meaning;
  private final IdentityHashMap<Condition, LongPredicate> tests = new IdentityHashMap<>();

  private NumberCoding(
      DataType type, Form form, long least, long most, int scale, LongFunction<Object> meaning) {
    this.type = type;
    this.form = form;
    this.least = least;
    this.most = most;
    this.scale = scale;
    this.meaning = meaning;
  }

  public static @Nullable NumberCoding ofWholeNumbers(DataType field) {
    if (!field.kind.isIntegral()) {
      return null;
    }
    long most = Long.MAX_VALUE >> (Long.SIZE - field.kind.bits());
    return new NumberCoding(field, Form.WHOLE, ~most, most, 0, number -> number);
  }

  /** The numbers are the bits of doubles. */
  public static @Nullable NumberCoding ofDoubles(DataType field) {
    return any(field, Kind.DOUBLE, Form.DOUBLE, Double::longBitsToDouble);
  }

  /** The numbers are the bits of floats. */
  public static @Nullable NumberCoding ofFloats(DataType field) {
    return any(field, Kind.FLOAT, Form.UNORDERED, bits -> Float.intBitsToFloat((int) bits));
  }

  public static @Nullable NumberCoding ofBooleans(DataType field) {
    return any(field, Kind.BOOLEAN, Form.UNORDERED, number -> number != 0);
  }

  /** The numbers are the digits of decimals that have this scale. */
  public static @Nullable NumberCoding ofDecimals(DataType field, int scale) {
    int wanted = field.column.scale();
    if (field.kind != Kind.DECIMAL
        || (wanted < 0 ? scale < 0 || scale > RowRules.MOST_DIGITS : scale != wanted)) {
      return null;
    }
    int digits = field.precision();
    long most = digits > Numbers.LONG_DIGITS ? Long.MAX_VALUE : Numbers.powerOfTen(digits) - 1;
    return new NumberCoding(
        field, Form.DECIMAL, -most, most, scale, number -> BigDecimal.valueOf(number, scale));
  }

  /** The numbers are days since 1970. */
  public static @Nullable NumberCoding ofDates(DataType field, LongFunction<Object> dates) {
    return field.kind != Kind.DATE
        ? null
        : new NumberCoding(field, Form.RISING, Integer.MIN_VALUE, Integer.MAX_VALUE, 0, dates);
  }

  /** Each number stands for a time of this kind, and a greater one for a later. */
  public static @Nullable NumberCoding ofTimes(
      DataType field, Kind stored, LongFunction<Object> times) {
    return any(field, stored, Form.RISING, times);
  }

  private static @Nullable NumberCoding any(
      DataType field, Kind stored, Form form, LongFunction<Object> meaning) {
    return field.kind != stored
        ? null
        : new NumberCoding(field, form, Long.MIN_VALUE, Long.MAX_VALUE, 0, meaning);
  }

  /** The first so many of these numbers. They are not copied. */
  public ColumnValues of(long[] numbers, int count) {
    return new NumberValues(this, numbers, count, least == Long.MIN_VALUE);
  }

  /** The same for numbers that were stored in 32 bits, and so may need no check. */
  public ColumnValues ofInts(long[] numbers, int count) {
    return new NumberValues(
        this, numbers, count, least <= Integer.MIN_VALUE && most >= Integer.MAX_VALUE);
  }

  /** A value of the field's type, or a fault. */
  @Nullable Object value(long number) {
    if (number >= least && number <= most) {
      if (form == Form.DECIMAL) {
        return BigDecimal.valueOf(number, scale);
      }
      if (type.kind == Kind.INT) {
        return (int) number;
      }
    }
    return Converter.convertOrFault(type, meaning.apply(number));
  }

  /** Tests the numbers that fit the field. */
  LongPredicate test(Condition condition) {
    return tests.computeIfAbsent(
        condition,
        unused -> {
          if (form == Form.UNORDERED) {
            return number -> condition.matches(value(number));
          }
          LongPredicate[] any =
              condition.values().stream()
                  .map(
                      each -> form == Form.DOUBLE ? ofDouble(condition, each) : by(condition, each))
                  .toArray(LongPredicate[]::new);
          return any.length == 1 ? any[0] : number -> anyHolds(any, number);
        });
  }

  private static boolean anyHolds(LongPredicate[] tests, long number) {
    for (LongPredicate test : tests) {
      if (test.test(number)) {
        return true;
      }
    }
    return false;
  }

  private static LongPredicate ofDouble(Condition condition, Object operand) {
    double bound = (Double) operand + 0.0;
    boolean[] verdicts = condition.verdicts(0);
    boolean ofNaN = condition.matches(Double.NaN);
    return bits -> {
      double value = Double.longBitsToDouble(bits) + 0.0;
      return (Double.isNaN(value) || Double.isNaN(bound))
          ? ofNaN
          : verdicts[1 + Integer.signum(Double.compare(value, bound))];
    };
  }

  /** Searches for the first number whose value is not below the operand, and compares with that. */
  private LongPredicate by(Condition condition, Object operand) {
    long low = least;
    for (long high = most; low < high; ) {
      long middle = (low & high) + ((low ^ high) >> 1);
      if (type.compare(requireNonNull(value(middle)), operand) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    long pivot = low;
    boolean[] verdicts = condition.verdicts(type.compare(requireNonNull(value(pivot)), operand));
    return number -> verdicts[1 + Integer.signum(Long.compare(number, pivot))];
  }
}
