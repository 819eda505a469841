package dev.annoop.runtime.driver;

import dev.annoop.runtime.common.UserPaths;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system, less three habits: forking {@code chmod} for each file that it
 * creates, failing on names with a colon, and moving a file away when its checksum is stale.
 */
final class LocalDisk extends LocalFileSystem {
  LocalDisk() {
    super(new Raw());
  }

  /** Uses this file system for one job, and leaves Hadoop's JVM-wide cache alone. */
  static void install(Configuration conf) {
    if (conf.get("fs.file.impl") == null) {
      conf.set("fs.file.impl", LocalDisk.class.getName());
      conf.setBoolean("fs.file.impl.disable.cache", true);
    }
  }

  @Override
  public Path getChecksumFile(Path file) {
    return UserPaths.child(file.getParent(), "." + file.getName() + ".crc");
  }

  @Override
  public boolean reportChecksumFailure(
      Path file, FSDataInputStream in, long position, FSDataInputStream sums, long sumsPosition) {
    return false;
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      java.nio.file.Path file = pathToFile(path).toPath();
      // Like chmod, keep a folder's set-group-ID bit; only the "unix" view shows it.
      if (file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
        int kept = (Integer) Files.getAttribute(file, "unix:mode") & 02000;
        Files.setAttribute(file, "unix:mode", kept | permission.toShort());
      } else {
        super.setPermission(path, permission);
      }
    }
  }
}
