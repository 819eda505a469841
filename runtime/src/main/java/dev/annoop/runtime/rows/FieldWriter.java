package dev.annoop.runtime.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Writes one field of the row that is being written. A format or the shuffle binds one to each
 * field, and a {@link RowCodec} calls each in turn, once, in the form that suits the field's type.
 * A value that comes straight from a file's column may take a primitive form for a boxed field too.
 */
public abstract class FieldWriter {
  /** Writes a reference or a {@code char}. */
  public abstract void write(@Nullable Object value) throws IOException;

  /** Writes a {@code byte}, {@code short}, {@code int} or {@code long}. */
  public void writeLong(long value) throws IOException {
    write(value);
  }

  /** Writes a {@code double}. */
  public void writeDouble(double value) throws IOException {
    write(value);
  }

  /** Writes a {@code float}. */
  public void writeFloat(float value) throws IOException {
    write(value);
  }

  /** Writes a {@code String} that a file holds as valid UTF-8. */
  public void writeUtf8(byte[] bytes, int from, int length) throws IOException {
    write(new String(bytes, from, length, UTF_8));
  }

  /** Writes a {@code BigDecimal} that a file holds as a number. */
  public void writeDecimal(long digits, int scale) throws IOException {
    write(BigDecimal.valueOf(digits, scale));
  }

  /** Writes a {@code boolean}. */
  public void writeBoolean(boolean value) throws IOException {
    write(value);
  }
}
