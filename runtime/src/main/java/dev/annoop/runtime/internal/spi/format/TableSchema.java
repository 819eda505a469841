package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.util.Set;
import java.util.function.Predicate;

/** The one schema by which a format's own rules read all of a table's files. */
public interface TableSchema {
  void add(StoredFile file) throws IOException;

  /**
   * The columns that {@link #json} leaves out. The caller may add to them, and that method adds
   * those for which Hive or Spark has no type.
   */
  Set<String> leftOut();

  /** The schema of the wanted columns, for the files that have been added. */
  String json(Predicate<String> wanted) throws Refusal;
}
