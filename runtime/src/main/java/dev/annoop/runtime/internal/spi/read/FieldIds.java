package dev.annoop.runtime.internal.spi.read;

import dev.annoop.runtime.internal.spi.row.DataType;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a row's fields in the files of a table that knows its columns by number, and not by name.
 */
public interface FieldIds {

  /**
   * For each of a file's columns, the index of its field, or -1.
   *
   * @param row the row, or one inside it
   * @param ids each column's number, or null where the file gives none
   */
  int[] resolve(DataType row, List<String> names, List<@Nullable Integer> ids) throws IOException;

  /** The raw value of a field whose column a file lacks. */
  @Nullable Object defaultOf(DataType row, int field);
}
