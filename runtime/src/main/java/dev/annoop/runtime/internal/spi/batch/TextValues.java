package dev.annoop.runtime.internal.spi.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.spi.read.Condition;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** The values of a field of text, as ranges of bytes that should be UTF-8. */
public final class TextValues extends ColumnValues {
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** Where values lie further apart than this, it is quicker to check each than all between. */
  private static final int DENSE_BYTES = 64;

  private final byte[] bytes;
  private final int[] starts;
  private final int[] lengths;

  /** The arrays are not copied. */
  public TextValues(DataType field, int count, byte[] bytes, int[] starts, int[] lengths) {
    super(field, count);
    this.bytes = bytes;
    this.starts = starts;
    this.lengths = lengths;
  }

  @Override
  @Nullable Object convert(int place) {
    int start = starts[place];
    String text = new String(bytes, start, lengths[place], UTF_8);
    // This character may stand for bytes that are not UTF-8.
    return text.indexOf('\uFFFD') < 0
        ? text
        : Converter.convertOrFault(type, Arrays.copyOfRange(bytes, start, start + lengths[place]));
  }

  @Override
  boolean allFit() {
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int from = bytes.length;
    int to = 0;
    for (int i = 0; i < count; i++) {
      from = Math.min(from, starts[i]);
      to = Math.max(to, starts[i] + lengths[i]);
    }
    if (to - from <= (long) DENSE_BYTES * count && isAscii(words, from, to)) {
      return true;
    }
    for (int i = 0; i < count; i++) {
      if (!isAscii(words, starts[i], starts[i] + lengths[i])
          && convert(i) instanceof Converter.Fault) {
        return false;
      }
    }
    return true;
  }

  private boolean isAscii(ByteBuffer words, int from, int to) {
    long all = 0;
    int at = from;
    for (; at < to - (Long.BYTES - 1); at += Long.BYTES) {
      all |= words.getLong(at);
    }
    for (; at < to; at++) {
      all |= bytes[at];
    }
    return (all & HIGH_BITS) == 0;
  }

  @Override
  IntPredicate matcher(Condition condition) {
    byte[][] operands = condition.valuesAsUtf8();
    if (operands == null) {
      return super.matcher(condition);
    }
    boolean[] verdicts = condition.verdicts(0);
    return place -> {
      for (byte[] operand : operands) {
        int order =
            WritableComparator.compareBytes(
                bytes, starts[place], lengths[place], operand, 0, operand.length);
        if (verdicts[1 + Integer.signum(order)]) {
          return true;
        }
      }
      return false;
    };
  }

  /** Writes a sound value. */
  void copy(int place, FieldWriter out) throws IOException {
    out.writeUtf8(bytes, starts[place], lengths[place]);
  }
}
