package dev.annoop.runtime.internal.files;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.hadoop.Internals;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's local file system, less four habits: forking {@code chmod} for each file that it
 * creates, ignoring the user's umask, failing on names with a colon, and moving a file away when
 * its checksum is stale.
 */
public final class LocalDisk extends LocalFileSystem {
  /** Hadoop closes a file just after its checksums. */
  private static final long CLOSING_MILLIS = 100;

  LocalDisk() {
    super(new Raw());
  }

  /** Makes it the local file system of these settings, unless they name another. */
  public static void useIn(Configuration conf) {
    if (conf.get("fs.file.impl") == null) {
      // It is for these settings alone, so it stays out of Hadoop's JVM-wide cache.
      conf.set("fs.file.impl", LocalDisk.class.getName());
      conf.set("fs.file.impl.disable.cache", "true");
      // S3A buffers uploads on this disk, with the job's settings but not its class loader.
      Internals.showToHadoop(LocalDisk.class);
    }
  }

  /** Opens a file. Its checksums count if it has some, and has not been edited since. */
  public static FSDataInputStream read(File file, Configuration conf) throws IOException {
    long summed = new File(file.getParent(), FileNames.checksumOf(file.getName())).lastModified();
    if (summed == 0 || file.lastModified() > summed + CLOSING_MILLIS) {
      return new FSDataInputStream(new LocalFileStream(file));
    }
    LocalDisk disk = new LocalDisk();
    disk.setConf(conf);
    disk.initialize(URI.create("file:///"), conf);
    return disk.open(UserPaths.fromFile(file), 64 * 1024);
  }

  /** What to add to the message of a checksum error in a local file. */
  public static String checksumAdvice(File file) {
    return " (it is damaged; if you edited it, delete the stale "
        + new File(file.getParent(), FileNames.checksumOf(file.getName()))
        + ")";
  }

  static boolean hasModes(java.nio.file.Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  @Override
  public Path getChecksumFile(Path file) {
    return UserPaths.child(file.getParent(), FileNames.checksumOf(file.getName()));
  }

  @Override
  public boolean reportChecksumFailure(
      Path file, FSDataInputStream in, long position, FSDataInputStream sums, long sumsPosition) {
    return false;
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    protected OutputStream createOutputStreamWithMode(
        Path path, boolean append, @Nullable FsPermission permission) throws IOException {
      if (append) {
        return super.createOutputStreamWithMode(path, true, permission);
      }
      OutputStream out = new FileOutputStream(pathToFile(path));
      try {
        restrict(path, permission == null ? FsPermission.getFileDefault() : permission);
      } catch (IOException | RuntimeException e) {
        out.close();
        throw e;
      }
      return out;
    }

    @Override
    protected boolean mkOneDirWithMode(Path path, File folder, @Nullable FsPermission permission)
        throws IOException {
      if (!folder.mkdir()) {
        return false;
      }
      restrict(path, permission == null ? FsPermission.getDirDefault() : permission);
      return true;
    }

    /** The mode that the system has just given a new file shows the process's umask. */
    private void restrict(Path created, FsPermission asked) throws IOException {
      java.nio.file.Path file = pathToFile(created).toPath();
      FsPermission wanted = asked.applyUMask(FsPermission.getUMask(getConf()));
      if (!hasModes(file) || HadoopKeys.isSetByUser(getConf(), FsPermission.UMASK_LABEL)) {
        setPermission(created, wanted);
        return;
      }
      int given = mode(file) & 0777;
      int within = wanted.toShort() & (given | 01000);
      if (within != given) {
        setPermission(created, new FsPermission((short) within));
      }
    }

    private static int mode(java.nio.file.Path file) throws IOException {
      return (Integer) Files.getAttribute(file, "unix:mode");
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      java.nio.file.Path file = pathToFile(path).toPath();
      // Like chmod, keep a folder's set-group-ID bit; only the "unix" view shows it.
      if (hasModes(file)) {
        Files.setAttribute(file, "unix:mode", (mode(file) & 02000) | permission.toShort());
      } else {
        super.setPermission(path, permission);
      }
    }
  }
}
