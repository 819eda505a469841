package dev.annoop.runtime.internal.spi.batch;

import dev.annoop.runtime.internal.spi.read.Condition;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Values that are stored as numbers. */
final class NumberValues extends ColumnValues {
  final NumberCoding coding;
  final long[] numbers;

  /** Whether the field holds any number that could have been stored. */
  private final boolean alwaysFits;

  NumberValues(NumberCoding coding, long[] numbers, int count, boolean alwaysFits) {
    super(coding.type, count);
    this.coding = coding;
    this.numbers = numbers;
    this.alwaysFits = alwaysFits;
  }

  @Override
  @Nullable Object convert(int place) {
    return coding.value(numbers[place]);
  }

  @Override
  boolean allFit() {
    long least = coding.least;
    long most = coding.most;
    for (int i = 0; !alwaysFits && i < count; i++) {
      if (numbers[i] < least || numbers[i] > most) {
        return false;
      }
    }
    return true;
  }

  @Override
  IntPredicate matcher(Condition condition) {
    LongPredicate test = coding.test(condition);
    return place -> test.test(numbers[place]);
  }

  /** Writes a sound value, with no object between if the writer needs none. */
  void copy(int place, FieldWriter out) throws IOException {
    NumberCoding.Form form = coding.form;
    if (form == NumberCoding.Form.WHOLE) {
      out.writeLong(numbers[place]);
    } else if (form == NumberCoding.Form.DOUBLE) {
      out.writeDouble(Double.longBitsToDouble(numbers[place]));
    } else if (form == NumberCoding.Form.DECIMAL) {
      out.writeDecimal(numbers[place], coding.scale);
    } else {
      out.write(get(place));
    }
  }
}
