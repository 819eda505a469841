package dev.annoop.runtime.internal.files;

import dev.annoop.runtime.internal.hadoop.HdfsPolicies;
import java.io.IOException;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;

/** What sets one kind of file system apart from another. */
public final class Stores {
  private Stores() {}

  /** Whether files there appear whole and never grow, and a rename makes a copy with a new time. */
  public static boolean isObjectStore(Path path, FileSystem fs) throws IOException {
    return !UserPaths.isLocal(path.toString())
        && !fs.hasPathCapability(path, CommonPathCapabilities.FS_APPEND);
  }

  /** Goes by the scheme, since HDFS's classes need not be on the class path. */
  public static boolean isHdfs(FileSystem fs) {
    return "hdfs".equals(fs.getUri().getScheme());
  }

  public static boolean hasPermissions(Path path, FileSystem fs) throws IOException {
    return fs.hasPathCapability(path, CommonPathCapabilities.FS_PERMISSIONS);
  }

  /**
   * Gives a folder of HDFS the erasure coding and the storage policy of another. Files take these
   * from the folders above them when they are written, so a rename is too late.
   */
  public static void copyPolicies(Path from, Path to, FileOps store) throws IOException {
    FileSystem fs = store.fs;
    Path source = fs instanceof ViewFileSystem ? fs.resolvePath(from) : from;
    if ("hdfs".equals(source.toUri().getScheme())) {
      HdfsPolicies.copy(source, fs.resolvePath(to), source.getFileSystem(store.conf));
    }
  }
}
