package dev.annoop.runtime.internal.input.list;

import dev.annoop.runtime.internal.spi.source.Progress;
import java.io.IOException;
import java.util.List;

/** The progress of a source that lists files, which is kept file by file and not as a position. */
public interface FileChooser extends Progress {
  /**
   * Those of the listed files that no earlier run has read.
   *
   * @param hasHeaders whether each file starts with a line that is no record
   */
  List<ListedFile> choose(List<String> arguments, Listing listing, boolean hasHeaders)
      throws IOException;
}
