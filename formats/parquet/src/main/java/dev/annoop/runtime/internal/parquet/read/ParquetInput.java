package dev.annoop.runtime.internal.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.parquet.page.PageBuffers;
import dev.annoop.runtime.internal.parquet.page.PageCodecs;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Opens the library's readers on stored files. */
public final class ParquetInput {
  public final PageBuffers buffers = new PageBuffers();

  private final PlainParquetConfiguration settings = new PlainParquetConfiguration();

  // The last file's footer is kept, since a task's next split is often of the same file.
  private String path = "";
  private @Nullable ParquetMetadata footer;

  /** Opens a reader of the row groups that belong to the file's range. */
  public ParquetFileReader open(StoredFile file) throws IOException {
    try {
      ParquetReadOptions options =
          ParquetReadOptions.builder(settings)
              .withCodecFactory(new PageCodecs(file, buffers))
              .withAllocator(buffers)
              .usePageChecksumVerification()
              .withUseHadoopVectoredIo(false)
              .build();
      Stored stored = new Stored(file);
      if (footer == null || file.start == 0 || !file.path.equals(path)) {
        footer = ParquetFileReader.readFooter(stored, options, stored.newStream());
        path = file.path;
      }
      ParquetMetadata own = new ParquetMetadata(footer.getFileMetaData(), groupsAt(0, file));
      return new ParquetFileReader(stored, own, options, stored.newStream());
    } catch (RuntimeException e) {
      throw explain("it is not a Parquet file, or is cut short", e);
    }
  }

  /** How many rows lie before the range of the file that was last opened. */
  long rowsBeforeRange(StoredFile file) {
    return rowsOf(groupsAt(-1, file));
  }

  /**
   * The groups for which {@link StoredFile#locate} gives this side. A midpoint is estimated from
   * the group's share of the rows, since an encrypted column hides where it lies.
   */
  private List<BlockMetaData> groupsAt(int side, StoredFile file) {
    List<BlockMetaData> all = requireNonNull(footer).getBlocks();
    double bytesPerRow = (file.length - 1.0) / Math.max(1, rowsOf(all));
    List<BlockMetaData> groups = new ArrayList<>();
    long before = 0;
    for (BlockMetaData group : all) {
      if (file.locate((long) ((before + group.getRowCount() / 2.0) * bytesPerRow)) == side) {
        groups.add(group);
      }
      before += group.getRowCount();
    }
    return groups;
  }

  private static long rowsOf(List<BlockMetaData> groups) {
    return groups.stream().mapToLong(BlockMetaData::getRowCount).sum();
  }

  public static IOException damaged(RuntimeException failure) {
    return explain("the Parquet file is damaged", failure);
  }

  /** Encryption and limits are no damage, so a file with either is never skipped. */
  private static IOException explain(String damage, RuntimeException failure) {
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
