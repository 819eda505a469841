package dev.annoop.runtime.internal.shuffle.sort;

import java.io.Closeable;
import java.io.IOException;

/** Gives the records of one sorted run in turn. */
public abstract class RunReader implements Closeable {
  /** About how many bytes the records take. */
  long rawLength;

  // The current record. Its value follows its key.
  public byte[] buffer = {};
  public int key;
  public int keyLength;
  public int valueLength;

  abstract boolean next() throws IOException;

  @Override
  public void close() throws IOException {}
}
