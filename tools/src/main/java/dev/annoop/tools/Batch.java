package dev.annoop.tools;

import dev.annoop.runtime.internal.files.Access;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.Serializable;
import java.util.ArrayList;

/** Small files of one folder, suffix and access, which together are about a merged file's size. */
final class Batch implements Serializable {
  private static final long serialVersionUID = 1L;

  /** One file, as it was listed. */
  static final class Small implements Serializable {
    private static final long serialVersionUID = 1L;

    final String name;
    final long length;
    final long time;

    Small(ListedFile file) {
      name = file.name();
      length = file.length;
      time = file.time;
    }
  }

  /** Relative to the table. Empty, or with a slash at its end. */
  final String folder;

  final String suffix;
  final Access access;
  final ArrayList<Small> files = new ArrayList<>();
  long bytes;

  Batch(String folder, String suffix, Access access) {
    this.access = access;
    this.folder = folder;
    this.suffix = suffix;
  }

  long cost() {
    return bytes + files.size() * Piece.OPEN_COST;
  }

  @Override
  public String toString() {
    return folder
        + "*"
        + suffix
        + ": "
        + Sizes.count(files.size(), "file")
        + ", "
        + Sizes.format(bytes);
  }
}
