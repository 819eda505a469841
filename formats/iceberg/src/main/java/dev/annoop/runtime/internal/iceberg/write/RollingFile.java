package dev.annoop.runtime.internal.iceberg.write;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.FormatWriting;
import dev.annoop.runtime.internal.spi.format.TableFile;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one partition, and starts a new file whenever one has the target size. */
public final class RollingFile implements RowWriter {
  private static final int ROWS_BETWEEN_CHECKS = 1000;

  /** What a file's stream gathers before it writes. */
  private static final int BUFFER = 64 * 1024;

  private final Layout layout;
  private final DataType row;
  private final List<byte @Nullable []> partition;
  private final Heap heap;
  private final Configuration conf;
  private final List<WrittenFile> finished;

  private @Nullable TableFile file;
  private String location = "";
  private long rows;
  private long nextCheck;

  /**
   * @param finished gets each file that is closed
   */
  public RollingFile(
      Layout layout,
      DataType row,
      List<byte @Nullable []> partition,
      Heap heap,
      Configuration conf,
      List<WrittenFile> finished) {
    this.layout = layout;
    this.row = row;
    this.partition = partition;
    this.heap = heap;
    this.conf = conf;
    this.finished = finished;
  }

  @Override
  public void write(Object value) throws IOException {
    TableFile open = file == null ? start() : file;
    open.write(value);
    if (++rows == nextCheck) {
      nextCheck += Math.min(rows, ROWS_BETWEEN_CHECKS);
      if (open.length() >= layout.targetBytes) {
        close();
      }
    }
  }

  private TableFile start() throws IOException {
    location = layout.newFile(".parquet");
    rows = 0;
    nextCheck = 1;
    Path path = new Path(location);
    FormatWriting format = Services.get().format(RowFormat.PARQUET, conf).writing(conf);
    // The name is new, and asking whether it is would cost a request on S3.
    file =
        format.tableFile(
            path.getFileSystem(conf).create(path, true, BUFFER),
            row,
            layout.columns,
            layout.codec,
            heap);
    return file;
  }

  @Override
  public void close() throws IOException {
    TableFile open = file;
    file = null;
    if (open != null) {
      open.close();
      finished.add(
          new WrittenFile(
              location,
              open.length(),
              partition,
              FileMetrics.of(open, rows, layout),
              open.blockOffsets()));
    }
  }
}
