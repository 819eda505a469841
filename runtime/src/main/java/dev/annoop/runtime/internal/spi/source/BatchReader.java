package dev.annoop.runtime.internal.spi.source;

import dev.annoop.runtime.internal.spi.batch.Batch;
import java.io.IOException;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A reader of rows that decodes them in batches of columns. */
public abstract class BatchReader implements NumberedRows {
  /**
   * A sample reads so many rows in a run. It is a prime, so that it keeps no step with data that
   * repeats.
   */
  private static final int SAMPLED_TOGETHER = 7;

  private final int sampleRate;
  private @Nullable Batch batch;
  private long firstRow = -1;
  private @Nullable LongPredicate leftOut;

  /** How many of the file's rows lie before the range that is read. */
  protected long rowsBeforeRange;

  /** How many rows of the range lie before the next batch, and before the next block. */
  private long rowsBefore;

  private long blockEnd;

  /** How many rows of the current block are still to be loaded. */
  private long leftInBlock;

  /** One in so many rows is read. */
  protected BatchReader(int sampleRate) {
    this.sampleRate = sampleRate;
  }

  /** Returns a batch that it has just started, or null at the end. */
  protected abstract @Nullable Batch load() throws IOException;

  /**
   * Goes on to the range's next row group or stripe, which has so many rows. None is wanted yet.
   */
  protected final void startBlock(long rows) {
    rowsBefore = blockEnd;
    blockEnd += rows;
    leftInBlock = 0;
  }

  /** Says that the block's next batches have so many of its rows, from the one at this index. */
  protected final void wantInBlock(long first, long count) {
    rowsBefore += first;
    leftInBlock = count;
  }

  protected final long leftInBlock() {
    return leftInBlock;
  }

  /** How many rows of the range lie before the next batch. */
  protected final long rowsBefore() {
    return rowsBefore;
  }

  /** The number of the current row, from 1. */
  protected final long rowNumber() {
    return batch == null ? 0 : batch.rowNumber();
  }

  @Override
  public final long rowIndex() {
    return rowsBeforeRange + rowNumber() - 1;
  }

  @Override
  public final void leaveOut(LongPredicate indexes) {
    leftOut = indexes;
  }

  final boolean isBetweenBatches() {
    return batch == null || batch.isSpent();
  }

  /** Returns the next batch with a selected row, or null at the end. */
  final @Nullable Batch nextBatch() throws IOException {
    for (Batch next = load(); next != null; next = load()) {
      batch = next;
      rowsBefore += next.count();
      leftInBlock -= next.count();
      LongPredicate unwanted = leftOut;
      if (unwanted != null) {
        next.selectByNumber(row -> !unwanted.test(rowsBeforeRange + row));
      }
      if (sampleRate > 1) {
        firstRow = firstRow < 0 ? next.rowNumber() : firstRow;
        next.selectByNumber(row -> (row - firstRow) / SAMPLED_TOGETHER % sampleRate == 0);
      }
      if (next.count() > 0) {
        return next;
      }
    }
    return null;
  }

  @Override
  public final @Nullable Object next() throws IOException {
    Batch current = isBetweenBatches() ? nextBatch() : batch;
    return current == null ? null : current.next();
  }
}
