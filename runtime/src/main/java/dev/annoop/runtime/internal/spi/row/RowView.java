package dev.annoop.runtime.internal.spi.row;

import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a row that has not been built, for {@link DataType#write} and {@link DataType#get}. It
 * lasts only until the next row is read.
 */
public abstract class RowView {
  /** The class of the row. */
  protected abstract Class<?> type();

  protected abstract void write(FieldWriter[] out) throws IOException;

  protected abstract @Nullable Object get(int field);
}
