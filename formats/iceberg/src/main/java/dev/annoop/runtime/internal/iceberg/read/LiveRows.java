package dev.annoop.runtime.internal.iceberg.read;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.batch.Batch;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowView;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.LongPredicate;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads whole files of one table outside a mapper, without their deleted rows. */
public final class LiveRows implements Closeable {
  private final PieceBytes bytes;
  private final TableRecords records;
  private @Nullable Piece piece;
  private @Nullable Batch batch;

  /**
   * @param row one whose rows are arrays
   * @param where the conditions that rows must meet
   * @param next the pieces that will be opened, so that small ones can be fetched ahead
   */
  public LiveRows(
      TableFiles table,
      DataType row,
      List<String> where,
      List<Piece> next,
      Heap heap,
      Configuration conf)
      throws Refusal {
    bytes = Services.get().bytes(next, conf);
    records =
        new TableRecords(
            List.of(table),
            Query.into(row, new RowSpec(RowFormat.PARQUET, Object[].class), where),
            bytes,
            heap,
            conf);
  }

  /** Lets a row be a {@link RowView}, for a writer that does not keep it. */
  public void giveViews() {
    records.giveBatches();
  }

  /** Goes on to a file. The rows whose index is in {@code leftOut} count as deleted too. */
  public void open(Piece file, @Nullable LongPredicate leftOut) throws IOException {
    closePiece();
    piece = file;
    records.leftOut = leftOut;
    try {
      records.open(file, records.splitOf(file), null);
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  /** Null at the end of the file. */
  public @Nullable Object next() throws IOException {
    try {
      while (batch == null || batch.isSpent()) {
        batch = null;
        if (!records.next()) {
          return null;
        }
        if (records.isWanted()) {
          if (!(records.value() instanceof Batch rows)) {
            return records.value();
          }
          batch = rows;
        }
      }
      return batch.nextView();
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  private IOException unreadable(Exception cause) {
    return new IOException("Cannot read " + piece, cause);
  }

  /** The index in its file of the row that was last given. */
  public long rowIndex() {
    return records.rowIndex();
  }

  private void closePiece() throws IOException {
    batch = null;
    records.closePiece();
    bytes.closePiece();
  }

  @Override
  public void close() throws IOException {
    try (bytes) {
      closePiece();
    }
  }
}
