package dev.annoop.runtime.internal.parquet.write;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.function.Consumer;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;

/** Corrects the footer that the library has written, where it offers no setting. */
public final class WrittenFooter {
  /** The footer's length and the magic number follow the footer. */
  public static final int TRAILER = 8;

  private WrittenFooter() {}

  /**
   * Copies the end of a file, with its footer corrected.
   *
   * @param more makes the caller's own changes
   */
  public static void copy(byte[] tail, Consumer<FileMetaData> more, OutputStream out)
      throws IOException {
    int length = BytesUtils.readIntLittleEndian(tail, tail.length - TRAILER);
    int start = tail.length - TRAILER - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(tail, start, length));
    for (RowGroup group : footer.getRow_groups()) {
      for (ColumnChunk chunk : group.getColumns()) {
        correct(chunk.getMeta_data());
      }
    }
    more.accept(footer);
    ByteArrayOutputStream corrected = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, corrected);
    out.write(tail, 0, start);
    corrected.writeTo(out);
    BytesUtils.writeIntLittleEndian(out, corrected.size());
    out.write(ParquetFileWriter.MAGIC);
  }

  private static void correct(ColumnMetaData column) {
    // The library lists them in an order that differs from run to run.
    Collections.sort(column.getEncodings());
    // The library leaves NaN out of the bounds. Spark and DuckDB sort it above all numbers, and so
    // would skip rows that match. The library has already dropped such a column's index.
    Statistics statistics = column.getStatistics();
    if (statistics != null && statistics.getNan_count() > 0) {
      statistics.unsetMin();
      statistics.unsetMax();
      statistics.unsetMin_value();
      statistics.unsetMax_value();
    }
  }
}
