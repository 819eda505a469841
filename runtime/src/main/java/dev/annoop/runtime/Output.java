package dev.annoop.runtime;

import java.io.IOException;

/**
 * Where a {@link dev.annoop.SideOutput} field writes. Annoop opens, closes and commits it with the
 * task.
 *
 * @param <T> what is written
 */
public interface Output<T> {
  /** Writes one line or row. */
  void write(T value) throws IOException, InterruptedException;
}
