package dev.annoop.runtime.internal.orc;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.format.StoredFile;
import dev.annoop.runtime.internal.model.FatalException;
import dev.annoop.runtime.internal.model.Heap;
import dev.annoop.runtime.internal.model.Sizes;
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
import org.apache.orc.InMemoryKeystore;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.Writer;
import org.apache.orc.impl.MemoryManagerImpl;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/**
 * Opens the library's readers and writers on streams. It takes nothing but a file system, so it
 * gets one with a single file.
 */
final class OrcFiles {
  private static final Path PATH = new Path("It");
  private static final long LARGEST_STRIPE = 64 * Sizes.MB;

  /** Empty, since a site's settings may have the library pass over damage. */
  private static final Configuration SETTINGS = new Configuration(false);

  private OrcFiles() {}

  /** Times are the readings of the writer's clock. Closing what is read leaves the file open. */
  static Reader open(StoredFile file, boolean proleptic) throws IOException {
    return open(
        file, options -> options.useUTCTimestamp(true).convertToProlepticGregorian(proleptic));
  }

  static Reader open(StoredFile file, UnaryOperator<OrcFile.ReaderOptions> choices)
      throws IOException {
    Reader reader;
    try {
      reader =
          OrcFile.createReader(
              PATH,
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

  static Reader.Options stripe(StripeInformation stripe) {
    return new Reader.Options(SETTINGS).range(stripe.getOffset(), 1);
  }

  /** Returns false at the end of the rows. */
  static boolean nextBatch(RecordReader rows, VectorizedRowBatch batch) throws IOException {
    boolean more = rows.nextBatch(batch);
    keepSignsOfZeros(batch.cols);
    return more;
  }

  /**
   * The library reads each of a column's floats, and marks them as one repeated value if all are
   * {@code ==}. That would give all zeros the sign of the first.
   */
  private static void keepSignsOfZeros(ColumnVector... vectors) {
    for (ColumnVector vector : vectors) {
      if (vector instanceof DoubleColumnVector && vector.noNulls) {
        vector.isRepeating = false;
      } else if (vector instanceof StructColumnVector) {
        keepSignsOfZeros(((StructColumnVector) vector).fields);
      } else if (vector instanceof UnionColumnVector) {
        keepSignsOfZeros(((UnionColumnVector) vector).fields);
      } else if (vector instanceof ListColumnVector) {
        keepSignsOfZeros(((ListColumnVector) vector).child);
      } else if (vector instanceof MapColumnVector) {
        keepSignsOfZeros(((MapColumnVector) vector).keys, ((MapColumnVector) vector).values);
      }
    }
  }

  /** The zone of the clock by which a stripe's times were written. Old files name none. */
  static String zoneOf(StripeInformation stripe, RecordReader rows) throws IOException {
    String zone = ((RecordReaderImpl) rows).readStripeFooter(stripe).getWriterTimezone();
    return zone.isEmpty() ? "UTC" : zone;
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
                .stripeSize(Math.min(LARGEST_STRIPE, heap.bytes / 12))
                .blockPadding(false)));
  }

  /** A missing codec is no damage, so such a file is never skipped. */
  static IOException explain(String damage, Exception failure) {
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
