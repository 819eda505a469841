package dev.annoop.runtime.internal.output;

import dev.annoop.runtime.internal.hadoop.UserPaths;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A lock on a local file, which the system frees when its process dies. A file that is not empty
 * has been locked.
 */
final class DiskLock implements Closeable {
  /** Closing any channel of a file frees this process's lock on it, so these are never opened. */
  private static final Set<String> HELD_HERE = new HashSet<>();

  private final String name;
  private final RandomAccessFile file;

  private DiskLock(Path mark) throws IOException {
    name = nameOf(mark);
    // An interrupt would close a channel that is written to, and so free the lock.
    file = new RandomAccessFile(UserPaths.toFile(mark.toString()), "rw");
  }

  /** A folder may be reached by several paths, but a run's own has one name. */
  private static String nameOf(Path mark) {
    return mark.getParent().getName() + "/" + mark.getName();
  }

  /** Null where the file system has no locks. */
  static @Nullable DiskLock take(Path mark) throws IOException {
    if (!UserPaths.isLocal(mark.toString())) {
      return null;
    }
    DiskLock lock = new DiskLock(mark);
    synchronized (HELD_HERE) {
      HELD_HERE.add(lock.name);
    }
    try {
      if (lock.file.getChannel().tryLock() != null) {
        lock.file.writeBytes("locked");
        return lock;
      }
    } catch (IOException e) {
      // Some network disks have no locks.
    }
    lock.close();
    return null;
  }

  /** Whether {@link #isHeld} can tell if the mark's run is alive. */
  static boolean tells(Path mark, FileStatus status) {
    return status.getLen() > 0 && UserPaths.isLocal(mark.toString());
  }

  static boolean isHeld(Path mark) throws IOException {
    synchronized (HELD_HERE) {
      if (HELD_HERE.contains(nameOf(mark))) {
        return true;
      }
      try (FileChannel theirs = FileChannel.open(UserPaths.toFile(mark.toString()).toPath())) {
        return theirs.tryLock(0, Long.MAX_VALUE, true) == null;
      } catch (NoSuchFileException e) {
        return false;
      }
    }
  }

  @Override
  public void close() {
    IOUtils.closeStream(file);
    synchronized (HELD_HERE) {
      HELD_HERE.remove(name);
    }
  }
}
