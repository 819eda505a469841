package dev.annoop.runtime.internal.bytes;

import dev.annoop.runtime.internal.fault.Refusal;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Finds compression codecs by file suffix, in any case, or by name. */
public final class Codecs {
  private final List<CompressionCodec> codecs = new ArrayList<>();
  private final Set<CompressionCodec> working = new HashSet<>();

  private final boolean tasksRunHere;

  /** Where tasks run in other processes, they may have codecs and libraries that this one lacks. */
  public Codecs(Configuration conf, boolean tasksRunHere) {
    this.tasksRunHere = tasksRunHere;
    // Hadoop's own list is made once for the JVM, perhaps before -libjars was read.
    List<Class<?>> types = new ArrayList<>();
    ServiceLoader.load(CompressionCodec.class, conf.getClassLoader())
        .forEach(codec -> types.add(codec.getClass()));
    for (String name : conf.getTrimmedStringCollection("io.compression.codecs")) {
      Class<?> type = conf.getClassByNameOrNull(name);
      if (type != null) {
        types.add(type);
      } else if (tasksRunHere) {
        throw new IllegalArgumentException("Compression codec " + name + " not found.");
      }
    }
    for (Class<?> type : types) {
      // As in Hadoop, the last one registered for a suffix wins.
      codecs.add(0, ReflectionUtils.newInstance(type.asSubclass(CompressionCodec.class), conf));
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

  /** The class name for {@code gzip}, {@code gz} or a class name. */
  public String className(String name) throws Refusal {
    Set<String> known = new TreeSet<>();
    for (CompressionCodec codec : codecs) {
      String simple = codec.getClass().getSimpleName().replaceFirst("Codec$", "");
      if (name.equalsIgnoreCase(simple) || name.equals(codec.getClass().getName())) {
        return codec.getClass().getName();
      }
      known.add(simple.toLowerCase(Locale.ROOT));
    }
    if (name.contains(".") && !tasksRunHere) {
      return name;
    }
    CompressionCodec bySuffix = forFile("." + name);
    if (bySuffix == null) {
      throw new Refusal(
          "Unknown codec '" + name + "'. Use none or one of " + String.join(", ", known) + ".");
    }
    return bySuffix.getClass().getName();
  }

  /** Decompresses a whole file, and fails if it is damaged or cut short. */
  public static InputStream decompress(InputStream in, CompressionCodec codec) throws IOException {
    if (codec instanceof BZip2Codec) {
      // Hadoop's decoder takes anything that it cannot parse for the end of the file.
      return new BZip2CompressorInputStream(new BufferedInputStream(in), true);
    }
    if (codec instanceof SnappyCodec || codec instanceof Lz4Codec) {
      return new HadoopBlocks(in, codec.createDecompressor());
    }
    return codec.createInputStream(in);
  }

  /**
   * Refuses a codec whose library tasks will lack. A cluster's tasks may have more than the client.
   */
  public void checkUsable(CompressionCodec codec, String purpose) throws Refusal {
    Throwable missing = tasksRunHere && working.add(codec) ? missingLibrary(codec) : null;
    if (missing != null) {
      throw new Refusal(
          "Cannot "
              + purpose
              + ": "
              + codec.getClass().getSimpleName()
              + " needs a library that is not installed ("
              + missing
              + ").",
          missing);
    }
  }

  /** Whether only a cluster's tasks can decompress this file, if anything can. */
  public boolean isBeyondClient(String path) {
    CompressionCodec codec = forFile(path);
    return !tasksRunHere && codec != null && missingLibrary(codec) != null;
  }

  private static @Nullable Throwable missingLibrary(CompressionCodec codec) {
    try {
      // bzip2 is always there, in Java.
      Decompressor probe = codec instanceof BZip2Codec ? null : codec.createDecompressor();
      if (probe != null) {
        probe.end();
      }
      return null;
    } catch (RuntimeException | LinkageError e) {
      return e;
    }
  }
}
