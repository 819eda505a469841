package dev.annoop.runtime.internal.spi.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How compaction joins a format's files without building their rows. */
public interface FormatMerging {
  /** Returns null for a file that must be left as it is. */
  @Nullable Mergeable open(StoredFile file) throws IOException;
}
