package dev.annoop.runtime.internal.table;

import java.io.Closeable;
import java.io.IOException;

/** One file of rows. Closing it closes its stream. */
public interface RowSink extends Closeable {
  void write(Object row) throws IOException;
}
