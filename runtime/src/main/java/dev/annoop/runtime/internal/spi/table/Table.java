package dev.annoop.runtime.internal.spi.table;

import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;

/** A table that a tool has opened, with no row class to say what it holds. */
public interface Table {
  /** Receives files or rows in turn. */
  interface Visitor<T> {
    /** Returns whether it wants more. */
    boolean visit(T next) throws IOException;
  }

  /** A file, an archive of files, or any other share of the table's rows. */
  interface Part {
    /** Visits each of its files that is not empty, and returns whether the visitor wants more. */
    boolean open(Visitor<RowFile> visitor) throws IOException;
  }

  /** The name that a record or a catalogue's entry gets by default. */
  String name() throws IOException;

  /** The parts that a job would read, in a fixed order. */
  List<Part> parts() throws IOException;

  /** Refuses a table whose rows Hive could not find by listing one folder. */
  default FolderLayout layout() throws IOException {
    throw new Refusal("Hive's statements are only for a folder of files.");
  }

  /**
   * Merges small files in place. A dry run's plan goes to {@code out}, a summary to {@code err}.
   */
  void compact(CompactOptions options, PrintStream out, PrintStream err) throws IOException;

  /**
   * Removes the rows that meet all of the conditions, and says how many.
   *
   * @param jarClass as in {@link CompactOptions}
   */
  default void delete(List<String> where, boolean dryRun, Class<?> jarClass, PrintStream out)
      throws IOException {
    throw new Refusal(
        "A folder cannot change its rows. Copy it into an Iceberg table with the tool import, and"
            + " delete there.");
  }

  /**
   * Commits a copy of all rows, with the partitioning and the checkpoint.
   *
   * @param columns fields that hold all that the parts do
   */
  default Changes copyTo(Sink sink, List<RowField> columns, Class<?> jarClass) throws IOException {
    throw new Refusal("Only a folder can be imported. Copy a table's rows with a job.");
  }
}
