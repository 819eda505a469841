package dev.annoop.runtime.internal.output.publish;

import dev.annoop.runtime.internal.files.DiskLock;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.security.AccessControlException;

/** Removes a run's work folder, or rolls back. The client repeats what the committer does. */
public final class Cleanup {

  /** Work that no lock vouches for is taken for dead at this age. */
  private static final long LONGEST_RUN_MILLIS = TimeUnit.DAYS.toMillis(7);

  private final WorkFolder work;
  private final FileOps store;
  private final JobContext job;
  private final int createdFolders;
  private final boolean keepsRows;

  /**
   * Whether {@link #afterFailure} has found the result published, or has finished publishing it.
   */
  public boolean published;

  public Cleanup(WorkFolder work, JobContext job, int createdFolders, OutputMode mode) {
    this.keepsRows = mode.keepsRows();
    this.createdFolders = createdFolders;
    this.work = work;
    this.store = work.store;
    this.job = job;
  }

  /** Sends the earlier output to the trash, or deletes it where there is none. */
  public void afterPublishing() throws IOException {
    try {
      discardEarlier(work, job.getConfiguration());
    } finally {
      removeWork();
    }
  }

  /** Returns where the result is if it was finished, and otherwise "". */
  public String afterFailure() throws IOException {
    if (work.isPublished()) {
      published = true;
      afterPublishing();
      return "";
    }
    // A result that was never added is of no use beside a table, where the next run would add the
    // same.
    if (keepsRows && work.isFinished() && !work.isHalfPublished()) {
      store.delete(work.finished);
    }
    if (!work.isFinished()) {
      removeWork();
      return "";
    }
    try {
      if (work.isHalfPublished()) {
        Futures.Work recovery =
            () -> {
              if (work.isHalfPublished()) {
                new Publisher(work).recover();
              }
            };
        if (keepsRows) {
          PublishLock.inTurn(work, recovery);
        } else {
          PublishLock.withLock(work, true, recovery);
        }
        // Whoever has taken it up has finished it.
        published = keepsRows;
      }
      store.delete(work.publishing);
      removeStrayAttempts();
    } catch (IOException e) {
      return keepsRows
          ? "Some of its files have moved in, and the next run puts the table right: "
              + e.getMessage()
          : work.whereabouts() + " They could not be put back: " + e.getMessage();
    }
    // Another run may have mended the output meanwhile.
    return work.isFinished() ? work.whereabouts() : afterFailure();
  }

  /**
   * Puts the output right after runs that died while they published. The caller holds the lock, so
   * any that is half published is dead. What has not moved in of its result is dropped.
   */
  public static void recoverDeadRuns(WorkFolder own, Configuration conf) throws IOException {
    FileOps store = own.store;
    for (WorkFolder dead : own.others()) {
      if (dead.isHalfPublished()) {
        try {
          new Publisher(dead).recover();
          store.delete(dead.finished);
          discardEarlier(dead, conf);
          dead.remove();
        } catch (AccessDeniedException | AccessControlException e) {
          throw new Refusal(
              "A run died while it published, and this user may not mend that. Run as the owner of "
                  + UserPaths.display(dead.path)
                  + ", or as a superuser.",
              e);
        }
      }
    }
  }

  /**
   * Removes what dead runs have left of no value. A run that shares the folder replaces no other's
   * work.
   */
  public static void removeDeadWork(WorkFolder own, Configuration conf) throws IOException {
    for (WorkFolder other : own.others()) {
      if ((!other.isFinished() || own.store.exists(other.taken))
          && !other.isHalfPublished()
          && isDead(other)) {
        own.store.delete(other.finished);
        discardEarlier(other, conf);
        other.remove();
      }
    }
  }

  private static boolean isDead(WorkFolder run) throws IOException {
    FileStatus lockFile = run.store.status(run.running);
    DiskLock.Holder holder =
        lockFile == null ? DiskLock.Holder.UNKNOWN : DiskLock.holderOf(run.running, lockFile);
    if (holder != DiskLock.Holder.UNKNOWN) {
      return holder == DiskLock.Holder.DEAD;
    }
    FileStatus start = run.store.status(run.started);
    return start != null
        && start.getModificationTime() < System.currentTimeMillis() - LONGEST_RUN_MILLIS;
  }

  private static void discardEarlier(WorkFolder work, Configuration conf) throws IOException {
    FileOps store = work.store;
    if (!store.exists(work.earlier)) {
      return;
    }
    if (Trash.moveToAppropriateTrash(store.fs, work.earlier, conf)) {
      // The files are safe, even if they cannot be given their own names again.
      IOUtils.closeStream(() -> restoreNamesInTrash(work, conf));
    } else {
      store.delete(work.earlier);
    }
  }

  private static void restoreNamesInTrash(WorkFolder work, Configuration conf) throws IOException {
    Path real = UserPaths.child(work.store.fs.resolvePath(work.path), work.earlier.getName());
    FileOps store = new FileOps(real, conf);
    Path trashed = Path.mergePaths(new Trash(store.fs, conf).getCurrentTrashDir(real), real);
    Set<String> names = store.tree(trashed, name -> false).keySet();
    names.removeIf(name -> FileNames.restored(name).equals(name));
    store.moveAll(names, trashed, trashed, FileNames::restored);
  }

  private void removeWork() throws IOException {
    work.remove();
    removeStrayAttempts();
    Path folder = work.output;
    for (int left = createdFolders; left > 0 && store.deleteIfEmpty(folder); left--) {
      folder = folder.getParent();
    }
  }

  /** What failed attempts left in Hadoop's usual place, which other jobs may be using too. */
  private void removeStrayAttempts() throws IOException {
    Path temporary = new Path(work.output, WorkFolder.TEMPORARY);
    if (job.getJobID() == null || !store.exists(temporary)) {
      return;
    }
    String prefix = job.getJobID().toString().replaceFirst("^job", "attempt") + "_";
    for (FileStatus master : store.list(temporary)) {
      Path attempts = new Path(master.getPath(), WorkFolder.TEMPORARY);
      for (FileStatus attempt : store.list(attempts)) {
        if (attempt.getPath().getName().startsWith(prefix)) {
          store.delete(attempt.getPath());
        }
      }
      store.deleteIfEmpty(attempts);
      store.deleteIfEmpty(master.getPath());
    }
    store.deleteIfEmpty(temporary);
  }
}
