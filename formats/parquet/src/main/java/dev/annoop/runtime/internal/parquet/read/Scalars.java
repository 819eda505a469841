package dev.annoop.runtime.internal.parquet.read;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.annoop.runtime.internal.parquet.page.StoredValues;
import dev.annoop.runtime.internal.spi.batch.ColumnValues;
import dev.annoop.runtime.internal.spi.batch.NumberCoding;
import dev.annoop.runtime.internal.spi.batch.TextValues;
import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.Times;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Gives a column's values the meaning of its logical type. */
final class Scalars {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  /** Any other, such as an interval or a geometry, is only bytes to Annoop. */
  private static final List<Class<?>> UNDERSTOOD =
      Arrays.asList(
          StringLogicalTypeAnnotation.class,
          EnumLogicalTypeAnnotation.class,
          JsonLogicalTypeAnnotation.class,
          UUIDLogicalTypeAnnotation.class,
          IntLogicalTypeAnnotation.class,
          DecimalLogicalTypeAnnotation.class,
          Float16LogicalTypeAnnotation.class,
          DateLogicalTypeAnnotation.class,
          TimeLogicalTypeAnnotation.class,
          TimestampLogicalTypeAnnotation.class);

  final PrimitiveType type;
  private final @Nullable LogicalTypeAnnotation logical;
  final DataType wanted;
  private final WritersCalendar calendar;
  private final @Nullable LongFunction<String> interval;

  /**
   * Stands for each value where the type fits no such field, since a column of nothing but nulls
   * may have any type.
   */
  private final Converter.@Nullable Fault mismatch;

  /** Null unless the field takes the stored values as numbers. */
  private final @Nullable NumberCoding coding;

  Scalars(PrimitiveType type, DataType wanted, DeclaredTypes declared) {
    this.type = type;
    this.logical = type.getLogicalTypeAnnotation();
    this.wanted = wanted;
    this.calendar = declared.calendar;
    this.interval = declared.interval(type);
    boolean unfit =
        wanted.kind.isNested()
            || (wanted.kind != Kind.BYTES
                && logical != null
                && !UNDERSTOOD.contains(logical.getClass()));
    Object stored = logical == null ? type.getPrimitiveTypeName() : logical;
    mismatch = unfit ? Converter.Fault.mismatch("Parquet's " + stored, wanted) : null;
    coding = unfit || interval != null ? null : coding();
  }

  private @Nullable NumberCoding coding() {
    PrimitiveType.PrimitiveTypeName physical = type.getPrimitiveTypeName();
    if (logical instanceof DecimalLogicalTypeAnnotation) {
      return NumberCoding.ofDecimals(wanted, ((DecimalLogicalTypeAnnotation) logical).getScale());
    }
    if (logical instanceof DateLogicalTypeAnnotation && calendar.isProleptic()) {
      return NumberCoding.ofDates(wanted, LocalDate::ofEpochDay);
    }
    if (logical instanceof TimestampLogicalTypeAnnotation && calendar.isProleptic()) {
      boolean instant = ((TimestampLogicalTypeAnnotation) logical).isAdjustedToUTC();
      return NumberCoding.ofTimes(wanted, instant ? Kind.INSTANT : Kind.DATE_TIME, this::ofLong);
    }
    if (isPlainNumber()) {
      return physical == DOUBLE
          ? NumberCoding.ofDoubles(wanted)
          : NumberCoding.ofWholeNumbers(wanted);
    }
    if (physical == PrimitiveType.PrimitiveTypeName.BOOLEAN) {
      return NumberCoding.ofBooleans(wanted);
    }
    return physical == PrimitiveType.PrimitiveTypeName.FLOAT ? NumberCoding.ofFloats(wanted) : null;
  }

  /** Whether the column holds numbers that mean only themselves. */
  private boolean isPlainNumber() {
    return interval == null
        && (logical == null || (logical instanceof IntLogicalTypeAnnotation && !isUnsigned()))
        && EnumSet.of(INT32, INT64, DOUBLE).contains(type.getPrimitiveTypeName());
  }

  /**
   * Whether the field's values sort as the stored ones do, so that their statistics hold for it.
   */
  boolean keepsOrder() {
    PrimitiveType.PrimitiveTypeName physical = type.getPrimitiveTypeName();
    if (logical instanceof StringLogicalTypeAnnotation) {
      return wanted.kind == Kind.STRING;
    }
    if (logical instanceof DateLogicalTypeAnnotation
        || logical instanceof TimestampLogicalTypeAnnotation
        || logical instanceof TimeLogicalTypeAnnotation) {
      return calendar.isProleptic() && Temporal.class.isAssignableFrom(wanted.javaClass);
    }
    return (isPlainNumber()
            || logical instanceof DecimalLogicalTypeAnnotation
            || (logical == null && physical == PrimitiveType.PrimitiveTypeName.FLOAT))
        && wanted.kind.isNumber();
  }

  /**
   * The least or the greatest value of a page or a row group, for a column that {@link
   * #keepsOrder}.
   */
  Object ofStatistic(ByteBuffer stored) {
    ByteBuffer in = stored.slice().order(ByteOrder.LITTLE_ENDIAN);
    switch (type.getPrimitiveTypeName()) {
      case FLOAT:
        return in.getFloat();
      case DOUBLE:
        return in.getDouble();
      case INT32:
        return ofInt(in.getInt());
      case INT64:
        return ofLong(in.getLong());
      default:
        return ofBytes(Binary.fromConstantByteBuffer(in).getBytes());
    }
  }

