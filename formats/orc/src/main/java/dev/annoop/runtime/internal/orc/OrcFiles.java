package dev.annoop.runtime.internal.orc;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.orc.DataReader;
import org.apache.orc.InMemoryKeystore;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.Writer;
import org.apache.orc.impl.DataReaderProperties;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.MemoryManagerImpl;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.impl.RecordReaderUtils;
import org.jspecify.annotations.Nullable;

/**
 * Opens the library's readers and writers on streams. The library accepts only a file system, so it
 * gets one with a single file.
 */
final class OrcFiles {
  private static final Path PATH = new Path("It");
  private static final long LARGEST_STRIPE = 64 * Sizes.MB;

  /** Without a site's settings, which may have the library pass over damage. */
  private static final Configuration SETTINGS = new Configuration(false);

  static {
    // By default a writer looks at its stripe's size only every 5,000 rows, however wide they are.
    OrcConf.ROWS_BETWEEN_CHECKS.setLong(SETTINGS, 1);
  }

  private OrcFiles() {}

  /** Times are the readings of the writer's clock. Closing what is read leaves the file open. */
  static Reader open(StoredFile file) throws IOException {
    return open(file, false);
  }

  /**
   * Iceberg's readers and its bounds take a table's dates as they are stored, whoever has written
   * its files.
   */
  static Reader open(StoredFile file, boolean inTable) throws IOException {
    return open(
        file, inTable, options -> options.useUTCTimestamp(true).convertToProlepticGregorian(true));
  }

  static Reader open(StoredFile file, boolean inTable, UnaryOperator<OrcFile.ReaderOptions> choices)
      throws IOException {
    Reader reader;
    try {
      reader =
          new CalendarReader(
              inTable,
              choices.apply(
                  OrcFile.readerOptions(SETTINGS)
                      .filesystem(new OneFile(file.in, null))
                      .maxLength(file.length)
                      .setKeyProvider(new InMemoryKeystore())));
    } catch (IOException | RuntimeException e) {
      throw explain("it is not an ORC file, or is cut short", e);
    }
    // The library would give the masks in place of the values.
    if (reader.getColumnEncryptionKeys().length > 0) {
      throw new FatalException("it is encrypted, and Annoop has no keys for it.");
    }
    return reader;
  }

  /**
   * The library takes the Julian calendar for any file that names none. That is true only of files
   * that it has written itself: the writers in C++, Trino and others have no such calendar.
   */
  private static final class CalendarReader extends ReaderImpl {
    private final boolean inTable;

    CalendarReader(boolean inTable, OrcFile.ReaderOptions options) throws IOException {
      super(PATH, options);
      this.inTable = inTable;
    }

    @Override
    public boolean writerUsedProlepticGregorian() {
      // Iceberg's writer stores Gregorian days, and leaves the library to say that they are Julian.
      if (inTable
          || (getSchema().getChildren() != null
              && getSchema().getChildren().stream()
                  .anyMatch(column -> OrcColumns.fieldId(column) != null))) {
        return true;
      }
      OrcProto.Footer footer = getFileTail().getFooter();
      return footer.hasCalendar()
          ? super.writerUsedProlepticGregorian()
          : footer.getWriter() != OrcFile.WriterImplementation.ORC_JAVA.getId();
    }
  }

  static DataReader dataReader(StoredFile stored, Reader file) {
    return RecordReaderUtils.createDefaultDataReader(
        DataReaderProperties.builder()
            .withFileSystemSupplier(() -> new OneFile(stored.in, null))
            .withPath(PATH)
            .withCompression(
                InStream.options()
                    .withCodec(OrcCodecPool.getCodec(file.getCompressionKind()))
                    .withBufferSize(file.getCompressionSize()))
            .build());
  }

  /** For a reader of this stripe alone. */
  static Reader.Options options(StripeBytes stripe) {
    return new Reader.Options(SETTINGS).range(stripe.place.getOffset(), 1).dataReader(stripe);
  }

  private static long largestStripe(Heap heap) {
    return Math.min(LARGEST_STRIPE, heap.bytes / 12);
  }

  /** How much to give a writer at a time. It ends a stripe only between batches. */
  static long batchBytes(Heap heap) {
    return largestStripe(heap) / 32;
  }

  static Writer create(OutputStream out, Heap heap, UnaryOperator<OrcFile.WriterOptions> choices)
      throws IOException {
    return OrcFile.createWriter(
        PATH,
        choices.apply(
            OrcFile.writerOptions(SETTINGS)
                .fileSystem(new OneFile(null, out))
                .setKeyProvider(new InMemoryKeystore())
                .memory(new MemoryManagerImpl(heap.bytes))
                .stripeSize(largestStripe(heap) - 2 * batchBytes(heap))
                .blockPadding(false)));
  }

  static IOException damaged(Exception failure) {
    return explain("the ORC file is damaged", failure);
  }

  /** A missing codec is no damage, so such a file is never skipped. */
  private static IOException explain(String damage, Exception failure) {
    for (Throwable link = failure; link != null; link = link.getCause()) {
      if (link instanceof FatalException) {
        return (FatalException) link;
      }
      if (link instanceof LinkageError || link instanceof OutOfMemoryError) {
        return new FatalException(
            link.toString().contains("brotli")
                ? "its codec BROTLI is not one that Annoop reads."
                : "it cannot be read here.",
            link);
      }
    }
    return new IOException(damage, failure);
  }

  private static final class OneFile extends FilterFileSystem {
    private final @Nullable FSDataInputStream in;
    private final @Nullable OutputStream out;

    OneFile(@Nullable FSDataInputStream in, @Nullable OutputStream out) {
      this.in = in;
      this.out = out;
    }

    @Override
    public FSDataInputStream open(Path path) {
      return new FSDataInputStream(requireNonNull(in)) {
        @Override
        public void close() {}

        @Override
        public void readVectored(List<? extends FileRange> ranges, IntFunction<ByteBuffer> allocate)
            throws IOException {
          for (FileRange range : ranges) {
            byte[] bytes = new byte[range.getLength()];
            readFully(range.getOffset(), bytes);
            range.setData(CompletableFuture.completedFuture(ByteBuffer.wrap(bytes)));
          }
        }
      };
    }

    @Override
    public FSDataOutputStream create(
        Path path, boolean overwrite, int buffer, short copies, long block) {
      return new FSDataOutputStream(requireNonNull(out), null);
    }

    @Override
    public short getDefaultReplication(Path path) {
      return 1;
    }
  }
}
