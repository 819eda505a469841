package dev.annoop.runtime.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A lock on a local file, which the system frees when its process dies. The file names the holder's
 * system, since hosts that share a disk may not share its locks.
 */
public final class DiskLock implements Closeable {
  /** What a lock file says of the run that made it. */
  public enum Holder {
    ALIVE,
    DEAD,
    UNKNOWN
  }

  /** Closing any channel of a file frees this process's lock on it, so these are never opened. */
  private static final Set<String> HELD_HERE = new HashSet<>();

  /** Linux makes it up when it boots. Unlike a host's name, it is the same in all containers. */
  private static final File BOOT_ID = new File("/proc/sys/kernel/random/boot_id");

  private final String name;
  private final RandomAccessFile file;

  private DiskLock(Path lockFile) throws IOException {
    name = nameOf(lockFile);
    // An interrupt would close a channel that is written to, and so free the lock.
    file = new RandomAccessFile(UserPaths.toFile(lockFile.toString()), "rw");
  }

  /** A folder may be reached by several paths, but a run's own has one name. */
  private static String nameOf(Path lockFile) {
    return lockFile.getParent().getName() + "/" + lockFile.getName();
  }

  private static String thisSystem() throws IOException {
    if (!BOOT_ID.canRead()) {
      return InetAddress.getLocalHost().getHostName();
    }
    try (RandomAccessFile id = new RandomAccessFile(BOOT_ID, "r")) {
      return id.readLine();
    }
  }

  /** Returns null where the file system has no locks. */
  public static @Nullable DiskLock take(Path lockFile) throws IOException {
    if (!UserPaths.isLocal(lockFile.toString())) {
      return null;
    }
    DiskLock lock = new DiskLock(lockFile);
    synchronized (HELD_HERE) {
      HELD_HERE.add(lock.name);
    }
    try {
      if (lock.file.getChannel().tryLock() != null) {
        lock.sign();
        return lock;
      }
    } catch (IOException e) {
      // Some network disks have no locks.
    }
    lock.close();
    return null;
  }

  /** Writes the file, which also gives it a new time. */
  public void sign() throws IOException {
    file.seek(0);
    file.write(thisSystem().getBytes(UTF_8));
  }

  public static Holder holderOf(Path lockFile, FileStatus status) throws IOException {
    if (status.getLen() == 0 || !UserPaths.isLocal(lockFile.toString())) {
      return Holder.UNKNOWN;
    }
    synchronized (HELD_HERE) {
      if (HELD_HERE.contains(nameOf(lockFile))) {
        return Holder.ALIVE;
      }
      try (RandomAccessFile theirs =
          new RandomAccessFile(UserPaths.toFile(lockFile.toString()), "r")) {
        if (!thisSystem().equals(theirs.readLine())) {
          return Holder.UNKNOWN;
        }
        return theirs.getChannel().tryLock(0, Long.MAX_VALUE, true) == null
            ? Holder.ALIVE
            : Holder.DEAD;
      } catch (FileNotFoundException e) {
        // It has just been removed, or is another user's.
        return Holder.UNKNOWN;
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