  /** The values of a dictionary or a batch, which last for as long as the stored ones do. */
  ColumnValues of(StoredValues stored) {
    if (coding != null && !stored.areBytes()) {
      return type.getPrimitiveTypeName() == INT32
          ? coding.ofInts(stored.numbers, stored.count)
          : coding.of(stored.numbers, stored.count);
    }
    if (coding != null && areShortDecimals(stored)) {
      return coding.of(digitsOf(stored), stored.count);
    }
    if (wanted.kind == Kind.STRING
        && type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BINARY
        && (logical == null || logical instanceof StringLogicalTypeAnnotation)) {
      return new TextValues(wanted, stored.count, stored.bytes, stored.starts, stored.lengths);
    }
    return ColumnValues.of(
        wanted, stored.count, place -> mismatch != null ? mismatch : raw(stored, place));
  }

  private static boolean areShortDecimals(StoredValues stored) {
    for (int i = 0; i < stored.count; i++) {
      if (stored.lengths[i] == 0 || stored.lengths[i] > Long.BYTES) {
        return false;
      }
    }
    return true;
  }

  private static long[] digitsOf(StoredValues stored) {
    long[] digits = new long[stored.count];
    for (int i = 0; i < digits.length; i++) {
      digits[i] = Converter.digits(stored.bytes, stored.starts[i], stored.lengths[i]);
    }
    return digits;
  }

  private Object raw(StoredValues stored, int place) {
    try {
      switch (type.getPrimitiveTypeName()) {
        case BOOLEAN:
          return stored.numbers[place] != 0;
        case FLOAT:
          return Float.intBitsToFloat((int) stored.numbers[place]);
        case DOUBLE:
          return Double.longBitsToDouble(stored.numbers[place]);
        case INT32:
          return ofInt((int) stored.numbers[place]);
        case INT64:
          return ofLong(stored.numbers[place]);
        default:
          return ofBytes(stored.bytesAt(place));
      }
    } catch (RuntimeException e) {
      return new Converter.Fault(ParquetInput.damaged(e));
    }
  }

  private Object ofInt(int value) {
    if (logical instanceof DateLogicalTypeAnnotation) {
      return calendar.date(value);
    }
    return ofLong(isUnsigned() ? Integer.toUnsignedLong(value) : value);
  }

  private Object ofLong(long value) {
    if (interval != null) {
      return interval.apply(value);
    }
    if (logical instanceof DecimalLogicalTypeAnnotation) {
      return BigDecimal.valueOf(value, ((DecimalLogicalTypeAnnotation) logical).getScale());
    }
    if (logical instanceof TimestampLogicalTypeAnnotation) {
      TimestampLogicalTypeAnnotation time = (TimestampLogicalTypeAnnotation) logical;
      return calendar.time(value, perSecond(time.getUnit()), time.isAdjustedToUTC());
    }
    if (logical instanceof TimeLogicalTypeAnnotation) {
      return Times.timeOfDay(value, perSecond(((TimeLogicalTypeAnnotation) logical).getUnit()));
    }
    return value < 0 && isUnsigned()
        ? new BigDecimal(Long.toUnsignedString(value))
        : (Object) value;
  }

  private static long perSecond(LogicalTypeAnnotation.TimeUnit unit) {
    if (unit == LogicalTypeAnnotation.TimeUnit.MILLIS) {
      return 1000;
    }
    return unit == LogicalTypeAnnotation.TimeUnit.MICROS ? 1_000_000 : 1_000_000_000;
  }

  private boolean isUnsigned() {
    return logical instanceof IntLogicalTypeAnnotation
        && !((IntLogicalTypeAnnotation) logical).isSigned();
  }

  private Object ofBytes(byte[] bytes) {
    if (logical instanceof DecimalLogicalTypeAnnotation) {
      return Converter.decimal(bytes, ((DecimalLogicalTypeAnnotation) logical).getScale());
    }
    if (logical instanceof Float16LogicalTypeAnnotation && wanted.kind != Kind.BYTES) {
      return fromHalf(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getShort());
    }
    if (logical instanceof UUIDLogicalTypeAnnotation) {
      return Converter.uuid(bytes);
    }
    return type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96
        ? calendar.int96(int96(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN)))
        : Converter.bytesOrText(bytes, wanted);
  }

  /** IEEE 754's half precision: a sign, five bits of exponent and ten of fraction. */
  private static float fromHalf(short bits) {
    int exponent = bits >> 10 & 0x1F;
    int fraction = bits & 0x3FF;
    float size =
        Math.scalb((float) (exponent == 0 ? 2 * fraction : 0x400 + fraction), exponent - 25);
    if (exponent == 0x1F) {
      size = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    }
    return bits < 0 ? -size : size;
  }

  private static Instant int96(ByteBuffer bytes) {
    long nanos = bytes.getLong();
    long days = bytes.getInt() - JULIAN_DAY_OF_1970;
    // Spark's count of microseconds overflows far in the future, and the same overflow undoes that.
    long micros = days * TimeUnit.DAYS.toMicros(1) + nanos / 1000;
    return Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000 + nanos % 1000);
  }
}
