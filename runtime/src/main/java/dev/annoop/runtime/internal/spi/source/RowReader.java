package dev.annoop.runtime.internal.spi.source;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of one piece of a file. */
public interface RowReader extends Closeable {
  /** Null at the end. After a {@link MalformedRecord}, the next call goes on with the next row. */
  @Nullable Object next() throws IOException;

  /** Counts the ignored lines so far: titles, empty rows and repeated headers. */
  default long ignoredLines() {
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
