package dev.annoop.runtime.internal.spi.format;

import java.io.IOException;
import java.io.OutputStream;

/** A file that compaction has opened. */
public interface Mergeable {
  /** Equal for the files that can become one. */
  String kind();

  /** Starts a file of this kind. */
  FileMerger startMerge(OutputStream out) throws IOException;

  /** How many records it has, or for text how many bytes after its {@link #header}. */
  long size() throws IOException;

  /** For text, how many bytes stand before the first record. */
  default long header() {
    return -1;
  }
}
