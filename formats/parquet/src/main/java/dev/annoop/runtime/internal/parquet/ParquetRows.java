package dev.annoop.runtime.internal.parquet;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.row.WritersCalendar;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.table.BinaryRows;
import dev.annoop.runtime.internal.table.RowSink;
import dev.annoop.runtime.internal.table.RowSource;
import dev.annoop.runtime.internal.table.StoredFile;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Rows in Parquet files. */
public final class ParquetRows implements BinaryRows {
  private final PlainParquetConfiguration settings = new PlainParquetConfiguration();

  /** A chunk has the row groups whose middle it holds. */
  @Override
  public int grain() {
    return Piece.WHOLE_CHUNKS;
  }

  @Override
  public RowSource read(StoredFile file, Shape row) throws IOException {
    ParquetFileReader reader;
    try {
      reader =
          new ParquetFileReader(
              new Stored(file),
              ParquetReadOptions.builder(settings)
                  .withRange(file.start, file.end)
                  .withCodecFactory(new PageCodecs(file))
                  .usePageChecksumVerification()
                  .withUseHadoopVectoredIo(false)
                  .build());
    } catch (RuntimeException e) {
      throw explain("it is not a Parquet file, or is cut short", e);
    }
    try {
      return new Source(reader, row, file);
    } catch (RuntimeException e) {
      throw explain("the Parquet file is damaged", e);
    }
  }

  @Override
  public void checkCodec(String name) throws Refusal {
    codec(name);
  }

  private static CompressionCodecName codec(String name) throws Refusal {
    switch (name) {
      case "none":
        return CompressionCodecName.UNCOMPRESSED;
      case "snappy":
        return CompressionCodecName.SNAPPY;
      case "zstandard":
        return CompressionCodecName.ZSTD;
      case "lz4":
        return CompressionCodecName.LZ4_RAW;
      case "gzip":
      case "default":
      case "deflate":
        return CompressionCodecName.GZIP;
      default:
        throw new Refusal(
            "Parquet has no codec " + name + ". Use snappy, zstd, gzip, lz4 or none.");
    }
  }

  @Override
  public RowSink write(OutputStream out, Shape row, @Nullable String codec, Heap heap)
      throws IOException {
    return new ParquetSink(out, row, codec(codec == null ? "snappy" : codec), heap);
  }

  /** Encryption and limits are no damage, so a file with either is never skipped. */
  private static IOException explain(String damage, RuntimeException failure) {
    for (Throwable link = failure; link != null; link = link.getCause()) {
      if (link instanceof Refusal) {
        return (Refusal) link;
      }
      if (link instanceof ParquetCryptoRuntimeException) {
        return new Refusal("it is encrypted, and Annoop has no keys for it.", failure);
      }
    }
    return new IOException(damage, failure);
  }

  private static final class Source implements RowSource {
    private final ParquetFileReader reader;
    private final Projection projection;
    private final MessageColumnIO columns;
    private final StoredFile stored;
    private @Nullable RecordReader<@Nullable Object[]> group;
    private long left;
    private long number;

    Source(ParquetFileReader reader, Shape row, StoredFile stored) throws IOException {
      FileMetaData file = reader.getFileMetaData();
      this.reader = reader;
      this.stored = stored;
      projection =
          new Projection(
              file.getSchema(), row, new WritersCalendar(file.getKeyValueMetaData()::get));
      reader.setRequestedSchema(projection.schema);
      columns =
          new ColumnIOFactory(file.getCreatedBy()).getColumnIO(projection.schema, file.getSchema());
      for (BlockMetaData group : reader.getRowGroups()) {
        stored.checkFitsHeap(
            "row group",
            group.getColumns().stream()
                .filter(chunk -> projection.schema.containsPath(chunk.getPath().toArray()))
                .mapToLong(ColumnChunkMetaData::getTotalSize)
                .sum());
      }
    }

    @Override
    public @Nullable Object @Nullable [] next() throws IOException {
      try {
        while (left == 0) {
          PageReadStore pages = reader.readNextRowGroup();
          if (pages == null) {
            return null;
          }
          left = pages.getRowCount();
          group = columns.getRecordReader(pages, projection);
        }
        left--;
        number++;
        return requireNonNull(group).read();
      } catch (RuntimeException e) {
        throw explain("the Parquet file is damaged", e);
      }
    }

    @Override
    public boolean lacks(int field) {
      return !projection.present.get(field);
    }

    @Override
    public String position() {
      return stored.position(number);
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }

  private static final class Stored implements InputFile {
    private final StoredFile file;

    Stored(StoredFile file) {
      this.file = file;
    }

    @Override
    public long getLength() {
      return file.length;
    }

    @Override
    public SeekableInputStream newStream() {
      return new DelegatingSeekableInputStream(file.in) {
        @Override
        public long getPos() throws IOException {
          return file.in.getPos();
        }

        @Override
        public void seek(long position) throws IOException {
          file.in.seek(position);
        }
      };
    }

    @Override
    public String toString() {
      return "It";
    }
  }
}
