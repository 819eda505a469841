package dev.annoop.runtime.common;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Finds compression codecs by file suffix, in any case, or by name. */
public final class Codecs {
  private final List<CompressionCodec> codecs = new ArrayList<>();
  private final Set<CompressionCodec> working = new HashSet<>();

  public Codecs(Configuration conf) {
    for (Class<? extends CompressionCodec> type : CompressionCodecFactory.getCodecClasses(conf)) {
      // As in Hadoop, the last one registered for a suffix wins.
      codecs.add(0, ReflectionUtils.newInstance(type, conf));
    }
  }

  public @Nullable CompressionCodec forFile(String path) {
    for (CompressionCodec codec : codecs) {
      String suffix = codec.getDefaultExtension();
      if (path.regionMatches(true, path.length() - suffix.length(), suffix, 0, suffix.length())) {
        return codec;
      }
    }
    return null;
  }

  /** Takes {@code gzip}, {@code gz} or a class name. */
  public CompressionCodec named(String name) throws Refusal {
    Set<String> known = new TreeSet<>();
    for (CompressionCodec codec : codecs) {
      String simple = codec.getClass().getSimpleName().replaceFirst("Codec$", "");
      if (name.equalsIgnoreCase(simple) || name.equals(codec.getClass().getName())) {
        return codec;
      }
      known.add(simple.toLowerCase(Locale.ROOT));
    }
    CompressionCodec bySuffix = forFile("." + name);
    if (bySuffix == null) {
      throw new Refusal(
          "Unknown codec '" + name + "'. Use none or one of " + String.join(", ", known) + ".");
    }
    return bySuffix;
  }

  /** Decompresses a whole file, and fails if it is damaged or cut short. */
  public static InputStream decompress(InputStream in, CompressionCodec codec) throws IOException {
    if (codec instanceof BZip2Codec) {
      // Hadoop's decoder takes anything that it cannot parse for the end of the file.
      return new BZip2CompressorInputStream(new BufferedInputStream(in), true);
    }
    if (codec instanceof SnappyCodec || codec instanceof Lz4Codec) {
      return codec.createInputStream(new WholeBlocks(in));
    }
    return codec.createInputStream(in);
  }

  /** Refuses a codec whose library is missing, which Hadoop would only find out in a task. */
  public void checkUsable(CompressionCodec codec, String purpose) throws Refusal {
    // bzip2 is always there, in Java.
    if (!(codec instanceof BZip2Codec) && working.add(codec)) {
      try {
        Decompressor probe = codec.createDecompressor();
        if (probe != null) {
          probe.end();
        }
      } catch (RuntimeException | LinkageError e) {
        throw new Refusal(
            "Cannot "
                + purpose
                + ": "
                + codec.getClass().getSimpleName()
                + " needs a library that is not installed ("
                + e
                + ").",
            e);
      }
    }
  }

  /**
   * Hadoop's block codecs take a cut-off block for the end of the file. They read lengths by the
   * byte and blocks in bulk, so an end during a bulk read is an error.
   */
  private static final class WholeBlocks extends FilterInputStream {
    WholeBlocks(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = in.read(buffer, offset, length);
      if (count < 0) {
        throw new IOException("the compressed data is cut short");
      }
      return count;
    }
  }
}
