package dev.annoop.runtime.internal.format.text;

import dev.annoop.runtime.internal.hadoop.LostWrite;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.Numbers;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Optional;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;

/** Collects whole rows of bytes, and writes them out in large blocks. */
public final class RowBuffer extends Bytes {
  private static final int BLOCK = 16 * 1024;

  private static final ClassValue<Boolean> HAS_TEXT =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Classes.overrides(type, "toString");
        }
      };

  private final OutputStream out;
  private final LostWrite loss = new LostWrite("Rows could not be written");
  private Class<?> checked = String.class;

  /** Where the row begins that {@link #endRowAndKeepIt} has kept last. */
  public int keptRow;

  public RowBuffer(OutputStream out) {
    this.out = out;
  }

  /** Why values of this class cannot be written as text. */
  public static Optional<String> fault(Class<?> type) {
    DataType row = DataType.rowOrNull(type);
    if (row != null) {
      return row.faultAsText("Text");
    }
    return HAS_TEXT.get(type)
        ? Optional.empty()
        : Optional.of(
            type.getTypeName()
                + " has no toString(), so the output would hold text such as Foo@1b6d3586. Add one,"
                + " or use another output format.");
  }

  /** Appends a value's text, without allocating a {@code String} for the common types. */
  public void appendText(Object value) {
    Class<?> type = value.getClass();
    if (value instanceof Text) {
      append(((Text) value).getBytes(), ((Text) value).getLength());
    } else if (type == LongWritable.class) {
      appendNumber(((LongWritable) value).get());
    } else if (type == IntWritable.class) {
      appendNumber(((IntWritable) value).get());
    } else if (type == VLongWritable.class) {
      appendNumber(((VLongWritable) value).get());
    } else if (type == VIntWritable.class) {
      appendNumber(((VIntWritable) value).get());
    } else if (type == ShortWritable.class) {
      appendNumber(((ShortWritable) value).get());
    } else if (type == Long.class || type == Integer.class) {
      appendNumber(((Number) value).longValue());
    } else {
      if (type != checked) {
        Optional<String> fault = fault(type);
        if (fault.isPresent()) {
          throw new IllegalArgumentException(fault.get());
        }
        checked = type;
      }
      writeUtf8(value.toString());
    }
  }

  /** Appends the text of a row's scalar, without making a {@code String} of the common kinds. */
  public void appendField(DataType type, Object value) {
    if (type.kind == Kind.STRING) {
      writeUtf8((String) value);
    } else if (type.kind.isIntegral()) {
      appendNumber(((Number) value).longValue());
    } else if (!(type.kind == Kind.DECIMAL
            && appendDecimal(Numbers.scaledForOutput(type, (BigDecimal) value)))
        && !(type.kind == Kind.DATE && type.pattern == null && appendDate((LocalDate) value))) {
      writeUtf8(type.text(value));
    }
  }

  /** Returns false, and appends nothing, unless a long holds its digits. */
  private boolean appendDecimal(BigDecimal value) {
    int scale = value.scale();
    if (scale < 0 || scale > Numbers.LONG_DIGITS || value.precision() > Numbers.LONG_DIGITS) {
      return false;
    }
    appendDecimal(Numbers.digits(value), scale);
    return true;
  }

  /** The scale is from 0 to 18, and the digits are not the least long. */
  public void appendDecimal(long digits, int scale) {
    if (digits < 0) {
      write('-');
    }
    long whole = Math.abs(digits) / Numbers.powerOfTen(scale);
    appendNumber(whole);
    if (scale > 0) {
      write('.');
      appendDigits(Math.abs(digits) - whole * Numbers.powerOfTen(scale), scale);
    }
  }

  /** Returns false, and appends nothing, for a year that needs a sign. */
  private boolean appendDate(LocalDate date) {
    if (date.getYear() < 0 || date.getYear() > 9999) {
      return false;
    }
    appendDigits(date.getYear(), 4);
    write('-');
    appendDigits(date.getMonthValue(), 2);
    write('-');
    appendDigits(date.getDayOfMonth(), 2);
    return true;
  }

  /** Pads with zeros, and leaves out the sign. */
  private void appendDigits(long number, int count) {
    reserve(count);
    // Negative, because Long.MIN_VALUE has no positive twin.
    long rest = number < 0 ? number : -number;
    byte[] target = array;
    int first = length;
    int at = first + count;
    // Each division must wait for the last, so one gives two digits.
    for (; at - 2 >= first; at -= 2) {
      long higher = rest / 100;
      int pair = (int) (higher * 100 - rest);
      target[at - 2] = (byte) ('0' + pair / 10);
      target[at - 1] = (byte) ('0' + pair % 10);
      rest = higher;
    }
    if (at > first) {
      target[first] = (byte) ('0' - rest % 10);
    }
    length += count;
  }

  public void insert(int at, byte b) {
    reserve(1);
    System.arraycopy(array, at, array, at + 1, length++ - at);
    array[at] = b;
  }

  public void appendNumber(long number) {
    if (number < 0) {
      write('-');
    }
    int digits = 1;
    for (long bound = 10; digits < 19 && (number >= bound || number <= -bound); bound *= 10) {
      digits++;
    }
    appendDigits(number, digits);
  }

  public void append(byte[] more) {
    if (more.length == 1) {
      write(more[0]);
    } else {
      append(more, more.length);
    }
  }

  public void append(byte[] more, int count) {
    write(more, 0, count);
  }

  public void endRow() throws IOException {
    if (length >= BLOCK) {
      writeOut(length);
    }
  }

  /** Ends the row that begins here. It stays in the buffer, since the last row may be changed. */
  public void endRowAndKeepIt(int start) throws IOException {
    keptRow = start;
    if (start >= BLOCK) {
      keptRow = 0;
      writeOut(start);
    }
  }

  private void writeOut(int count) throws IOException {
    try {
      out.write(array, 0, count);
    } catch (IOException | RuntimeException e) {
      loss.note(e);
      throw e;
    } finally {
      length -= count;
      System.arraycopy(array, count, array, 0, length);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      loss.check();
      if (length > 0) {
        writeOut(length);
      }
    } finally {
      out.close();
    }
  }
}
