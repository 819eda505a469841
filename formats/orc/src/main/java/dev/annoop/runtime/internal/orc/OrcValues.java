package dev.annoop.runtime.internal.orc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.Decimal64ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.jspecify.annotations.Nullable;

/** Gives the values in a batch's vectors the meaning of their types. */
final class OrcValues {
  /** A raw value for a converter, by its place in the vector. */
  interface Value {
    @Nullable Object at(int row) throws IOException;
  }

  /** Whether an instant is read from a {@code timestamp}, and so needs the writer's clock. */
  boolean needsClock;

  /** That of the current stripe. */
  WritersClock clock = WritersClock.UTC;

  /** Recent dates, by the low bits of their numbers. */
  private final LocalDate[] dates = new LocalDate[4096];

  private final long[] days = new long[dates.length];

  Value of(TypeDescription type, ColumnVector vector, DataType wanted) throws IOException {
    Value present = present(type, vector, wanted);
    return row -> {
      int at = vector.isRepeating ? 0 : row;
      return !vector.noNulls && vector.isNull[at] ? null : present.at(at);
    };
  }

  private Value present(TypeDescription type, ColumnVector vector, DataType wanted)
      throws IOException {
    if (vector instanceof UnionColumnVector) {
      UnionColumnVector union = (UnionColumnVector) vector;
      Value[] branches = new Value[union.fields.length];
      for (int i = 0; i < branches.length; i++) {
        branches[i] = of(type.getChildren().get(i), union.fields[i], wanted);
      }
      return row -> branches[union.tags[row]].at(row);
    }
    if (vector instanceof StructColumnVector && wanted.kind == Kind.ROW) {
      return struct(type, (StructColumnVector) vector, wanted);
    }
    if (vector instanceof ListColumnVector && wanted.kind == Kind.LIST) {
      return list(type, (ListColumnVector) vector, wanted);
    }
    if (vector instanceof MapColumnVector && wanted.kind == Kind.MAP) {
      return map(type, (MapColumnVector) vector, wanted);
    }
    if (wanted.kind.isNested()
        || !type.getCategory().isPrimitive()
        || (type.getCategory().name().startsWith("Geo") && wanted.kind != Kind.BYTES)) {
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
    if (vector instanceof BytesColumnVector) {
      return bytes((BytesColumnVector) vector, wanted);
    }
    LongFunction<String> interval = OrcColumns.interval(type);
    if (interval != null) {
      return row -> interval.apply(((LongColumnVector) vector).vector[row]);
    }
    return vector instanceof TimestampColumnVector
        ? time((TimestampColumnVector) vector, type, wanted)
        : whole((LongColumnVector) vector, stored);
  }

  private static Value bytes(BytesColumnVector vector, DataType wanted) {
    return row -> {
      int start = vector.start[row];
      int length = vector.length[row];
      if (length == 0) {
        return wanted.kind == Kind.BYTES ? new byte[0] : "";
      }
      byte[] all = vector.vector[row];
      String text = wanted.kind == Kind.BYTES ? null : new String(all, start, length, UTF_8);
      // What may not be UTF-8 is judged with its field.
      return text != null && text.indexOf('\uFFFD') < 0
          ? text
          : Arrays.copyOfRange(all, start, start + length);
    };
  }

  private Value whole(LongColumnVector vector, Class<?> stored) {
    if (stored == LocalDateTime.class) {
      return row ->
          LocalDateTime.ofInstant(
              Instant.EPOCH.plus(vector.vector[row], ChronoUnit.MICROS), ZoneOffset.UTC);
    }
    if (stored == LocalTime.class) {
      return row -> WritersCalendar.timeOfDay(vector.vector[row], 1_000_000_000);
    }
    if (stored == LocalDate.class) {
      return row -> date(vector.vector[row]);
    }
    return stored == Boolean.class ? row -> vector.vector[row] != 0 : row -> vector.vector[row];
  }

  LocalDate date(long day) {
    int slot = (int) day & (dates.length - 1);
    if (dates[slot] == null || days[slot] != day) {
      dates[slot] = LocalDate.ofEpochDay(day);
      days[slot] = day;
    }
    return dates[slot];
  }

  /** Any {@code timestamp} fits an instant, since Spark writes its instants so. */
  private Value time(TimestampColumnVector vector, TypeDescription type, DataType wanted) {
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

  private Value struct(TypeDescription type, StructColumnVector vector, DataType wanted)
      throws IOException {
    RowBuilder inner = new RowBuilder(wanted);
    int[] fields = inner.resolve(type.getFieldNames());
    Value[] columns = new Value[fields.length];
    for (int i = 0; i < fields.length; i++) {
      columns[i] =
          fields[i] < 0
              ? row -> null
              : of(type.getChildren().get(i), vector.fields[i], inner.converters[fields[i]].type);
    }
    return row -> {
      for (int i = 0; i < fields.length; i++) {
        if (fields[i] >= 0) {
          inner.converters[fields[i]].set(columns[i].at(row));
        }
      }
      return inner.buildOrFault();
    };
  }

  private Value list(TypeDescription type, ListColumnVector vector, DataType wanted)
      throws IOException {
    Value element = of(type.getChildren().get(0), vector.child, wanted.element());
    return row -> {
      List<@Nullable Object> list = new ArrayList<>();
      for (int i = 0; i < vector.lengths[row]; i++) {
        list.add(element.at((int) vector.offsets[row] + i));
      }
      return list;
    };
  }

  private Value map(TypeDescription type, MapColumnVector vector, DataType wanted)
      throws IOException {
    Value keys = of(type.getChildren().get(0), vector.keys, DataType.of(String.class).get());
    Value values = of(type.getChildren().get(1), vector.values, wanted.element());
    return row -> {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      for (int i = (int) vector.offsets[row]; i < vector.offsets[row] + vector.lengths[row]; i++) {
        Object key = keys.at(i);
        if (key == null || key instanceof Converter.Fault) {
          return new Converter.Fault("a key of the map is not text");
        }
        Converter.put(map, key, values.at(i));
      }
      return map;
    };
  }
}
