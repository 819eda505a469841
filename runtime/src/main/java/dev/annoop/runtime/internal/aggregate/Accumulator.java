package dev.annoop.runtime.internal.aggregate;

import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.Numbers;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.rows.FieldWriter;
import dev.annoop.runtime.rows.Term;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate of the group that its {@link Totals} has selected. A group starts with zeros and
 * nulls. Null values are left out.
 */
abstract class Accumulator extends FieldWriter {
  final Totals totals;
  private final int firstLong;
  private final int longCount;
  private final int ownObject;

  private Accumulator(Totals totals, int longs, boolean hasObject) {
    this.totals = totals;
    firstLong = totals.reserveLongs(longs);
    longCount = longs;
    ownObject = hasObject ? totals.reserveObject() : -1;
  }

  /** Null for a field of the group and for a distinct count. */
  static @Nullable Accumulator of(Term.Function function, DataType source, Totals totals) {
    boolean mean = function == Term.Function.MEAN;
    int sign = function == Term.Function.MAX ? 1 : -1;
    switch (function) {
      case COUNT:
        return new Count(totals);
      case SUM:
      case MEAN:
        return source.kind == Kind.FLOAT || source.kind == Kind.DOUBLE
            ? new FloatSum(totals, mean)
            : new ExactSum(totals, mean);
      case MIN:
      case MAX:
        return source.kind.isIntegral()
            ? new LongMinMax(totals, sign)
            : new ObjectMinMax(totals, source, sign);
      case GROUP:
      case COUNT_DISTINCT:
        return null;
    }
    throw new AssertionError(function);
  }

  /** Writes the partial result. A subclass that holds an object writes that too. */
  void save(OrderedEncoder out) {
    for (int i = 0; i < longCount; i++) {
      out.integer(get(i));
    }
  }

  /** Adds the partial result that another accumulator has saved. */
  abstract void merge(OrderedDecoder in);

  /** A value for the field's converter. */
  abstract @Nullable Object result(DataType field);

  /** One of this accumulator's numbers. */
  final long get(int index) {
    return totals.number(firstLong + index);
  }

  final void set(int index, long value) {
    totals.setNumber(firstLong + index, value);
  }

  /** Most accumulators count their values in their first number. */
  final void count(long more) {
    set(0, get(0) + more);
  }

  final @Nullable Object object() {
    return totals.object(ownObject);
  }

  final void setObject(DataType type, Object value) {
    totals.objectBytes += type.heapBytes(value) - type.heapBytes(object());
    totals.setObject(ownObject, value);
  }

  private static final class Count extends Accumulator {
    Count(Totals totals) {
      super(totals, 1, false);
    }

    @Override
    public void write(@Nullable Object value) {
      count(value == null ? 0 : 1);
    }

    @Override
    public void writeLong(long value) {
      count(1);
    }

    @Override
    public void writeUtf8(byte[] bytes, int from, int length) {
      count(1);
    }

    @Override
    void merge(OrderedDecoder in) {
      count(in.integer());
    }

    @Override
    Object result(DataType field) {
      return get(0);
    }
  }

  /**
   * Holds a count, and the sum as digits with a scale. What does not fit those is added to a
   * BigDecimal beside them.
   */
  private static final class ExactSum extends Accumulator {
    private static final DataType DECIMAL = DataType.of(BigDecimal.class).get();

    private static final int DIGITS = 1;
    private static final int SCALE = 2;

    private final boolean mean;

    ExactSum(Totals totals, boolean mean) {
      super(totals, 3, true);
      this.mean = mean;
    }

    @Override
    public void write(@Nullable Object value) {
      if (value instanceof BigDecimal) {
        BigDecimal decimal = (BigDecimal) value;
        if (decimal.precision() <= Numbers.LONG_DIGITS) {
          add(1, Numbers.digits(decimal), decimal.scale());
        } else {
          count(1);
          addLarge(decimal);
        }
      } else if (value != null) {
        writeLong(((Number) value).longValue());
      }
    }

    @Override
    public void writeLong(long value) {
      add(1, value, 0);
    }

    @Override
    public void writeDecimal(long digits, int scale) {
      add(1, digits, scale);
    }

    private void add(long count, long digits, int scale) {
      long before = get(DIGITS);
      long sum = before + digits;
      if (get(SCALE) == scale && ((before ^ sum) & (digits ^ sum)) >= 0) {
        set(DIGITS, sum);
      } else if (get(0) == 0) {
        set(DIGITS, digits);
        set(SCALE, scale);
      } else {
        addSlowly(BigDecimal.valueOf(digits, scale));
      }
      count(count);
    }

