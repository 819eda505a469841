package dev.annoop.runtime.internal.orc;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.batch.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Some columns of one stripe, in batches that have fewer rows where the rows are wide. */
final class StripeRows implements Closeable {
  private static final long BATCH_BYTES = Sizes.MB;

  /** About what a vector takes for an element of a list or a map, besides its text. */
  private static final int ELEMENT_BYTES = 16;

  private final StripeBytes stripe;
  private final boolean[] included;
  private final RecordReaderImpl rows;
  private final int batchRows;
  private OrcProto.RowIndex @Nullable [] index;

  /**
   * @param included by the id of each of the file's types, whether it is read
   */
  StripeRows(StripeBytes stripe, boolean[] included, Heap heap) throws IOException {
    this.stripe = stripe;
    this.included = included;
    try {
      rows = (RecordReaderImpl) stripe.file.rows(OrcFiles.options(stripe).include(included));
    } catch (IOException e) {
      throw OrcFiles.damaged(e);
    }
    batchRows = (int) Math.max(1, Math.min(Batch.MOST_ROWS, BATCH_BYTES / rowBytes(heap)));
  }

  /** The mean size of a row, in the group of rows where that is greatest. */
  private long rowBytes(Heap heap) throws IOException {
    Reader file = stripe.file;
    List<OrcProto.ColumnStatistics> totals = file.getFileTail().getFooter().getStatisticsList();
    long bytes = totals.size() < included.length ? 0 : bytes(totals::get, file.getNumberOfRows());
    if (bytes <= heap.bytes / 32) {
      return 1;
    }
    long widest = 1 + bytes / file.getNumberOfRows();
    long stride = file.getRowIndexStride();
    for (int i = 0; i < groups(); i++) {
      int group = i;
      OrcProto.RowIndex[] columns = index();
      long count = Math.max(1, Math.min(stride, stripe.place.getNumberOfRows() - group * stride));
      long size = bytes(id -> statistics(columns[id], group), count);
      widest = Math.max(widest, size / count);
    }
    return widest;
  }

  private static OrcProto.ColumnStatistics statistics(
      OrcProto.@Nullable RowIndex column, int group) {
    return column == null || group >= column.getEntryCount()
        ? OrcProto.ColumnStatistics.getDefaultInstance()
        : column.getEntry(group).getStatistics();
  }

  /** What so many rows hold beyond one fixed value in each column. */
  private long bytes(IntFunction<OrcProto.ColumnStatistics> statistics, long count) {
    long bytes = 0;
    for (int id = 0; id < included.length; id++) {
      if (included[id]) {
        OrcProto.ColumnStatistics column = statistics.apply(id);
        bytes +=
            column.getStringStatistics().getSum()
                + column.getBinaryStatistics().getSum()
                + ELEMENT_BYTES * Math.max(0, column.getNumberOfValues() - count);
      }
    }
    return bytes;
  }

  /** How many groups of rows the stripe's index describes. */
  int groups() {
    long stride = stripe.file.getRowIndexStride();
    return stride == 0 || stripe.place.getIndexLength() == 0
        ? 0
        : (int) ((stripe.place.getNumberOfRows() + stride - 1) / stride);
  }

  /** By the id of each column that is read, the statistics of its groups of rows. */
  OrcProto.RowIndex[] index() throws IOException {
    if (index == null) {
      index = rows.readRowIndex(0, null, null).getRowGroupIndex();
    }
    return index;
  }

  void skip(long count) throws IOException {
    rows.seekToRow(rows.getRowNumber() + count);
  }

  /** Returns false at the end of the stripe. */
  boolean next(VectorizedRowBatch batch) throws IOException {
    // The library reads as many rows as this array is long, and grows the vectors to match.
    if (batch.selected.length != batchRows) {
      batch.selected = new int[batchRows];
    }
    boolean more = rows.nextBatch(batch);
    keepSignsOfZeros(batch.cols);
    return more;
  }

  /**
   * The library reads each of a column's floats, and marks them as one repeated value if all are
   * {@code ==}. That would give all zeros the sign of the first.
   */
  private static void keepSignsOfZeros(ColumnVector... vectors) {
    for (ColumnVector vector : vectors) {
      if (vector instanceof DoubleColumnVector && vector.noNulls) {
        vector.isRepeating = false;
      } else if (vector instanceof StructColumnVector) {
        keepSignsOfZeros(((StructColumnVector) vector).fields);
      } else if (vector instanceof UnionColumnVector) {
        keepSignsOfZeros(((UnionColumnVector) vector).fields);
      } else if (vector instanceof ListColumnVector) {
        keepSignsOfZeros(((ListColumnVector) vector).child);
      } else if (vector instanceof MapColumnVector) {
        keepSignsOfZeros(((MapColumnVector) vector).keys, ((MapColumnVector) vector).values);
      }
    }
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
