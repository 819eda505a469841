package dev.annoop.runtime.internal.compression;

import dev.annoop.runtime.internal.spi.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.compress.ZStandardCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Finds compression codecs by file suffix, in any case, or by name. */
public final class Codecs {
  private static final Compression[] BUILT_IN = Compression.values();

  private final List<CompressionCodec> codecs = new ArrayList<>();
  private final Set<CompressionCodec> working = new HashSet<>();

  private final boolean tasksRunHere;
  private final Configuration conf;

  /** Where tasks run in other processes, they may have codecs and libraries that this one lacks. */
  public Codecs(Configuration conf, boolean tasksRunHere) {
    this.tasksRunHere = tasksRunHere;
    this.conf = conf;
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

  public @Nullable Codec forFile(String path) {
    CompressionCodec registered = inHadoop(path);
    // A codec of the user's own wins.
    if (registered == null
        || registered.getClass().getName().startsWith("org.apache.hadoop.io.compress.")) {
      for (Compression builtIn : BUILT_IN) {
        for (String suffix : builtIn.suffixes) {
          if (endsWith(path, suffix)) {
            return new Codec(suffix, builtIn, registered, conf);
          }
        }
      }
    }
    return registered == null
        ? null
        : new Codec(registered.getDefaultExtension(), null, registered, conf);
  }

  public boolean isArchive(String path) {
    return Packaging.of(path, this) != Packaging.NONE;
  }

  private @Nullable CompressionCodec inHadoop(String path) {
    for (CompressionCodec codec : codecs) {
      if (endsWith(path, codec.getDefaultExtension())) {
        return codec;
      }
    }
    return null;
  }

  public static boolean endsWith(String path, String suffix) {
    // The last letter is compared first, since each file is tested for some forty suffixes.
    return (suffix.isEmpty()
            || (path.charAt(path.length() - 1) | ' ') == (suffix.charAt(suffix.length() - 1) | ' '))
        && path.regionMatches(true, path.length() - suffix.length(), suffix, 0, suffix.length());
  }

  /** The class name for {@code gzip}, {@code gz} or a class name. */
  public String className(String name) throws Refusal {
    Set<String> known = new TreeSet<>();
    for (CompressionCodec codec : codecs) {
      String simple = codec.getClass().getSimpleName().replaceFirst("Codec$", "");
      if (name.equalsIgnoreCase(simple) || name.equals(codec.getClass().getName())) {
        return codec.getClass().getName();
      }
      known.add(simple.toLowerCase(Locale.ROOT).replace("zstandard", "zstd"));
    }
    if (name.contains(".") && !tasksRunHere) {
      return name;
    }
    CompressionCodec bySuffix = inHadoop(name.equalsIgnoreCase("zstd") ? ".zst" : "." + name);
    if (bySuffix == null) {
      throw new Refusal(
          "Unknown codec '" + name + "'. Use none or one of " + String.join(", ", known) + ".");
    }
    return bySuffix.getClass().getName();
  }

  /** Refuses a codec whose library is missing. A cluster's tasks cannot be checked here. */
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
    CompressionCodec codec = inHadoop(path);
    return !tasksRunHere
        && codec != null
        && !(codec instanceof ZStandardCodec)
        && missingLibrary(codec) != null;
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
