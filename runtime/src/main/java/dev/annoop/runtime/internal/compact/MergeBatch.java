package dev.annoop.runtime.internal.compact;

import dev.annoop.runtime.internal.files.Access;
import dev.annoop.runtime.internal.logs.MergeLog;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.Serializable;
import java.util.ArrayList;

/** Small files of one folder, suffix and access, which together are about a merged file's size. */
final class MergeBatch implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The path from the table, with a slash at its end unless it is empty. */
  final String folder;

  final String suffix;
  final Access access;
  final ArrayList<MergeLog.Origin> files = new ArrayList<>();
  long bytes;

  MergeBatch(String folder, String suffix, Access access) {
    this.access = access;
    this.folder = folder;
    this.suffix = suffix;
  }

  long cost() {
    return bytes + files.size() * Piece.OPEN_COST;
  }

  @Override
  public String toString() {
    return String.format(
        "%s*%s: %s, %s", folder, suffix, Sizes.count(files.size(), "file"), Sizes.format(bytes));
  }
}
