package dev.annoop.runtime.internal.parquet;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.annoop.runtime.internal.format.Converter;
import dev.annoop.runtime.internal.format.DataType;
import dev.annoop.runtime.internal.format.Kind;
import dev.annoop.runtime.internal.format.WritersCalendar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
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
final class Scalars extends PrimitiveConverter {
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

  private final PrimitiveType type;
  private final @Nullable LogicalTypeAnnotation logical;
  private final DataType wanted;
  private final WritersCalendar calendar;
  private final Consumer<@Nullable Object> out;

  Scalars(
      PrimitiveType type,
      DataType wanted,
      WritersCalendar calendar,
      Consumer<@Nullable Object> out) {
    this.type = type;
    this.logical = type.getLogicalTypeAnnotation();
    this.wanted = wanted;
    this.calendar = calendar;
    // Value by value, since a column of nothing but nulls may have any type.
    boolean unfit =
        wanted.kind.isNested()
            || (wanted.kind != Kind.BYTES
                && logical != null
                && !UNDERSTOOD.contains(logical.getClass()));
    this.out =
        unfit
            ? value ->
                out.accept(
                    Converter.Fault.mismatch(
                        "Parquet's " + (logical == null ? type.getPrimitiveTypeName() : logical),
                        wanted))
            : out;
  }

  /** Numbers that mean only themselves go to the field's converter unboxed. */
  static PrimitiveConverter of(PrimitiveType type, Converter field, WritersCalendar calendar) {
    PrimitiveType.PrimitiveTypeName physical = type.getPrimitiveTypeName();
    if (type.getLogicalTypeAnnotation() != null
        || field.type.kind.isNested()
        || !EnumSet.of(INT32, INT64, DOUBLE).contains(physical)) {
      return new Scalars(type, field.type, calendar, field::set);
    }
    return new PrimitiveConverter() {
      @Override
      public void addInt(int value) {
        field.setLong(value);
      }

      @Override
      public void addLong(long value) {
        field.setLong(value);
      }

      @Override
      public void addDouble(double value) {
        field.setDouble(value);
      }
    };
  }

  @Override
  public void addBoolean(boolean value) {
    out.accept(value);
  }

  @Override
  public void addFloat(float value) {
    out.accept(value);
  }

  @Override
  public void addDouble(double value) {
    out.accept(value);
  }

  @Override
  public void addInt(int value) {
    if (logical instanceof DateLogicalTypeAnnotation) {
      out.accept(calendar.date(value));
    } else {
      addLong(isUnsigned() ? Integer.toUnsignedLong(value) : value);
    }
  }

  @Override
  public void addLong(long value) {
    if (logical instanceof DecimalLogicalTypeAnnotation) {
      out.accept(BigDecimal.valueOf(value, ((DecimalLogicalTypeAnnotation) logical).getScale()));
    } else if (logical instanceof TimestampLogicalTypeAnnotation) {
      TimestampLogicalTypeAnnotation time = (TimestampLogicalTypeAnnotation) logical;
      out.accept(calendar.time(value, perSecond(time.getUnit()), time.isAdjustedToUTC()));
    } else if (logical instanceof TimeLogicalTypeAnnotation) {
      out.accept(
          WritersCalendar.timeOfDay(
              value, perSecond(((TimeLogicalTypeAnnotation) logical).getUnit())));
    } else {
      out.accept(
          value < 0 && isUnsigned()
              ? new BigDecimal(Long.toUnsignedString(value))
              : (Object) value);
    }
  }

  private static long perSecond(LogicalTypeAnnotation.TimeUnit unit) {
    return unit == LogicalTypeAnnotation.TimeUnit.MILLIS
        ? 1000
        : unit == LogicalTypeAnnotation.TimeUnit.MICROS ? 1_000_000 : 1_000_000_000;
  }

  private boolean isUnsigned() {
    return logical instanceof IntLogicalTypeAnnotation
        && !((IntLogicalTypeAnnotation) logical).isSigned();
  }

  @Override
  public void addBinary(Binary value) {
    byte[] bytes = value.getBytes();
    if (logical instanceof DecimalLogicalTypeAnnotation) {
      out.accept(
          new BigDecimal(
              new BigInteger(bytes), ((DecimalLogicalTypeAnnotation) logical).getScale()));
    } else if (logical instanceof Float16LogicalTypeAnnotation && wanted.kind != Kind.BYTES) {
      out.accept(fromHalf(value.get2BytesLittleEndian()));
    } else if (logical instanceof UUIDLogicalTypeAnnotation) {
      out.accept(Converter.uuid(bytes));
    } else if (type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96) {
      out.accept(calendar.int96(int96(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN))));
    } else {
      out.accept(Converter.bytesOrText(bytes, wanted));
    }
  }

  /** IEEE 754's half precision: a sign, five bits of exponent and ten of fraction. */
  private static float fromHalf(short bits) {
    int exponent = bits >> 10 & 0x1F;
    int fraction = bits & 0x3FF;
    float size =
        exponent == 0x1F
            ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
            : Math.scalb((float) (exponent == 0 ? 2 * fraction : 0x400 + fraction), exponent - 25);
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
