package dev.annoop.runtime.internal.spi.table;

import dev.annoop.Dialect;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What the user has told a tool about a table's files. A null is left for the files to show. */
public final class ReadOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  public final @Nullable Boolean header;
  public final @Nullable Dialect dialect;
  public final String charset;

  /** Whether the files count as plain ones, although another program seems to manage them. */
  public final boolean bareFiles;

  public ReadOptions(
      @Nullable Boolean header, @Nullable Dialect dialect, String charset, boolean bareFiles) {
    this.header = header;
    this.dialect = dialect;
    this.charset = charset;
    this.bareFiles = bareFiles;
  }
}
