package dev.annoop.runtime.internal.parquet.merge;

import dev.annoop.runtime.internal.parquet.page.ColumnPages;
import dev.annoop.runtime.internal.parquet.page.FilledPages;
import dev.annoop.runtime.internal.parquet.read.ParquetInput;
import dev.annoop.runtime.internal.parquet.write.ParquetOutput;
import dev.annoop.runtime.internal.parquet.write.ParquetRowWriter;
import dev.annoop.runtime.internal.spi.format.FileMerger;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file to be merged with those of the same schema, codecs and metadata. Its values are
 * copied column by column.
 */
public final class ParquetMerge implements Mergeable {
  /** A merged row group may pass its size by one slice of rows, which is this part of that size. */
  private static final int SLICES_IN_GROUP = 8;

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
      ParquetMerge merge = new ParquetMerge(new ParquetInput().open(file), file);
      return merge.canBeRewritten() ? merge : null;
    } catch (RuntimeException e) {
      throw ParquetInput.damaged(e);
    }
  }

  private ParquetMerge(ParquetFileReader reader, StoredFile stored) throws IOException {
    this.reader = reader;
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
        copy(new FilledPages(reader.readRowGroup(i)), group.getRowCount() / slices + 1, out);
        rows += group.getRowCount();
      }
    }
    return rows;
  }

  /** Copies so many rows at a time, so that a large row group can become several. */
  private void copy(PageReadStore group, long slice, ParquetOutput out) throws IOException {
    List<ColumnDescriptor> columns = file.getSchema().getColumns();
    ColumnReadStore values =
        new ColumnReadStoreImpl(
            group,
            new DummyRecordConverter(file.getSchema()).getRootConverter(),
            file.getSchema(),
            file.getCreatedBy());
    ColumnReader[] readers = new ColumnReader[columns.size()];
    long[] valuesLeft = new long[columns.size()];
    for (int i = 0; i < readers.length; i++) {
      readers[i] = values.getColumnReader(columns.get(i));
      valuesLeft[i] = group.getPageReader(columns.get(i)).getTotalValueCount();
    }
    for (long left = group.getRowCount(); left > 0; left -= slice) {
      long rows = Math.min(left, slice);
      for (int i = 0; i < readers.length; i++) {
        valuesLeft[i] = copy(readers[i], rows, valuesLeft[i], out.columns().get(i));
      }
      out.endRows(rows);
    }
    if (Arrays.stream(valuesLeft).anyMatch(left -> left > 0)) {
      throw unevenColumns();
    }
  }

  private static IOException unevenColumns() {
    return new IOException("the Parquet file is damaged: its columns differ in length");
  }

  /** Copies one column of so many rows, and returns how many of its values are then left. */
  private static long copy(ColumnReader in, long rows, long values, ColumnPages out)
      throws IOException {
    PrimitiveTypeName physical = in.getDescriptor().getPrimitiveType().getPrimitiveTypeName();
    int defined = in.getDescriptor().getMaxDefinitionLevel();
    long started = 0;
    for (long left = values; left > 0; left--, in.consume()) {
      int repetition = in.getCurrentRepetitionLevel();
      if (repetition == 0 && started++ == rows) {
        return left;
      }
      if (in.getCurrentDefinitionLevel() < defined) {
        out.addLevels(repetition, in.getCurrentDefinitionLevel());
        continue;
      }
      switch (physical) {
        case BOOLEAN:
          out.addBoolean(repetition, in.getBoolean());
          break;
        case INT32:
          out.addFixed(repetition, Long.reverseBytes(in.getInteger()), Integer.BYTES);
          break;
        case FLOAT:
          out.addFixed(
              repetition, Long.reverseBytes(Float.floatToRawIntBits(in.getFloat())), Float.BYTES);
          break;
        case INT64:
          out.addFixed(repetition, Long.reverseBytes(in.getLong()), Long.BYTES);
          break;
        case DOUBLE:
          out.addFixed(
              repetition,
              Long.reverseBytes(Double.doubleToRawLongBits(in.getDouble())),
              Double.BYTES);
          break;
        default:
          out.addBytes(repetition, in.getBinary().getBytesUnsafe());
      }
    }
    if (started < rows) {
      throw unevenColumns();
    }
    return 0;
  }
}
