package dev.annoop.runtime.internal.compression;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.FatalException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** The codec of one file: one that is built in, one of Hadoop's, or the user's. */
public final class Codec {
  /** The codec's suffix, which a file's name may have in any case. */
  public final String suffix;

  private final @Nullable Compression builtIn;
  private final @Nullable CompressionCodec registered;
  private final Configuration conf;

  Codec(
      String suffix,
      @Nullable Compression builtIn,
      @Nullable CompressionCodec registered,
      Configuration conf) {
    this.suffix = suffix;
    this.builtIn = builtIn;
    this.registered = registered;
    this.conf = conf;
  }

  /** Whether the file can be read from the middle. */
  public boolean isBzip2() {
    return builtIn == Compression.BZIP2;
  }

  /** The codec that Hadoop's own readers would use, if they know the suffix. */
  public @Nullable CompressionCodec inHadoop() {
    return registered;
  }

  /** Whether Annoop's readers need {@link #inHadoop} too. */
  public boolean needsHadoop() {
    return builtIn == null;
  }

  /**
   * Compresses in the form of a file that starts with these four bytes, since some suffixes stand
   * for two forms.
   */
  public OutputStream compress(OutputStream out, int firstWord) throws IOException {
    OutputStream own = builtIn == null ? null : builtIn.compressLike(firstWord, out);
    return own != null ? own : requireNonNull(registered).createOutputStream(out);
  }

  /** Equal for the first four bytes of any two files that {@link #compress} writes in one form. */
  public static int formOf(int firstWord) {
    return firstWord == Compression.LZ4_FRAME || firstWord == Compression.SNAPPY_FRAME
        ? firstWord
        : 0;
  }

  /** Decompresses a whole file. Damage or truncation gives an {@code IOException}. */
  public InputStream open(InputStream in) throws IOException {
    try {
      return new Guarded(
          builtIn != null
              ? builtIn.open(new BufferedInputStream(in, 16 * 1024), conf)
              : requireNonNull(registered).createInputStream(in));
    } catch (LinkageError e) {
      throw new FatalException("its codec needs a library that is not installed (" + e + ").", e);
    } catch (EOFException | RuntimeException e) {
      throw damaged(e);
    }
  }

  private static IOException damaged(Throwable cause) {
    return cause instanceof EOFException
        ? new IOException("the compressed data is cut short")
        : new IOException("the compressed data is damaged: " + cause, cause);
  }

  /** Decoders throw all kinds of things at bad data. */
  private static final class Guarded extends BulkInputStream {
    private final InputStream in;

    Guarded(InputStream in) {
      this.in = in;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      try {
        return in.read(buffer, offset, length);
      } catch (EOFException | RuntimeException | InternalError e) {
        throw damaged(e);
      }
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
