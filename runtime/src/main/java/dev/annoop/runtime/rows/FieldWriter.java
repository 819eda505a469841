package dev.annoop.runtime.rows;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes one field of the row that is being written. A format or the shuffle binds one to each
 * field, and a {@link RowCodec} calls each in turn, once, in the form that suits the field's type.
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

  /** Writes a {@code boolean}. */
  public void writeBoolean(boolean value) throws IOException {
    write(value);
  }
}
