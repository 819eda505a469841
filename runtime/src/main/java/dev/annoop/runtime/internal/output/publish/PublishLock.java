package dev.annoop.runtime.internal.output.publish;

import dev.annoop.runtime.internal.files.DiskLock;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.spi.FatalException;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Lets one run at a time change an output folder, and tells a dead holder from a live one.
 *
 * <p>A run leaves a lock file in its work folder and then looks for those of others, so of two runs
 * one sees the other, with no need for an atomic create. A lock file is a lease: its holder writes
 * it again every few seconds, and stops changing the output long before others take it for dead. On
 * the local disk it is also locked, so that runs on the same host know at once when its process has
 * died.
 */
public final class PublishLock implements Closeable {
  static final long LEASE_MILLIS = 30_000;
  private static final long RENEWAL_MILLIS = 2000;
  private static final long PAUSE_MILLIS = 50;
  private static final int TRIES = 40;

  /** How long a run that may overlap with others waits for its turn. */
  private static final long PATIENCE_MILLIS = 20 * 60_000;

  /** Another run holds the lock, or comes first. */
  private static final class Busy extends FatalException {
    private static final long serialVersionUID = 1L;

    Busy(Path output) {
      super("Another run is publishing to " + UserPaths.display(output) + ".");
    }
  }

  private final WorkFolder work;
  private final FileOps store;
  private final ScheduledExecutorService renewal =
      Executors.newSingleThreadScheduledExecutor(Futures::daemon);
  private @Nullable DiskLock onDisk;
  private volatile long renewed;
  private boolean closed;

  private PublishLock(WorkFolder work) {
    this.work = work;
    this.store = work.store;
  }

  /**
   * Does the work under the lock. Refuses if another run is publishing.
   *
   * @param waitForLease whether to wait until a lease is renewed or has run out
   */
  public static void withLock(WorkFolder work, boolean waitForLease, Futures.Work change)
      throws IOException {
    try (PublishLock lock = new PublishLock(work)) {
      lock.take();
      lock.outlastOthers(waitForLease);
      change.run();
    }
  }

  /** Does the work under the lock, once the runs that are publishing have ended or died. */
  public static void inTurn(WorkFolder work, Futures.Work change) throws IOException {
    long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
    boolean announced = false;
    for (long most = 2 * PAUSE_MILLIS; ; most = Math.min(RENEWAL_MILLIS, 2 * most)) {
      try {
        withLock(work, false, change);
        return;
      } catch (Busy e) {
        if (System.currentTimeMillis() > deadline) {
          throw e;
        }
        if (!announced) {
          announced = true;
          LoggerFactory.getLogger(PublishLock.class)
              .warn(
                  "{} Waiting for up to {} minutes.",
                  e.getMessage(),
                  TimeUnit.MILLISECONDS.toMinutes(PATIENCE_MILLIS));
        }
      }
      pause(ThreadLocalRandom.current().nextLong(most));
    }
  }

  private void take() throws IOException {
    renewed = System.currentTimeMillis();
    store.write(work.publishing, "");
    onDisk = DiskLock.take(work.publishing);
    store.guard = this::checkLease;
    Future<?> unused =
        renewal.scheduleWithFixedDelay(
            this::renew, RENEWAL_MILLIS, RENEWAL_MILLIS, TimeUnit.MILLISECONDS);
  }

  private synchronized void renew() {
    long began = System.currentTimeMillis();
    try {
      checkLease();
      if (closed) {
        return;
      }
      if (onDisk == null) {
        store.write(work.publishing, "");
      } else {
        onDisk.sign();
      }
      renewed = began;
    } catch (IOException | RuntimeException e) {
      // The next try may be in time. If none is, the publishing stops.
    }
  }

  private void checkLease() throws IOException {
    if (System.currentTimeMillis() - renewed > LEASE_MILLIS / 2) {
      throw new IOException("the run was held up for so long that another may have taken over");
    }
  }

  private void outlastOthers(boolean waitForLease) throws IOException {
    Map<String, Long> firstSeen = new HashMap<>();
    for (int tries = 0; ; ) {
      SortedSet<String> live = new TreeSet<>();
      boolean undecided = false;
      for (WorkFolder other : work.others()) {
        FileStatus lockFile = store.status(other.publishing);
        if (lockFile == null || other.isPublished()) {
          continue;
        }
        DiskLock.Holder holder = DiskLock.holderOf(other.publishing, lockFile);
        boolean isLease = holder == DiskLock.Holder.UNKNOWN;
        if (isLease ? hasRunOut(lockFile) : holder == DiskLock.Holder.DEAD) {
          continue;
        }
        long time = lockFile.getModificationTime();
        if (waitForLease
            && isLease
            && firstSeen.computeIfAbsent(other.name(), name -> time) == time) {
          undecided = true;
        } else {
          live.add(other.name());
        }
      }
      if (live.isEmpty() && !undecided) {
        return;
      }
      // If each sees the other, the first by name waits and the other gives way.
      if (!live.isEmpty() && (live.first().compareTo(work.name()) < 0 || ++tries == TRIES)) {
        throw new Busy(work.output);
      }
      pause(live.isEmpty() ? RENEWAL_MILLIS / 4 : PAUSE_MILLIS);
    }
  }

  /** Both times are by the file system's clock. */
  private boolean hasRunOut(FileStatus lease) throws IOException {
    FileStatus own = store.status(work.publishing);
    long now = own == null ? 0 : own.getModificationTime() + (System.currentTimeMillis() - renewed);
    return now - lease.getModificationTime() >= LEASE_MILLIS;
  }

  private static void pause(long millis) throws IOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("Interrupted", e);
    }
  }

  /** A lock file that cannot be removed runs out. */
  @Override
  public synchronized void close() {
    closed = true;
    renewal.shutdown();
    store.guard = () -> {};
    IOUtils.closeStream(() -> store.delete(work.publishing));
    IOUtils.closeStream(onDisk);
  }
}
