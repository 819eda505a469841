package dev.annoop.runtime.internal.parquet;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.format.DataType;
import dev.annoop.runtime.internal.format.RowWriter;
import dev.annoop.runtime.internal.model.Heap;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/** One Parquet file, written to a stream. */
final class ParquetSink implements RowWriter {
  /** How many times its stored size a dictionary of small values takes, with its hash table. */
  private static final int DICTIONARY_OVERHEAD = 16;

  private static final int MOST_ROWS_UNCHECKED = 1000;
  private static final ParquetProperties SETTINGS = ParquetProperties.builder().build();

  private final ParquetEncoding encoding;
  private final int pageSize;
  private final int dictionarySize;
  private final BytesInputCompressor compressor;
  private final ParquetFileWriter file;
  private final long groupSize;
  private @Nullable RowGroup group;

  ParquetSink(OutputStream out, DataType row, CompressionCodecName codec, Heap heap)
      throws IOException {
    encoding = new ParquetEncoding(row);
    compressor = PageCodecs.compressor(codec);
    // A row group is held in memory until it is full, and so are each column's page and dictionary.
    groupSize = Math.min(ParquetWriter.DEFAULT_BLOCK_SIZE, heap.bytes / 8);
    long forColumn = heap.bytes / 16 / encoding.schema.getColumns().size();
    pageSize = atMostAPage(forColumn / 2);
    dictionarySize = atMostAPage(forColumn / DICTIONARY_OVERHEAD);
    file =
        new ParquetFileWriter(
            new Target(new FSDataOutputStream(out, null)),
            encoding.schema,
            ParquetFileWriter.Mode.CREATE,
            groupSize,
            0,
            null,
            SETTINGS);
    file.start();
  }

  private static int atMostAPage(long bytes) {
    return (int) Math.max(256, Math.min(ParquetWriter.DEFAULT_PAGE_SIZE, bytes));
  }

  @Override
  public void write(Object row) throws IOException {
    if (group == null) {
      group = new RowGroup();
    }
    encoding.write(row);
    if (group.endRow()) {
      endGroup();
    }
  }

  private void endGroup() throws IOException {
    RowGroup full = group;
    group = null;
    if (full != null) {
      full.writeOut();
    }
  }

  @Override
  public void close() throws IOException {
    try (ParquetFileWriter closing = file) {
      endGroup();
      // Tells Hive that old dates are not in the Julian calendar.
      closing.end(Collections.singletonMap("writer.date.proleptic", "true"));
    }
  }

  private final class RowGroup {
    private final ColumnChunkPageWriteStore pages =
        new ColumnChunkPageWriteStore(
            compressor,
            encoding.schema,
            SETTINGS.getAllocator(),
            SETTINGS.getColumnIndexTruncateLength(),
            true);
    private final List<ColumnPages> columns =
        encoding.schema.getColumns().stream()
            .map(
                column ->
                    new ColumnPages(column, pages.getPageWriter(column), pageSize, dictionarySize))
            .collect(toList());
    private long rows;
    private long nextCheck = 1;

    RowGroup() {
      encoding.startGroup(columns);
    }

    /** Returns whether the group is full. It looks again halfway to where that is expected. */
    boolean endRow() {

      if (++rows < nextCheck) {
        return false;
      }
      long size = Math.max(1, columns.stream().mapToLong(ColumnPages::size).sum());
      nextCheck =
          rows
              + Math.min(Math.min(rows, MOST_ROWS_UNCHECKED), rows * (groupSize - size) / size / 2);
      return size >= groupSize;
    }

    void writeOut() throws IOException {
      file.startBlock(rows);
      for (ColumnPages column : columns) {
        column.finish();
      }
      pages.flushToFileWriter(file);
      file.endBlock();
    }
  }

  private static final class Target implements OutputFile {
    private final FSDataOutputStream out;

    Target(FSDataOutputStream out) {
      this.out = out;
    }

    @Override
    public PositionOutputStream create(long blockSize) {
      long origin = out.getPos();
      return new DelegatingPositionOutputStream(out) {
        @Override
        public long getPos() {
          return out.getPos() - origin;
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
