package dev.annoop.runtime.internal.parquet;

import dev.annoop.runtime.internal.format.FileFormat;
import dev.annoop.runtime.internal.format.StoredFile;
import dev.annoop.runtime.internal.model.Heap;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * A Parquet file to be merged with those of the same schema, codec and metadata. Its values are
 * copied column by column.
 */
final class ParquetMerge implements FileFormat.Mergeable {
  private final ParquetFileReader reader;
  private final FileMetaData file;
  private final Heap heap;
  private final StoredSchema schema;
  private final CompressionCodecName codec;
  private final Map<String, String> metadata;

  ParquetMerge(ParquetFileReader reader, StoredFile stored) throws IOException {
    this.reader = reader;
    heap = stored.heap;
    schema = new StoredSchema(stored);
    file = reader.getFileMetaData();
    codec =
        reader.getRowGroups().isEmpty()
            ? CompressionCodecName.UNCOMPRESSED
            : reader.getRowGroups().get(0).getColumns().get(0).getCodec();
    // They hold the writer's calendar and zone. Those of pandas count one file's rows.
    metadata = new TreeMap<>(file.getKeyValueMetaData());
    metadata.remove("pandas");
  }

  boolean canBeRewritten() {
    return codec != CompressionCodecName.BROTLI && codec != CompressionCodecName.LZO;
  }

  @Override
  public String kind() {
    return schema.kind() + " " + codec + " " + metadata;
  }

  @Override
  public long size() {
    return reader.getRecordCount();
  }

  @Override
  public FileFormat.Merger startMerge(OutputStream stream) throws IOException {
    ParquetOutput out = new ParquetOutput(stream, file.getSchema(), metadata, codec, heap);
    return new FileFormat.Merger() {
      @Override
      public long add(FileFormat.Mergeable other) throws IOException {
        try {
          return ((ParquetMerge) other).copyTo(out);
        } catch (RuntimeException e) {
          throw ParquetRows.explain("the Parquet file is damaged", e);
        }
      }

      @Override
      public void close() throws IOException {
        out.closeWith(schema);
      }
    };
  }

  private long copyTo(ParquetOutput out) throws IOException {
    List<ColumnDescriptor> columns = file.getSchema().getColumns();
    long rows = 0;
    for (PageReadStore group;
        (group = reader.readNextRowGroup()) != null;
        rows += group.getRowCount()) {
      ColumnReadStore values =
          new ColumnReadStoreImpl(
              group,
              new DummyRecordConverter(file.getSchema()).getRootConverter(),
              file.getSchema(),
              file.getCreatedBy());
      for (int i = 0; i < columns.size(); i++) {
        long count = group.getPageReader(columns.get(i)).getTotalValueCount();
        if (copy(values.getColumnReader(columns.get(i)), count, out.columns().get(i))
            != group.getRowCount()) {
          throw new IOException("the Parquet file is damaged: its columns differ in length");
        }
      }
      out.endRows(group.getRowCount());
    }
    return rows;
  }

  /** Returns how many rows the values make. */
  private static long copy(ColumnReader in, long count, ColumnPages out) throws IOException {
    PrimitiveTypeName physical = in.getDescriptor().getPrimitiveType().getPrimitiveTypeName();
    int defined = in.getDescriptor().getMaxDefinitionLevel();
    long rows = 0;
    for (long i = 0; i < count; i++, in.consume()) {
      int repetition = in.getCurrentRepetitionLevel();
      rows += repetition == 0 ? 1 : 0;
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
    return rows;
  }
}
