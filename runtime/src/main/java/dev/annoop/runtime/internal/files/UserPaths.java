package dev.annoop.runtime.internal.files;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.InvalidPathException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;
import org.jspecify.annotations.Nullable;

/** Makes Hadoop paths from names as users type them, colons included. */
public final class UserPaths {
  private static final Pattern SCHEME =
      Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/.*", Pattern.DOTALL);
  private static final String LOCAL = "file:";
  private static final Method CANONICAL_URI =
      requireNonNull(Classes.method(FileSystem.class, "getCanonicalUri"));

  private UserPaths() {}

  /** The full path; with no scheme it is on the default file system. */
  public static Path qualify(String typed, Configuration conf) throws IOException {
    Path path = parse(typed);
    return path.getFileSystem(conf).makeQualified(path);
  }

  /** The full path; with no scheme it is on this machine's disk. */
  public static Path qualifyLocally(String typed, Configuration conf) throws IOException {
    return hasScheme(typed)
        ? qualify(typed, conf)
        : FileSystem.getLocal(conf).makeQualified(parse(typed));
  }

  public static boolean hasScheme(String typed) {
    return SCHEME.matcher(typed).matches();
  }

  private static Path parse(String typed) throws Refusal {
    if (typed.isEmpty()) {
      throw new Refusal("A path is empty.");
    }
    return hasScheme(typed) ? new Path(typed) : new Path(null, null, typed);
  }

  public static Path child(Path folder, String name) {
    return new Path(folder, new Path(null, null, name));
  }

  public static boolean isLocal(String qualified) {
    return qualified.startsWith(LOCAL);
  }

  public static File toFile(String qualified) {
    return new File(qualified.substring(LOCAL.length()));
  }

  public static Path fromFile(File file) {
    return new Path(LOCAL + file.getAbsolutePath());
  }

  /** The canonical path of a file, with local links, mounted views and the remote host resolved. */
  public static String identity(Path qualified, Configuration conf) throws IOException {
    String path = qualified.toString();
    if (isLocal(path)) {
      return LOCAL + toFile(path).getCanonicalPath();
    }
    FileSystem fs = qualified.getFileSystem(conf);
    // A view resolves only what exists.
    if (mounts(fs) != null && !qualified.isRoot() && !fs.exists(qualified)) {
      return identity(qualified.getParent(), conf).replaceFirst("/$", "")
          + "/"
          + qualified.getName();
    }
    Path target = resolve(fs, qualified);
    return root(mounted(fs, target)) + target.toUri().getPath();
  }

  /** Where a path of a mounted view really is. */
  public static Path resolve(FileSystem fs, Path path) throws IOException {
    return mounts(fs) == null ? path : fs.resolvePath(path);
  }

  /**
   * Returns null unless the file system is a view, which HDFS too can be. Others, such as a Hadoop
   * archive, have a child but paths of their own.
   */
  private static FileSystem @Nullable [] mounts(FileSystem fs) {
    return fs instanceof ViewFileSystem || Stores.isHdfs(fs) ? Internals.mounts(fs) : null;
  }

  /** The mounted file system of a resolved path, which acts as the submitting user. */
  public static FileSystem mounted(FileSystem fs, Path resolved) {
    FileSystem[] mounted = mounts(fs);
    URI uri = resolved.toUri();
    return mounted == null
        ? fs
        : Arrays.stream(mounted)
            .filter(
                child ->
                    child.getUri().getScheme().equals(uri.getScheme())
                        && Objects.equals(child.getUri().getAuthority(), uri.getAuthority()))
            .findFirst()
            .orElse(fs);
  }

  /** What the identities of a remote file system's paths start with. */
  public static String root(FileSystem fs) throws IOException {
    URI uri = (URI) Classes.call(CANONICAL_URI, fs);
    return (uri.getScheme() + ":" + (uri.getAuthority() == null ? "" : "//" + uri.getAuthority()))
        .toLowerCase(Locale.ROOT);
  }

  /** Whether {@code path} is {@code folder} or lies below it. */
  public static boolean isWithin(String path, String folder) {
    return path.startsWith(folder)
        && (path.length() == folder.length()
            || folder.endsWith("/")
            || path.charAt(folder.length()) == '/');
  }

  /** The folders that an output is a partition of, from the nearest. */
  public static List<Path> tablesAbove(Path output) {
    List<Path> tables = new ArrayList<>();
    for (Path folder = output; folder.getName().indexOf('=') > 0; folder = folder.getParent()) {
      tables.add(folder.getParent());
    }
    return tables;
  }

  /** The folder itself, unless it is a partition. */
  public static Path tableOf(Path folder) {
    List<Path> tables = tablesAbove(folder);
    return tables.isEmpty() ? folder : tables.get(tables.size() - 1);
  }

  /** The path as a person would type it. */
  public static String display(Object qualified) {
    String path = qualified.toString();
    // Hadoop puts ./ before a table's name, for its colon.
    return isLocal(path) ? path.substring(LOCAL.length()) : path.replaceFirst("^\\./(?=\\w+:)", "");
  }

  /** Whether the JVM can give a local file this name. */
  public static boolean fitsLocale(String name) {
    try {
      return Paths.get(name) != null;
    } catch (InvalidPathException e) {
      return false;
    }
  }

  /** Explains a name that the JVM could not decode. */
  public static String localeProblem(String name) {
    return "'"
        + name
        + "' is not valid in this locale's charset ("
        + System.getProperty("sun.jnu.encoding")
        + "). Run with the locale that it was written in, such as LC_ALL=C.UTF-8.";
  }
}
