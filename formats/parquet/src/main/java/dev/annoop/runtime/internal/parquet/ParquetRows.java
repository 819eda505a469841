package dev.annoop.runtime.internal.parquet;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.Fit;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.internal.spi.source.Splitting;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Rows in Parquet files. */
public final class ParquetRows implements FileFormat {
  private final PlainParquetConfiguration settings = new PlainParquetConfiguration();

  /** A chunk has the row groups whose middle it about holds. */
  @Override
  public Splitting splitting() {
    return Splitting.BY_ROWS;
  }

  @Override
  public RowFormat name() {
    return RowFormat.PARQUET;
  }

  @Override
  public Opener opener(RowSpec spec, RowBuilder rows, PieceBytes bytes, Heap heap) {
    Footers footers = new Footers();
    return StoredFile.opener(bytes, heap, file -> read(file, rows, footers));
  }

  /** Keeps the last file's footer, since a task's next chunk is often of the same file. */
  private static final class Footers {
    private String path = "";
    private @Nullable ParquetMetadata footer;

    /** With only the chunk's row groups. */
    ParquetMetadata of(StoredFile file, ParquetReadOptions options) throws IOException {
      if (footer == null || file.start == 0 || !file.path.equals(path)) {
        Stored stored = new Stored(file);
        footer = ParquetFileReader.readFooter(stored, options, stored.newStream());
        path = file.path;
      }
      return new ParquetMetadata(footer.getFileMetaData(), groupsOf(file, footer.getBlocks()));
    }

    /** Goes by each group's share of the rows, since an encrypted column hides where it lies. */
    private static List<BlockMetaData> groupsOf(StoredFile chunk, List<BlockMetaData> all) {
      double bytesPerRow =
          (chunk.length - 1.0)
              / Math.max(1, all.stream().mapToLong(BlockMetaData::getRowCount).sum());
      List<BlockMetaData> groups = new ArrayList<>();
      long before = 0;
      for (BlockMetaData group : all) {
        long middle =
            Math.max(
                0,
                Math.min(
                    chunk.length - 1, (long) ((before + group.getRowCount() / 2.0) * bytesPerRow)));
        if (middle >= chunk.start && middle < chunk.end) {
          groups.add(group);
        }
        before += group.getRowCount();
      }
      return groups;
    }
  }

  @Override
  public @Nullable Mergeable mergeable(StoredFile file) throws IOException {
    try {
      ParquetMerge merge = new ParquetMerge(open(file, new Footers()), file);
      return merge.canBeRewritten() ? merge : null;
    } catch (RuntimeException e) {
      throw explain("the Parquet file is damaged", e);
    }
  }

  private ParquetFileReader open(StoredFile file, Footers footers) throws IOException {
    try {
      ParquetReadOptions options =
          ParquetReadOptions.builder(settings)
              .withCodecFactory(new PageCodecs(file))
              .usePageChecksumVerification()
              .withUseHadoopVectoredIo(false)
              .build();
      Stored stored = new Stored(file);
      return new ParquetFileReader(stored, footers.of(file, options), options, stored.newStream());
    } catch (RuntimeException e) {
      throw explain("it is not a Parquet file, or is cut short", e);
    }
  }

  private RowReader read(StoredFile file, RowBuilder row, Footers footers) throws IOException {
    try {
      return new RowGroups(open(file, footers), row, file);
    } catch (RuntimeException e) {
      throw explain("the Parquet file is damaged", e);
    }
  }

  @Override
  public List<RowField> columns(RowSpec spec, Piece file, PieceBytes bytes) throws IOException {
    FileMetaData footer = footerOf(file, bytes);
    try {
      return new ParquetColumns(new DeclaredTypes(footer)).of(footer.getSchema());
    } catch (RuntimeException e) {
      throw explain("the Parquet file is damaged", e);
    }
  }

  private FileMetaData footerOf(Piece file, PieceBytes bytes) throws IOException {
    return open(StoredFile.open(file, bytes, Heap.ofThisProcess()), new Footers())
        .getFileMetaData();
  }

  @Override
  public Fit fit(Piece file, PieceBytes bytes, RowSpec spec, DataType row) throws IOException {
    return new Fit(
        types(footerOf(file, bytes).getSchema()), types(new ParquetEncoding(row).schema));
  }

  /** Each column's meaning, without what writers are free to choose. */
  private static Map<String, String> types(MessageType schema) {
    Map<String, String> types = new LinkedHashMap<>();
    for (ColumnDescriptor column : schema.getColumns()) {
      String[] path = column.getPath();
      String name =
          String.join(".", path)
              .replaceAll(
                  "\\.(list|bag|key_value|map)(\\.(element|item|array_element))?|\\.array", "");
      types.put(path[0], path.length == 1 && column.getMaxRepetitionLevel() == 0 ? "" : "nested");
      types.put(
          name,
          (column.getMaxRepetitionLevel() > 0 ? "repeated " : "")
              + Scalars.meaning(column.getPrimitiveType()));
    }
    return types;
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
  public RowWriter writer(
      OutputStream out, RowSpec spec, DataType row, @Nullable String codec, Heap heap)
      throws IOException {
    return new ParquetSink(out, row, codec(codec == null ? "snappy" : codec), heap);
  }

  /** Encryption and limits are no damage, so a file with either is never skipped. */
  static IOException explain(String damage, RuntimeException failure) {
    for (Throwable link = failure; link != null; link = link.getCause()) {
      if (link instanceof FatalException) {
        return (FatalException) link;
      }
      if (link instanceof ParquetCryptoRuntimeException) {
        return new FatalException("it is encrypted, and Annoop has no keys for it.", failure);
      }
    }
    return new IOException(damage, failure);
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
