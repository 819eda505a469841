package dev.annoop.runtime.internal.table;

import dev.annoop.runtime.internal.fault.UnfitRecord;
import dev.annoop.runtime.internal.row.Fit;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of one piece of a file, in the raw form that {@link Fit} takes. */
public interface RowSource extends Closeable {
  /** Null at the end. After an {@link UnfitRecord}, the next call goes on with the next row. */
  @Nullable Object @Nullable [] next() throws IOException;

  /** Whether the file has no column for this field of the current row, as against a null in one. */
  boolean lacks(int field);

  /** How many lines so far were no rows: titles, empty rows and repeated headers. */
  default long passedOver() {
    return 0;
  }

  /** Where the current row is in its file. */
  String position();

  /** The same for an error that ends the job, which is worth more work. */
  default String exactPosition() throws IOException {
    return position();
  }

  @Override
  default void close() throws IOException {}
}
