package dev.annoop.runtime.internal.source;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.annoop.runtime.internal.model.FatalException;
import dev.annoop.runtime.internal.model.Heap;
import dev.annoop.runtime.internal.model.Sizes;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyDialect;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.tukaani.xz.XZInputStream;

/**
 * The codecs that Annoop reads by itself, as their command-line tools do. Each is a class of its
 * own, so that its library is loaded only when it is used.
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
      return late(
          new XZInputStream(
              in, (int) Math.min(Integer.MAX_VALUE, Heap.ofThisProcess().bytes / 2 / Sizes.KB)));
    }
  },
  ZSTD(".zst", ".zstd") {
    @Override
    InputStream open(BufferedInputStream in, Configuration conf) throws IOException {
      // The widest window of zstd --long. It is outside the heap.
      return late(new ZstdInputStreamNoFinalizer(in).setLongMax(31));
    }

    @Override
    public OutputStream compress(OutputStream out) throws IOException {
      return OutputStream.class.cast(new ZstdOutputStreamNoFinalizer(out).setChecksum(true));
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
      return magic == 0x04224D18
          ? late(new FramedLZ4CompressorInputStream(in, true))
          : blocks(in, Lz4Codec.class, conf);
    }
  },
  SNAPPY(".sz", ".snappy") {
    @Override
    InputStream open(BufferedInputStream in, Configuration conf) throws IOException {
      return firstWord(in) == 0xFF060000
          ? late(new FramedSnappyCompressorInputStream(in, 64 * 1024, FramedSnappyDialect.STANDARD))
          : blocks(in, SnappyCodec.class, conf);
    }
  };

  @SuppressWarnings("ImmutableEnumChecker")
  final List<String> suffixes;

  Compression(String... suffixes) {
    this.suffixes = Collections.unmodifiableList(Arrays.asList(suffixes));
  }

  abstract InputStream open(BufferedInputStream in, Configuration conf) throws IOException;

  /** Takes one block of a format that compresses its own. */
  public InputStream open(byte[] block) throws IOException {
    return open(new BufferedInputStream(new ByteArrayInputStream(block)), new Configuration(false));
  }

  /** Only for a codec that Hadoop cannot write without its native library. */
  public OutputStream compress(OutputStream out) throws IOException {
    throw new UnsupportedOperationException(name());
  }

  /** The JVM's verifier would otherwise load the decoder's class, to see that it is a stream. */
  static InputStream late(Object decoder) {
    return (InputStream) decoder;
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
