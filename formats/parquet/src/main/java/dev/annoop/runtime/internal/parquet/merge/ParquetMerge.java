package dev.annoop.runtime.internal.parquet.merge;

import dev.annoop.runtime.internal.parquet.page.ChunkReader;
import dev.annoop.runtime.internal.parquet.page.ChunkWriter;
import dev.annoop.runtime.internal.parquet.read.ParquetInput;
import dev.annoop.runtime.internal.parquet.write.ParquetOutput;
import dev.annoop.runtime.internal.parquet.write.ParquetRowWriter;
import dev.annoop.runtime.internal.spi.batch.Batch;
import dev.annoop.runtime.internal.spi.format.FileMerger;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file to be merged with those of the same schema, codecs and metadata. Its values are
 * copied column by column.
 */
public final class ParquetMerge implements Mergeable {
  /** A merged row group may pass its size by one slice of rows, which is this part of that size. */
  private static final int SLICES_IN_GROUP = 8;

  private final ParquetInput input = new ParquetInput();
  private final ParquetFileReader reader;
  private final FileMetaData file;
  private final StoredFile stored;
  private final StoredSchema schema;
  private final MergedMetadata metadata;

  /** Each column's codecs, in all row groups. */
  private final Map<ColumnPath, Set<CompressionCodecName>> codecs = new LinkedHashMap<>();

  /** Returns null for a file that would lose data, or whose codecs Annoop cannot write. */
  public static @Nullable Mergeable of(StoredFile file) throws IOException {
    try {
      ParquetMerge merge = new ParquetMerge(file);
      return merge.canBeRewritten() ? merge : null;
    } catch (RuntimeException e) {
      throw ParquetInput.damaged(e);
    }
  }

  private ParquetMerge(StoredFile stored) throws IOException {
    this.reader = input.open(stored);
    this.stored = stored;
    schema = new StoredSchema(stored);
    file = reader.getFileMetaData();
    // Files from before Annoop named its calendar to Spark are of one kind with today's.
    metadata =
        new MergedMetadata(
            ParquetRowWriter.withSparksCalendar(file.getKeyValueMetaData(), file.getSchema()));
    for (BlockMetaData group : reader.getRowGroups()) {
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        codecs.computeIfAbsent(chunk.getPath(), path -> new HashSet<>()).add(chunk.getCodec());
      }
    }
  }

  private boolean canBeRewritten() {
    return !metadata.losesData()
        && codecs.values().stream()
            .allMatch(
                used ->
                    used.size() == 1
                        && !used.contains(CompressionCodecName.BROTLI)
                        && !used.contains(CompressionCodecName.LZO));
  }

  /** A file of no row groups names none. */
  private CompressionCodecName codecOf(ColumnDescriptor column) {
    Set<CompressionCodecName> used = codecs.get(ColumnPath.get(column.getPath()));
    return used == null ? CompressionCodecName.UNCOMPRESSED : used.iterator().next();
  }

  @Override
  public String kind() {
    return schema.kind() + " " + codecs.values() + " " + metadata.kind();
  }

  @Override
  public long size() {
    return reader.getRecordCount();
  }

  @Override
  public FileMerger startMerge(OutputStream stream) throws IOException {
    ParquetOutput out =
        new ParquetOutput(stream, file.getSchema(), metadata.entries, this::codecOf, stored.heap);
    return new FileMerger() {
      @Override
      public long add(Mergeable other) throws IOException {
        try {
          return ((ParquetMerge) other).copyTo(out);
        } catch (RuntimeException e) {
          throw ParquetInput.damaged(e);
        }
      }

      @Override
      public void close() throws IOException {
        out.close(schema::restore);
      }
    };
  }

  private long copyTo(ParquetOutput out) throws IOException {
    for (BlockMetaData group : reader.getRowGroups()) {
      stored.checkFitsHeap("row group", group.getCompressedSize());
    }
    long rows = 0;
    for (int i = 0; i < reader.getRowGroups().size(); i++) {
      BlockMetaData group = reader.getRowGroups().get(i);
      if (group.getRowCount() > 0) {
        long slices = 1 + group.getTotalByteSize() / Math.max(1, out.groupSize() / SLICES_IN_GROUP);
        input.buffers.startGroup();
        try (PageReadStore pages = reader.readRowGroup(i)) {
          copy(pages, group.getRowCount() / slices + 1, out);
        }
        rows += group.getRowCount();
      }
    }
    return rows;
  }

  /** Copies so many rows at a time, so that a large row group can become several. */
  private void copy(PageReadStore group, long slice, ParquetOutput out) throws IOException {
    List<ChunkReader> columns = new ArrayList<>();
    for (ColumnDescriptor column : file.getSchema().getColumns()) {
      ChunkReader chunk = new ChunkReader(column, file.getCreatedBy());
      chunk.start(group, 0);
      columns.add(chunk);
    }
    for (long left = group.getRowCount(); left > 0; left -= slice) {
      long rows = Math.min(left, slice);
      for (int i = 0; i < columns.size(); i++) {
        copy(columns.get(i), rows, out.columns().get(i));
      }
      out.endRows(rows);
    }
    if (!columns.stream().allMatch(ChunkReader::isSpent)) {
      throw unevenColumns();
    }
  }

  private static IOException unevenColumns() {
    return new IOException("the Parquet file is damaged: its columns differ in length");
  }

  private static void copy(ChunkReader in, long rows, ChunkWriter out) throws IOException {
    for (long left = rows; left > 0; ) {
      if (in.isSpent()) {
        throw unevenColumns();
      }
      int count = in.available((int) Math.min(left, Batch.MOST_ROWS));
      in.load(count);
      in.copyTo(out);
      left -= count;
    }
  }
}
