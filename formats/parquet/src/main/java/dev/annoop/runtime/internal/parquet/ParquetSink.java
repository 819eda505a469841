package dev.annoop.runtime.internal.parquet;

import dev.annoop.runtime.internal.format.DataType;
import dev.annoop.runtime.internal.format.RowWriter;
import dev.annoop.runtime.internal.model.Heap;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** One Parquet file, written to a stream. */
final class ParquetSink implements RowWriter {
  /** How many times its stored size a dictionary of short strings takes as objects. */
  private static final int DICTIONARY_OVERHEAD = 16;

  private final ParquetWriter<Object> writer;

  ParquetSink(OutputStream out, DataType row, CompressionCodecName codec, Heap heap)
      throws IOException {
    // A row group is held in memory until it is full, and so are each column's page and dictionary.
    ParquetEncoding encoding = new ParquetEncoding(row);
    long forColumn = heap.bytes / 16 / encoding.schema.getColumns().size();
    writer =
        new Builder(new Target(new FSDataOutputStream(out, null)), encoding)
            .withConf(new PlainParquetConfiguration())
            .withCompressionCodec(codec)
            .withRowGroupSize(Math.min(ParquetWriter.DEFAULT_BLOCK_SIZE, heap.bytes / 8))
            .withPageSize(atMostAPage(forColumn))
            .withDictionaryPageSize(atMostAPage(forColumn / DICTIONARY_OVERHEAD))
            .withMinRowCountForPageSizeCheck(10)
            .build();
  }

  private static int atMostAPage(long bytes) {
    return (int) Math.max(256, Math.min(ParquetWriter.DEFAULT_PAGE_SIZE, bytes));
  }

  @Override
  public void write(Object row) throws IOException {
    writer.write(row);
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private static final class Builder extends ParquetWriter.Builder<Object, Builder> {
    private final WriteSupport<Object> encoding;

    Builder(OutputFile file, WriteSupport<Object> encoding) {
      super(file);
      this.encoding = encoding;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // Still abstract.
    protected WriteSupport<Object> getWriteSupport(Configuration conf) {
      return encoding;
    }

    @Override
    protected WriteSupport<Object> getWriteSupport(ParquetConfiguration conf) {
      return encoding;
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
