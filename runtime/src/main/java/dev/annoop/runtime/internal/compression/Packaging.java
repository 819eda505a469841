package dev.annoop.runtime.internal.compression;

import org.jspecify.annotations.Nullable;

/** What a file's name says about whether it holds other files. */
public enum Packaging {
  NONE,
  ZIP,
  TAR,
  /** An archive or codec that Annoop knows by its suffix, and does not read. */
  UNKNOWN;

  /** The short spellings of a compressed tar, each with its codec's suffix. */
  private static final String[][] SHORT = {
    {".tgz", ".gz"}, {".tbz2", ".bz2"}, {".tbz", ".bz2"}, {".txz", ".xz"}, {".tzst", ".zst"}
  };

  private static final String[] UNREAD = {
    ".7z", ".rar", ".cab", ".cpio", ".lzma", ".lz", ".lzo", ".zipx"
  };

  public static Packaging of(String path, Codecs codecs) {
    Codec codec = codec(path, codecs);
    String name = spelledOut(path);
    String inner = codec == null ? name : name.substring(0, name.length() - codec.suffix.length());
    if (Codecs.endsWith(inner, ".tar")) {
      return TAR;
    }
    if (Codecs.endsWith(inner, ".zip")) {
      return ZIP;
    }
    for (String suffix : UNREAD) {
      if (Codecs.endsWith(inner, suffix)) {
        return UNKNOWN;
      }
    }
    return inner.endsWith(".Z") ? UNKNOWN : NONE;
  }

  /** The codec around an archive. */
  public static @Nullable Codec codec(String path, Codecs codecs) {
    return codecs.forFile(spelledOut(path));
  }

  private static String spelledOut(String path) {
    for (String[] spelling : SHORT) {
      if (Codecs.endsWith(path, spelling[0])) {
        return ".tar" + spelling[1];
      }
    }
    return path;
  }

  public boolean isArchive() {
    return this == ZIP || this == TAR;
  }

  public static String unknown(String path) {
    return "Annoop does not read "
        + path.substring(path.lastIndexOf('.'))
        + " files. Repack it as .zip or .tar.gz, or exclude it.";
  }
}
