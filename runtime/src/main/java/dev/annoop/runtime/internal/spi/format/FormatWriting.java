package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a format writes the files of one job. */
public interface FormatWriting {
  /**
   * Starts a file.
   *
   * @param codec the class name of the Hadoop codec that the job asks for, or null
   */
  RowWriter writer(OutputStream out, RowSpec spec, DataType row, @Nullable String codec, Heap heap)
      throws IOException;

  /** Refuses a Hadoop codec that the format cannot compress its blocks with. */
  default void checkCodec(String codec) throws Refusal {}

  /**
   * Prepares the job to append to this file's table. A format that can store a type in several ways
   * notes the file's way in the job's configuration, where the job's writers find it.
   */
  default void storeLike(Piece file, PieceBytes bytes) throws IOException {}

  /**
   * Starts a file of a table that numbers its columns.
   *
   * @param columns one for each of the row's fields
   * @param codec as {@link #writer} takes it, or {@code none}
   */
  default TableFile tableFile(
      OutputStream out, DataType row, List<TableColumn> columns, String codec, Heap heap)
      throws IOException {
    throw new Refusal("A table's files are written in Parquet.");
  }
}
