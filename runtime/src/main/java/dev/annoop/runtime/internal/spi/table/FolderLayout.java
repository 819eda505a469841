package dev.annoop.runtime.internal.spi.table;

import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.util.List;

/**
 * A table's files as Hive needs them: one folder at the top, then a level of {@code name=value} for
 * each partition column, and then the files.
 */
public interface FolderLayout {
  /** The full path of the top folder. */
  String top();

  /** The partition columns, from the outer one in. */
  List<String> partitions();

  /** The columns that the top folder and those above it give to a job. Hive does not see them. */
  List<String> outside();

  /** Whether a partition's name has an escape, such as {@code %3A} for a colon. */
  boolean hasEscapes();

  /** Whether the charset that the user has stated for text is UTF-8. */
  boolean isUtf8() throws Refusal;

  /** Opens the bytes of a {@link RowFile#piece}. */
  PieceBytes bytes();
}
