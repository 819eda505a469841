package dev.annoop.runtime.internal.spi.source;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.batch.Batch;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.read.RowFilter;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Gives a mapper the rows of a source, and leaves out those that the query's conditions do. */
public abstract class RowRecords implements PieceReader {
  /** Builds the query's rows from the source's columns. */
  protected final RowBuilder rows;

  private final RowFilter filter;
  private @Nullable RowReader reader;
  private @Nullable Object value;
  private boolean givesBatches;

  /** The reader again, where conditions or the mapper can work on its columns. */
  private @Nullable BatchReader batches;

  /** Whether the conditions have been applied to the current batch. */
  private boolean selected;

  /** Whether the current record stands for rows that the conditions have left out. */
  private boolean leftOut;

  private int rowCount;

  protected RowRecords(Query query, Configuration conf) throws Refusal {
    rows = new RowBuilder(query.row(conf));
    filter = query.filter(rows.row);
  }

  /** Null for a piece with no rows. */
  protected abstract @Nullable RowReader rowsOf(Piece piece) throws IOException;

  /**
   * By the field's index, the raw values that all rows of a piece have, such as its partition's.
   */
  protected Map<Integer, @Nullable Object> constantsOf(Piece piece) throws IOException {
    return Collections.emptyMap();
  }

  /** Whether rows are told by their number, so that a format must not pass over any. */
  protected boolean countsRows(Piece piece) {
    return false;
  }

  @Override
  public final void open(Piece piece, InputSplit split, @Nullable TaskAttemptContext task)
      throws IOException {
    Map<Integer, @Nullable Object> constants = constantsOf(piece);
    rows.startFile(constants);
    rows.filter = countsRows(piece) ? null : filter;
    reader = filter.startFile(constants) ? rowsOf(piece) : null;
    selected = false;
    batches =
        reader instanceof BatchReader
                && rows.filter != null
                && (givesBatches || !filter.open().isEmpty())
                && rows.row.isPlain()
            ? (BatchReader) reader
            : null;
  }

  @Override
  public final void giveBatches() {
    givesBatches = true;
  }

  @Override
  public final boolean next() throws IOException {
    if (batches != null && batches.isBetweenBatches()) {
      Batch batch = batches.nextBatch();
      if (batch == null) {
        return false;
      }
      selected = batch.isSound();
      if (selected) {
        select(batch);
        return true;
      }
    }
    rowCount = 1;
    leftOut = false;
    Object row = reader == null ? null : reader.next();
    value = row == null ? value : row;
    return row != null;
  }

  private void select(Batch batch) {
    rowCount = batch.count();
    filter.open().forEach(batch::select);
    leftOut = !givesBatches || batch.count() == 0;
    if (leftOut) {
      rowCount -= batch.count();
    } else {

      value = batch;
    }
  }

  @Override
  public final int recordCount() {
    return rowCount;
  }

  @Override
  public final boolean isWanted() {
    return selected ? !leftOut : filter.matches(requireNonNull(value));
  }

  @Override
  public final Object key() {
    return NullWritable.get();
  }

  @Override
  public final Object value() {
    return value == null ? NullWritable.get() : value;
  }

  @Override
  public final String position() {
    return reader == null ? "" : reader.position();
  }

  @Override
  public final long ignoredLines() {
    return reader == null ? 0 : reader.ignoredLines();
  }

  @Override
  public final IOException withPosition(MalformedRecord fault) throws IOException {
    return new IOException(
        requireNonNull(reader).exactPosition()
            + (fault.hasColumn() ? ", " : ": ")
            + fault.getMessage());
  }

  @Override
  public final void closePiece() throws IOException {
    RowReader open = reader;
    reader = batches = null;
    if (open != null) {
      open.close();
    }
  }
}
