package dev.annoop.runtime.rows;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Gives one field of the row that is being read. A format or the shuffle binds one to each field,
 * and a {@link RowCodec} asks each in turn, once, in the form that suits the field's type.
 */
public abstract class FieldReader {
  /** The value of a field that is a reference or a {@code char}. */
  public abstract @Nullable Object read() throws IOException;

  /**
   * The value of a {@code byte}, {@code short}, {@code int} or {@code long}, within that type's
   * range.
   */
  public long readLong() throws IOException {
    return ((Number) requireNonNull(read())).longValue();
  }

  /** The value of a {@code double}. */
  public double readDouble() throws IOException {
    return (Double) requireNonNull(read());
  }

  /** The value of a {@code float}. */
  public float readFloat() throws IOException {
    return (Float) requireNonNull(read());
  }

  /** The value of a {@code boolean}. */
  public boolean readBoolean() throws IOException {
    return (Boolean) requireNonNull(read());
  }
}
