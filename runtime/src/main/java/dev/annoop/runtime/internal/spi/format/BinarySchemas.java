package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** The schemas of a format whose files state their columns' types. */
public class BinarySchemas implements FormatSchemas {
  /** Maps the schema that a file states to the neutral one. */
  public interface Mapping {
    FileSchema of(StoredFile file) throws IOException;
  }

  private final FileFormat format;
  private final Mapping mapping;

  public BinarySchemas(FileFormat format, Mapping mapping) {
    this.format = format;
    this.mapping = mapping;
  }

  @Override
  public final FileSchema read(RowSpec spec, Piece file, PieceBytes bytes) throws IOException {
    return mapping.of(StoredFile.open(file, bytes, Heap.ofThisProcess()));
  }

  /** It learns the job's schema by writing a file of no rows, and reading that back. */
  @Override
  public final SchemaConflicts conflicts(RowSpec spec, DataType row, Piece file, PieceBytes bytes)
      throws IOException {
    FileSchema stored = read(spec, file, bytes);
    bytes.closePiece();
    FormatWriting writing = format.writing(new Configuration(false));
    writing.storeLike(file, bytes);
    Heap heap = Heap.ofThisProcess();
    ByteArrayOutputStream empty = new ByteArrayOutputStream();
    writing.writer(empty, spec, row, "none", heap).close();
    return new SchemaConflicts(
        stored.types, mapping.of(StoredFile.inMemory(file, empty.toByteArray(), heap)).types);
  }
}
