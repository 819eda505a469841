package dev.annoop.runtime.internal.spi.row;

import java.io.Closeable;
import java.io.IOException;

/** One file of rows. Closing it closes its stream. */
public interface RowWriter extends Closeable {
  void write(Object row) throws IOException;

  @Override
  default void close() throws IOException {}
}
