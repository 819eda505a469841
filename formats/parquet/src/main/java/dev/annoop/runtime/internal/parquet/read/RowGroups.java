package dev.annoop.runtime.internal.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.parquet.page.ChunkReader;
import dev.annoop.runtime.internal.parquet.page.PageBuffers;
import dev.annoop.runtime.internal.spi.batch.Batch;
import dev.annoop.runtime.internal.spi.format.BinaryReading;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.source.BatchReader;
import java.io.IOException;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.filter2.columnindex.RowRanges;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;

/** Reads the row groups of one file, or those of their pages that {@code --where} may want. */
public final class RowGroups extends BatchReader {
  private final ParquetFileReader reader;
  private final PageBuffers buffers;
  private final StoredFile stored;
  private final Projection columns;
  private final RowGroupPruning pruning;
  private @Nullable PageReadStore pages;
  private int nextGroup;

  public static BinaryReading.TaskReader forTask(RowBuilder rows) {
    ParquetInput input = new ParquetInput();
    return file -> {
      try {
        return new RowGroups(input, rows, file);
      } catch (RuntimeException e) {
        throw ParquetInput.damaged(e);
      }
    };
  }

  private RowGroups(ParquetInput input, RowBuilder rows, StoredFile stored) throws IOException {
    super(stored.sampleRate);
    this.reader = input.open(stored);
    this.rowsBeforeRange = input.rowsBeforeRange(stored);
    this.buffers = input.buffers;
    this.stored = stored;
    this.columns = new Projection(reader.getFileMetaData(), rows);
    this.pruning = new RowGroupPruning(reader, rows);
    columns.scalars.forEach(pruning::consider);
    reader.setRequestedSchema(columns.schema);
    for (BlockMetaData group : reader.getRowGroups()) {
      stored.checkFitsHeap(
          "row group",
          group.getColumns().stream()
              .filter(chunk -> columns.schema.containsPath(chunk.getPath().toArray()))
              .mapToLong(ColumnChunkMetaData::getTotalSize)
              .sum());
    }
  }

  @Override
  protected @Nullable Batch load() throws IOException {
    try {
      while (leftInBlock() <= 0) {
        if (nextGroup == reader.getRowGroups().size()) {
          return null;
        }
        startGroup(nextGroup++);
      }
      columns.load((int) Math.min(leftInBlock(), Batch.MOST_ROWS), rowsBefore());
    } catch (RuntimeException e) {
      throw ParquetInput.damaged(e);
    }

    return columns.batch;
  }

  private void startGroup(int index) throws IOException {
    BlockMetaData group = reader.getRowGroups().get(index);
    RowRanges wanted = group.getRowCount() == 0 ? RowRanges.EMPTY : pruning.in(group);
    startBlock(group.getRowCount());
    if (wanted != null && wanted.rowCount() == 0) {
      return;
    }
    releasePages();
    buffers.startGroup();
    boolean whole = wanted == null || wanted.rowCount() == group.getRowCount();
    pages = whole ? reader.readRowGroup(index) : reader.readFilteredRowGroup(index, wanted);
    long first = whole ? 0 : requireNonNull(wanted).iterator().nextLong();
    wantInBlock(first, pages.getRowCount());
    for (ChunkReader leaf : columns.leaves) {
      leaf.start(pages, first);
    }
  }

  private void releasePages() {
    if (pages != null) {
      pages.close();
      pages = null;
    }
  }

  @Override
  public String position() {
    return stored.position(rowNumber());
  }

  @Override
  public void close() throws IOException {
    releasePages();
    reader.close();
  }
}
