package dev.annoop.runtime.internal.files;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.io.erasurecode.ErasureCodeConstants;
import org.apache.hadoop.security.AccessControlException;

/** What sets one kind of file system apart from another. */
public final class Stores {
  private Stores() {}

  /** Whether files there appear whole and never grow, and a rename makes a copy with a new time. */
  public static boolean isObjectStore(Path path, FileSystem fs) throws IOException {
    return !UserPaths.isLocal(path.toString())
        && !fs.hasPathCapability(path, CommonPathCapabilities.FS_APPEND);
  }

  public static boolean hasPermissions(Path path, FileSystem fs) throws IOException {
    return fs.hasPathCapability(path, CommonPathCapabilities.FS_PERMISSIONS);
  }

  /**
   * Gives a folder of HDFS the erasure coding and the storage policy of another. Files take these
   * from the folders above them when they are written, so a rename is too late.
   */
  public static void copyPolicies(Path from, Path to, FileSystem fs) throws IOException {
    Path source = fs instanceof ViewFileSystem ? fs.resolvePath(from) : from;
    if ("hdfs".equals(source.toUri().getScheme())) {
      Hdfs.copyPolicies(source, fs.resolvePath(to), source.getFileSystem(fs.getConf()));
    }
  }

  /** It is a class of its own because HDFS's classes need not be on the class path. */
  private static final class Hdfs {
    static void copyPolicies(Path from, Path to, FileSystem fs) throws IOException {
      if (!(fs instanceof DistributedFileSystem)) {
        return;
      }
      DistributedFileSystem hdfs = (DistributedFileSystem) fs;
      ErasureCodingPolicy coding = hdfs.getErasureCodingPolicy(from);
      if (!Objects.equals(coding, hdfs.getErasureCodingPolicy(to))) {
        hdfs.setErasureCodingPolicy(
            to, coding == null ? ErasureCodeConstants.REPLICATION_POLICY_NAME : coding.getName());
      }
      String storage = hdfs.getStoragePolicy(from).getName();
      if (!storage.equals(hdfs.getStoragePolicy(to).getName())) {
        try {
          hdfs.setStoragePolicy(to, storage);
        } catch (AccessControlException e) {
          // A site may keep this for its superuser. HDFS's mover then places the blocks later.
        }
      }
    }
  }
}
