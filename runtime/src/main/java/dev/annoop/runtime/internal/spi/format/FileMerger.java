package dev.annoop.runtime.internal.spi.format;

import java.io.Closeable;
import java.io.IOException;

/** One file that others of its kind are added to. Closing it closes its stream. */
public interface FileMerger extends Closeable {
  /** Returns the file's {@link Mergeable#size}. */
  long add(Mergeable file) throws IOException;
}
