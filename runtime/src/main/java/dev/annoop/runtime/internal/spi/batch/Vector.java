package dev.annoop.runtime.internal.spi.batch;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.rows.FieldReader;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One field's values in a batch. Inside a row it has one for each of those rows, null ones too, and
 * inside a list or a map it has the elements of all of them in turn.
 */
public abstract class Vector extends FieldReader {
  /** Which of its rows a {@link RowVector} is building. */
  static final class Cursor {
    int row;
  }

  final DataType type;
  int size;

  // Only a field of a row has these, and is asked as a reader.
  Cursor cursor = new Cursor();
  @Nullable Converter field;

  Vector(DataType type) {
    this.type = type;
  }

  /** A value of the field's type, or a {@link Converter.Fault}. */
  public abstract @Nullable Object get(int row);

  /**
   * Whether no value is a fault.
   *
   * @param absent which of the rows around it are null, if any is
   */
  abstract boolean isSound(boolean @Nullable [] absent);

  /** Writes a value of a sound batch. */
  public void copy(int row, FieldWriter out) throws IOException {
    out.write(get(row));
  }

  /** Returns a value, or throws its fault with the column's name. */
  final @Nullable Object checked(@Nullable Object value) throws IOException {
    return value instanceof Converter.Fault ? requireNonNull(field).fit(value) : value;
  }

  @Override
  public @Nullable Object read() throws IOException {
    return checked(get(cursor.row));
  }
}
