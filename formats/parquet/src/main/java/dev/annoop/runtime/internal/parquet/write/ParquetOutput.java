package dev.annoop.runtime.internal.parquet.write;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.parquet.page.ChunkWriter;
import dev.annoop.runtime.internal.parquet.page.PageCodecs;
import dev.annoop.runtime.internal.spi.Heap;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** One Parquet file, written to a stream a row group at a time. */
public final class ParquetOutput implements Closeable {
  /** How many times its stored size a dictionary of small values takes, with its hash table. */
  private static final int DICTIONARY_OVERHEAD = 16;

  private static final int MOST_ROWS_UNCHECKED = 1000;
  private static final ParquetProperties SETTINGS = ParquetProperties.builder().build();

  private final MessageType schema;
  private final Map<String, String> metadata;
  private final int pageSize;
  private final int dictionarySize;
  private final Function<ColumnDescriptor, CompressionCodecName> codecs;
  private final Target target;
  private final ParquetFileWriter file;
  private final long groupSize;
  private RowGroup group;
  private boolean isClosed;

  public ParquetOutput(
      OutputStream out,
      MessageType schema,
      Map<String, String> metadata,
      Function<ColumnDescriptor, CompressionCodecName> codecs,
      Heap heap)
      throws IOException {
    this.schema = new MessageType(schema.getName(), inTypeOrder(schema.getFields()));
    this.metadata = metadata;
    this.codecs = codecs;
    // A row group is held in memory until it is full, and so are each column's page and dictionary.
    groupSize = Math.min(ParquetWriter.DEFAULT_BLOCK_SIZE, heap.bytes / 8);
    long forColumn = heap.bytes / 16 / schema.getColumns().size();
    pageSize = atMostAPage(forColumn / 2);
    dictionarySize = atMostAPage(forColumn / DICTIONARY_OVERHEAD);
    target = new Target(out);
    file =
        new ParquetFileWriter(
            target, this.schema, ParquetFileWriter.Mode.CREATE, groupSize, 0, null, SETTINGS);
    file.start();
    group = new RowGroup();
  }

  /**
   * The library would give floats IEEE 754's total order. Older readers take that for no order, and
   * Hive then takes the column for one of another type.
   */
  private static List<Type> inTypeOrder(List<Type> fields) {
    List<Type> ordered = new ArrayList<>();
    for (Type field : fields) {
      if (!field.isPrimitive()) {
        GroupType inner = field.asGroupType();
        ordered.add(inner.withNewFields(inTypeOrder(inner.getFields())));
      } else if (field.asPrimitiveType().columnOrder().equals(ColumnOrder.ieee754TotalOrder())) {
        ordered.add(field.asPrimitiveType().withColumnOrder(ColumnOrder.typeDefined()));
      } else {
        ordered.add(field);
      }
    }
    return ordered;
  }

  /** How many bytes a row group may have. */
  public long groupSize() {
    return groupSize;
  }

  private static int atMostAPage(long bytes) {
    return (int) Math.max(256, Math.min(ParquetWriter.DEFAULT_PAGE_SIZE, bytes));
  }

  /** The writers of the current row group, in the order of the schema. */
  public List<ChunkWriter> columns() {
    return group.columns;
  }

  /**
   * Says that every column has been given so many more rows. Returns whether another row group has
   * begun.
   */
  public boolean endRows(long count) throws IOException {
    if (!group.isFullAfter(count)) {
      return false;
    }
    group.writeOut();
    group = new RowGroup();
    return true;
  }

  /** About how long the file would be if it ended now. Once it is closed, that is exact. */
  long length() {
    return target.position + (isClosed ? 0 : group.size());
  }

  /** The row groups of the closed file. */
  List<BlockMetaData> groups() {
    return file.getFooter().getBlocks();
  }

  @Override
  public void close() throws IOException {
    close(footer -> {});
  }

  /** Closes the file, with a change to its footer. */
  public void close(Consumer<FileMetaData> change) throws IOException {
    try (OutputStream stream = target.out) {
      if (group.rows > 0) {
        group.writeOut();
      }
      long tailStart = target.position;
      ByteArrayOutputStream tail = new ByteArrayOutputStream();
      target.out = tail;
      file.end(metadata);
      target.out = stream;
      target.position = tailStart;
      WrittenFooter.copy(tail.toByteArray(), change, target);
      isClosed = true;
    }
  }

  private final class RowGroup {
    private final ColumnChunkPageWriteStore pages =
        ColumnChunkPageWriteStore.builder()
            .withCompressorProvider(column -> PageCodecs.compressor(codecs.apply(column)))
            .withSchema(schema)
            .withAllocator(SETTINGS.getAllocator())
            .withColumnIndexTruncateLength(SETTINGS.getColumnIndexTruncateLength())
            .withPageWriteChecksumEnabled(true)
            .build();
    private final List<ChunkWriter> columns =
        schema.getColumns().stream()
            .map(
                column ->
                    new ChunkWriter(column, pages.getPageWriter(column), pageSize, dictionarySize))
            .collect(toList());
    private long rows;
    private long nextCheck = 1;

    long size() {
      return columns.stream().mapToLong(ChunkWriter::size).sum();
    }

    /** It looks again halfway to where the group is expected to be full. */
    boolean isFullAfter(long more) {
      rows += more;
      if (rows < nextCheck) {
        return false;
      }
      long size = Math.max(1, size());
      nextCheck =
          rows
              + Math.min(Math.min(rows, MOST_ROWS_UNCHECKED), rows * (groupSize - size) / size / 2);
      return size >= groupSize;
    }

    void writeOut() throws IOException {
      file.startBlock(rows);
      for (ChunkWriter column : columns) {
        column.finish();
      }
      pages.flushToFileWriter(file);
      file.endBlock();
    }
  }

  private static final class Target extends PositionOutputStream implements OutputFile {
    OutputStream out;
    private long position;

    Target(OutputStream out) {
      this.out = out;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int b) throws IOException {
      out.write(b);
      position++;
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
      out.write(bytes, from, count);
      position += count;
    }

    @Override
    public void close() throws IOException {
      out.close();
    }

    @Override
    public PositionOutputStream create(long blockSize) {
      return this;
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
