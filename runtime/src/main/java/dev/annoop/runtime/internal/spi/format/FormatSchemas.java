package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How a format tells what its files hold. */
public interface FormatSchemas {
  FileSchema read(RowSpec spec, Piece file, PieceBytes bytes) throws IOException;

  /** Compares a table's file with one that a job would write for these rows. */
  SchemaConflicts conflicts(RowSpec spec, DataType row, Piece file, PieceBytes bytes)
      throws IOException;

  /** Starts a table's schema in the format's own language. It is null unless Hive needs one. */
  default @Nullable TableSchema tableSchema() {
    return null;
  }
}
