package dev.annoop.runtime.internal.orc;

import dev.annoop.runtime.internal.spi.batch.ColumnValues;
import dev.annoop.runtime.internal.spi.batch.NumberCoding;
import dev.annoop.runtime.internal.spi.batch.TextValues;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.Times;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.Decimal64ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.jspecify.annotations.Nullable;

/** Gives the scalars in the library's vectors the meaning of their types. */
final class OrcValues {
  /** Whether an instant is read from a {@code timestamp}, and so needs the writer's clock. */
  boolean needsClock;

  /** The builder of the outermost rows. */
  final RowBuilder rows;

  /** The clock of the current stripe's writer. */
  WritersClock clock = WritersClock.UTC;

  /** Recent dates, by the low bits of their numbers. */
  private final LocalDate[] dates = new LocalDate[4096];

  private final long[] days = new long[dates.length];

  OrcValues(RowBuilder rows) {
    this.rows = rows;
  }

  /** Returns what gives the vector's first so many values. */
  IntFunction<ColumnValues> of(TypeDescription type, ColumnVector vector, DataType wanted) {
    NumberCoding coding = coding(type, vector, wanted);
    if (coding != null && vector instanceof LongColumnVector) {
      return count -> coding.of(((LongColumnVector) vector).vector, count);
    }
    if (coding != null) {
      return count -> coding.of(bitsOf((DoubleColumnVector) vector, count), count);
    }
    IntFunction<@Nullable Object> present = raw(type, vector, wanted);
    // Values are also read at the places of nulls, to see whether all are sound.
    IntFunction<@Nullable Object> raw = row -> isNull(vector, row) ? null : present.apply(row);
    IntFunction<ColumnValues> any = count -> ColumnValues.of(wanted, count, raw);
    return vector instanceof BytesColumnVector
            && wanted.kind == Kind.STRING
            && !isGeometry(type)
            && OrcColumns.classOf(type) != UUID.class
        ? count -> text((BytesColumnVector) vector, wanted, count, any)
        : any;
  }

  static boolean isNull(ColumnVector vector, int row) {
    return !vector.noNulls && vector.isNull[vector.isRepeating ? 0 : row];
  }

  private static boolean isGeometry(TypeDescription type) {
    return type.getCategory().name().startsWith("Geo");
  }

  private @Nullable NumberCoding coding(
      TypeDescription type, ColumnVector vector, DataType wanted) {
    if (vector instanceof Decimal64ColumnVector) {
      return NumberCoding.ofDecimals(wanted, type.getScale());
    }
    if (!(vector instanceof LongColumnVector || vector instanceof DoubleColumnVector)) {
      return null;
    }
    Class<?> stored = OrcColumns.classOf(type);
    if (stored == Integer.class || stored == Long.class) {
      return NumberCoding.ofWholeNumbers(wanted);
    }
    if (stored == LocalDate.class) {
      return NumberCoding.ofDates(wanted, this::date);
    }
    if (stored == Boolean.class) {
      return NumberCoding.ofBooleans(wanted);
    }
    return stored == Double.class ? NumberCoding.ofDoubles(wanted) : null;
  }

  private static long[] bitsOf(DoubleColumnVector vector, int count) {
    long[] bits = new long[count];
    for (int i = 0; i < count; i++) {
      bits[i] = Double.doubleToRawLongBits(vector.vector[i]);
    }
    return bits;
  }

  /** The library keeps a batch's text in one array, but does not promise to. */
  private static ColumnValues text(
      BytesColumnVector vector, DataType wanted, int count, IntFunction<ColumnValues> otherwise) {
    byte[] shared = null;
    for (int i = 0; i < count; i++) {
      if (isNull(vector, i) || vector.length[i] == 0) {
        vector.start[i] = vector.length[i] = 0;
      } else if (shared == null) {
        shared = vector.vector[i];
      } else if (shared != vector.vector[i]) {
        return otherwise.apply(count);
      }
    }
    return new TextValues(
        wanted, count, shared == null ? new byte[0] : shared, vector.start, vector.length);
  }

