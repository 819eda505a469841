package dev.annoop.runtime.internal.iceberg.read;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a task must know of a delete file.
 *
 * @param format null for a deletion vector
 * @param offset where in the file a deletion vector starts
 * @param keys the ids of the columns that equality deletes compare, or none for positions
 * @param isGlobal whether it applies in every partition
 */
record DeleteRef(
    String path,
    long length,
    @Nullable RowFormat format,
    long offset,
    long size,
    long records,
    List<Integer> keys,
    long sequence,
    boolean isGlobal)
    implements Serializable {

  void write(DataOutput out) throws IOException {
    Text.writeString(out, path);
    out.writeUTF(format == null ? "" : format.name());
    for (long number : new long[] {length, offset, size, records}) {
      WritableUtils.writeVLong(out, number);
    }
  }

  /** Only the positions of a single data file travel in this way. */
  static DeleteRef read(DataInput in) throws IOException {
    String path = Text.readString(in);
    String format = in.readUTF();
    return new DeleteRef(
        path,
        WritableUtils.readVLong(in),
        format.isEmpty() ? null : RowFormat.valueOf(format),
        WritableUtils.readVLong(in),
        WritableUtils.readVLong(in),
        WritableUtils.readVLong(in),
        List.of(),
        0,
        false);
  }

  Piece piece() {
    return Piece.whole(path, length);
  }
}
