package dev.annoop.runtime.internal.shuffle;

import java.io.Closeable;
import java.io.IOException;

/** Gives the records of one sorted run in turn. */
abstract class RunReader implements Closeable {
  /** About how many bytes the records take. */
  long rawLength;

  // The current record. Its value follows its key.
  byte[] buffer = {};
  int key;
  int keyLength;
  int valueLength;

  abstract boolean next() throws IOException;

  @Override
  public void close() throws IOException {}
}