  /** What a converter takes, by its place in the vector. */
  private IntFunction<@Nullable Object> raw(
      TypeDescription type, ColumnVector vector, DataType wanted) {
    if (wanted.kind.isNested()
        || !type.getCategory().isPrimitive()
        || (isGeometry(type) && wanted.kind != Kind.BYTES)) {
      Converter.Fault fault =
          Converter.Fault.mismatch("ORC's " + type.getCategory().getName(), wanted);
      return row -> fault;
    }
    Class<?> stored = OrcColumns.classOf(type);
    if (vector instanceof Decimal64ColumnVector) {
      Decimal64ColumnVector decimals = (Decimal64ColumnVector) vector;
      int scale = type.getScale();
      return row -> BigDecimal.valueOf(decimals.vector[row], scale);
    }
    if (vector instanceof DecimalColumnVector) {
      return row -> {
        // The library drops zeros at the end.
        BigDecimal value =
            ((DecimalColumnVector) vector).vector[row].getHiveDecimal().bigDecimalValue();
        return value.setScale(Math.max(value.scale(), type.getScale()));
      };
    }
    if (vector instanceof DoubleColumnVector) {
      DoubleColumnVector numbers = (DoubleColumnVector) vector;
      return stored == Float.class
          ? row -> (float) numbers.vector[row]
          : row -> numbers.vector[row];
    }
    if (stored == UUID.class) {
      return row -> Converter.uuid(bytes((BytesColumnVector) vector, row));
    }
    if (vector instanceof BytesColumnVector) {
      return row -> Converter.bytesOrText(bytes((BytesColumnVector) vector, row), wanted);
    }
    LongFunction<String> interval = OrcColumns.interval(type);
    if (interval != null) {
      return row -> interval.apply(((LongColumnVector) vector).vector[row]);
    }
    return vector instanceof TimestampColumnVector
        ? time((TimestampColumnVector) vector, type, wanted)
        : whole((LongColumnVector) vector, type, stored);
  }

  private static byte[] bytes(BytesColumnVector vector, int row) {
    int start = vector.start[row];
    int length = vector.length[row];
    return length == 0
        ? new byte[0]
        : Arrays.copyOfRange(vector.vector[row], start, start + length);
  }

  private IntFunction<@Nullable Object> whole(
      LongColumnVector vector, TypeDescription type, Class<?> stored) {
    if (stored == LocalDateTime.class) {
      return row ->
          LocalDateTime.ofInstant(
              Instant.EPOCH.plus(vector.vector[row], ChronoUnit.MICROS), ZoneOffset.UTC);
    }
    if (stored == LocalTime.class) {
      long perSecond = OrcColumns.isIcebergsTime(type) ? 1_000_000 : 1_000_000_000;
      return row -> Times.timeOfDay(vector.vector[row], perSecond);
    }
    if (stored == LocalDate.class) {
      return row -> date(vector.vector[row]);
    }
    return stored == Boolean.class ? row -> vector.vector[row] != 0 : row -> vector.vector[row];
  }

  private LocalDate date(long day) {
    int slot = (int) day & (dates.length - 1);
    if (dates[slot] == null || days[slot] != day) {
      dates[slot] = LocalDate.ofEpochDay(day);
      days[slot] = day;
    }
    return dates[slot];
  }

  /** Any {@code timestamp} fits an instant, since Spark writes its instants so. */
  private IntFunction<@Nullable Object> time(
      TimestampColumnVector vector, TypeDescription type, DataType wanted) {
    if (type.getCategory() == TypeDescription.Category.TIMESTAMP_INSTANT) {
      return row -> timeAt(vector, row);
    }
    if (InstantType.isMarked(type) || wanted.kind == Kind.INSTANT) {
      needsClock = true;
      return row -> clock.instant(timeAt(vector, row));
    }
    return row -> clock.reading(timeAt(vector, row));
  }

  /** Before 1970, Arrow writes a negative fraction, which counts back from the next second. */
  private static Instant timeAt(TimestampColumnVector vector, int row) {
    int nanos = vector.nanos[row];
    long millis = nanos < 0 ? vector.time[row] - nanos / 1_000_000 : vector.time[row];
    return Instant.ofEpochSecond(Math.floorDiv(millis, 1000L), nanos);
  }
}
