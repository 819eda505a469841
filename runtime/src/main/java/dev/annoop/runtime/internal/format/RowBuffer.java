package dev.annoop.runtime.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.hadoop.Bytes;
import dev.annoop.runtime.internal.model.Escapes;
import dev.annoop.runtime.internal.model.LostWrite;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;

/** Collects whole rows of bytes, and writes them out in large blocks. */
final class RowBuffer extends Bytes {
  private static final int BLOCK = 16 * 1024;

  private final OutputStream out;
  private final LostWrite loss = new LostWrite("Rows could not be written");
  private Class<?> checked = String.class;

  RowBuffer(OutputStream out) {
    this.out = out;
  }

  /** Appends a value's text, without allocating a {@code String} for the common types. */
  void appendText(Object value) {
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
        Optional<String> fault = TextRecords.fault(type);
        if (fault.isPresent()) {
          throw new IllegalArgumentException(fault.get());
        }
        checked = type;
      }
      append(Escapes.encodable(value.toString()).getBytes(UTF_8));
    }
  }

  void insert(int at, byte b) {
    reserve(1);
    System.arraycopy(array, at, array, at + 1, length++ - at);
    array[at] = b;
  }

  void appendNumber(long number) {
    reserve(20);
    if (number < 0) {
      array[length++] = '-';
    }
    // Negative, because Long.MIN_VALUE has no positive twin.
    long rest = number < 0 ? number : -number;
    int digits = 1;
    for (long bound = -10; digits < 19 && rest <= bound; bound *= 10) {
      digits++;
    }
    for (int i = length + digits - 1; i >= length; i--) {
      long higher = rest / 10;
      array[i] = (byte) ('0' + higher * 10 - rest);
      rest = higher;
    }
    length += digits;
  }

  void append(byte[] more) {
    if (more.length == 1) {
      write(more[0]);
    } else {
      append(more, more.length);
    }
  }

  void append(byte[] more, int count) {
    write(more, 0, count);
  }

  void endRow() throws IOException {
    if (length >= BLOCK) {
      writeOut();
    }
  }

  private void writeOut() throws IOException {
    int count = length;
    length = 0;
    try {
      out.write(array, 0, count);
    } catch (IOException | RuntimeException e) {
      loss.note(e);
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    try {
      loss.check();
      if (length > 0) {
        writeOut();
      }
    } finally {
      out.close();
    }
  }
}