    /** Adds a value that has another scale, or that overflows the digits. */
    private void addSlowly(BigDecimal value) {
      BigDecimal sum = small().add(value);
      boolean fits = sum.precision() <= Numbers.LONG_DIGITS;
      set(DIGITS, fits ? Numbers.digits(sum) : 0);
      set(SCALE, sum.scale());
      if (!fits) {
        addLarge(sum);
      }
    }

    private void addLarge(BigDecimal value) {
      BigDecimal large = (BigDecimal) object();
      setObject(DECIMAL, large == null ? value : large.add(value));
    }

    private BigDecimal small() {
      return BigDecimal.valueOf(get(DIGITS), (int) get(SCALE));
    }

    @Override
    void save(OrderedEncoder out) {
      super.save(out);
      out.write(DECIMAL, object(), false);
    }

    @Override
    void merge(OrderedDecoder in) {
      add(in.integer(), in.integer(), (int) in.integer());
      Object large = in.read(DECIMAL);
      if (large != null) {
        addLarge((BigDecimal) large);
      }
    }

    @Override
    @Nullable Object result(DataType field) {
      long count = get(0);
      BigDecimal large = (BigDecimal) object();
      if (count == 0) {
        return null;
      }
      if (!mean && large == null && field.kind == Kind.LONG) {
        return get(DIGITS);
      }
      BigDecimal sum = large == null ? small() : large.add(small());
      if (!mean) {
        return sum;
      }
      return field.kind == Kind.DECIMAL
          ? sum.divide(BigDecimal.valueOf(count), field.column.scale(), RoundingMode.HALF_UP)
          : (Object) quotient(sum, count);
    }

    /** A double holds 15 digits exactly, so that the division alone rounds. */
    private static double quotient(BigDecimal sum, long count) {
      return sum.scale() == 0 && sum.precision() <= 15
          ? sum.doubleValue() / count
          : sum.divide(BigDecimal.valueOf(count), MathContext.DECIMAL128).doubleValue();
    }
  }

  /** Holds a count and the bits of a double. */
  private static final class FloatSum extends Accumulator {
    private static final int SUM = 1;

    private final boolean mean;

    FloatSum(Totals totals, boolean mean) {
      super(totals, 2, false);
      this.mean = mean;
    }

    @Override
    public void write(@Nullable Object value) {
      if (value != null) {
        writeDouble(((Number) value).doubleValue());
      }
    }

    @Override
    public void writeFloat(float value) {
      add(1, value);
    }

    @Override
    public void writeDouble(double value) {
      add(1, value);
    }

    private void add(long count, double value) {
      count(count);
      set(SUM, Double.doubleToRawLongBits(sum() + value));
    }

    private double sum() {
      return Double.longBitsToDouble(get(SUM));
    }

    @Override
    void merge(OrderedDecoder in) {
      add(in.integer(), Double.longBitsToDouble(in.integer()));
    }

    @Override
    @Nullable Object result(DataType field) {
      long count = get(0);
      double result = mean ? sum() / count : sum();
      return count == 0 ? null : (Object) result;
    }
  }

  /** Holds a flag that says whether there is a value yet, and the value. */
  private static final class LongMinMax extends Accumulator {
    private static final int PRESENT = 0;
    private static final int BEST = 1;

    private final int sign;

    LongMinMax(Totals totals, int sign) {
      super(totals, 2, false);
      this.sign = sign;
    }

    @Override
    public void write(@Nullable Object value) {
      if (value != null) {
        writeLong(((Number) value).longValue());
      }
    }

    @Override
    public void writeLong(long value) {
      if (get(PRESENT) == 0 || Long.compare(value, get(BEST)) == sign) {
        set(PRESENT, 1);
        set(BEST, value);
      }
    }

    @Override
    void merge(OrderedDecoder in) {
      boolean present = in.integer() != 0;
      long value = in.integer();
      if (present) {
        writeLong(value);
      }
    }

    @Override
    @Nullable Object result(DataType field) {
      return get(PRESENT) == 0 ? null : (Object) get(BEST);
    }
  }

  private static final class ObjectMinMax extends Accumulator {
    private final DataType type;
    private final int sign;

    ObjectMinMax(Totals totals, DataType source, int sign) {
      super(totals, 0, true);
      // A primitive is held in its box.
      this.type = DataType.of(MethodType.methodType(source.javaClass).wrap().returnType()).get();
      this.sign = sign;
    }

    @Override
    public void write(@Nullable Object value) {
      Object best = object();
      if (value != null && (best == null || Integer.signum(type.compare(value, best)) == sign)) {
        // The mapper may fill its array again.
        setObject(type, value instanceof byte[] ? ((byte[]) value).clone() : value);
      }
    }

    @Override
    void save(OrderedEncoder out) {
      out.write(type, object(), false);
    }

    @Override
    void merge(OrderedDecoder in) {
      write(in.read(type));
    }

    @Override
    @Nullable Object result(DataType field) {
      return object();
    }
  }
}
