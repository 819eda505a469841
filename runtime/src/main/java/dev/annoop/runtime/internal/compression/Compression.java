package dev.annoop.runtime.internal.compression;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorOutputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyDialect;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.io.compress.ZStandardCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.FilterOptions;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/**
 * The codecs that Annoop reads by itself, as their command-line tools do. A codec's library is
 * loaded only when it is used. Its streams pass through {@link Classes#erased} because the JVM's
 * verifier would otherwise load their classes to check their types.
 */
public enum Compression {
  GZIP(".gz", ".gzip") {
    @Override
    InputStream open(BufferedInputStream in, Configuration conf) throws IOException {
      return new JoinedStreams(in, GzipCompressorInputStream::new);
    }
  },
  BZIP2(".bz2", ".bzip2") {
    // Hadoop's decoder takes anything that it cannot parse for the end of the file.
    @Override
    InputStream open(BufferedInputStream in, Configuration conf) throws IOException {
      return new JoinedStreams(in, BZip2CompressorInputStream::new);
    }
  },
  XZ(".xz") {
    @Override
    InputStream open(BufferedInputStream in, Configuration conf) throws IOException {
      return Classes.erased(
          new XZInputStream(
              in, (int) Math.min(Integer.MAX_VALUE, Heap.ofThisProcess().bytes / 2 / Sizes.KB)));
    }
  },
  ZSTD(".zst", ".zstd") {
    @Override
    InputStream open(BufferedInputStream in, Configuration conf) throws IOException {
      // The widest window of zstd --long. It is outside the heap.
      return Classes.erased(new ZstdInputStreamNoFinalizer(in).setLongMax(31));
    }

    @Override
    public OutputStream compress(OutputStream out) throws IOException {
      return Classes.erased(new ZstdOutputStreamNoFinalizer(out).setChecksum(true));
    }
  },
  LZ4(".lz4") {
    @Override
    InputStream open(BufferedInputStream in, Configuration conf) throws IOException {
      int magic = firstWord(in);
      if (magic == 0x02214C18) {
        throw new FatalException(
            "it is in LZ4's legacy form, from lz4 -l, which Annoop does not read");
      }
      return magic == LZ4_FRAME
          ? Classes.erased(new FramedLZ4CompressorInputStream(in, true))
          : blocks(in, Lz4Codec.class, conf);
    }
  },
  SNAPPY(".sz", ".snappy") {
    @Override
    InputStream open(BufferedInputStream in, Configuration conf) throws IOException {
      return firstWord(in) == SNAPPY_FRAME
          ? Classes.erased(
              new FramedSnappyCompressorInputStream(in, 64 * 1024, FramedSnappyDialect.STANDARD))
          : blocks(in, SnappyCodec.class, conf);
    }
  };

  static final int LZ4_FRAME = 0x04224D18;
  static final int SNAPPY_FRAME = 0xFF060000;

  @SuppressWarnings("ImmutableEnumChecker")
  final List<String> suffixes;

  Compression(String... suffixes) {
    this.suffixes = Collections.unmodifiableList(Arrays.asList(suffixes));
  }

  abstract InputStream open(BufferedInputStream in, Configuration conf) throws IOException;

  /** Whether Annoop writes the form of this codec of Hadoop's itself, with no native library. */
  public static boolean writesInPlaceOf(String codecClass) {
    return codecClass.equals(ZStandardCodec.class.getName());
  }

  /** Only for a codec that Hadoop cannot write without its native library. */
  public OutputStream compress(OutputStream out) throws IOException {
    throw new UnsupportedOperationException(name());
  }

  /**
   * Compresses in the form of a file that starts with these four bytes. Null if Hadoop's codec
   * writes that form.
   */
  @Nullable OutputStream compressLike(int firstWord, OutputStream out) throws IOException {
    switch (this) {
      case GZIP:
        return new GZIPOutputStream(out, 64 * 1024);
      case BZIP2:
        return Classes.erased(new BZip2CompressorOutputStream(out));
      case XZ:
        return Classes.erased(
            new XZOutputStream(out, Classes.<FilterOptions>erased(new LZMA2Options(1))));
      case LZ4:
        return firstWord == LZ4_FRAME ? lz4Frames(out) : null;
      case SNAPPY:
        return firstWord == SNAPPY_FRAME
            ? Classes.erased(new FramedSnappyCompressorOutputStream(out))
            : null;
      case ZSTD:
        return compress(out);
    }
    throw new AssertionError(this);
  }

  private static OutputStream lz4Frames(OutputStream out) throws IOException {
    FramedLZ4CompressorOutputStream.Parameters quick =
        new FramedLZ4CompressorOutputStream.Parameters(
            FramedLZ4CompressorOutputStream.BlockSize.K64,
            BlockLZ4CompressorOutputStream.createParameterBuilder().tunedForSpeed().build());
    return Classes.erased(new FramedLZ4CompressorOutputStream(out, quick));
  }

  static int firstWord(BufferedInputStream in) throws IOException {
    in.mark(Integer.BYTES);
    int word = in.read() << 24 | in.read() << 16 | in.read() << 8 | in.read();
    in.reset();
    return word;
  }

  static InputStream blocks(
      BufferedInputStream in, Class<? extends CompressionCodec> codec, Configuration conf) {
    return new HadoopBlocks(in, ReflectionUtils.newInstance(codec, conf).createDecompressor());
  }
}
