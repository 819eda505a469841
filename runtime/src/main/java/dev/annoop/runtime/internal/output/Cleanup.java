package dev.annoop.runtime.internal.output;

import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.model.Destination.OutputMode;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.mapreduce.JobContext;

/** Removes a run's work folder, or rolls back. The client repeats what the committer does. */
final class Cleanup {

  /** Work that no lock vouches for is taken for dead at this age. */
  private static final long LONGEST_RUN_MILLIS = TimeUnit.DAYS.toMillis(7);

  private final WorkFolder work;
  private final FileOps store;
  private final JobContext job;
  private final int createdFolders;
  private final boolean appends;

  /**
   * Whether {@link #afterFailure} has found the result published, or has finished publishing it.
   */
  boolean published;

  Cleanup(WorkFolder work, JobContext job, int createdFolders, OutputMode mode) {
    this.appends = mode.keepsRows();
    this.createdFolders = createdFolders;
    this.work = work;
    this.store = work.store;
    this.job = job;
  }

  /** Sends the earlier output to the trash, or deletes it where there is none. */
  void afterPublishing() throws IOException {
    try {
      discardEarlier(work, job.getConfiguration());
    } finally {
      removeWork();
    }
  }

  /** Returns where the result is if it was finished, and otherwise "". */
  String afterFailure() throws IOException {
    if (work.isPublished()) {
      published = true;
      afterPublishing();
      return "";
    }
    // A result that was never added is of no use beside a table, where the next run would add the
    // same.
    if (appends && work.isFinished() && !work.isHalfPublished()) {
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
        if (appends) {
          PublishLock.inTurn(work, recovery);
        } else {
          PublishLock.withLock(work, true, recovery);
        }
        // Whoever has taken it up has finished it.
        published = appends;
      }
      store.delete(work.publishing);
      removeStrayAttempts();
    } catch (IOException e) {
      return appends
          ? "Some of its files have been added, and the next run adds the rest: " + e.getMessage()
          : work.whereabouts() + " They could not be put back: " + e.getMessage();
    }
    // Another run may have mended the output meanwhile.
    return work.isFinished() ? work.whereabouts() : afterFailure();
  }

  /**
   * Puts the output right after runs that died while they published. The caller holds the lock, so
   * any that is half published is dead. Its result is dropped, unless its commit is final or all of
   * it had moved in.
   */
  static void recoverDeadRuns(WorkFolder own, Configuration conf) throws IOException {
    FileOps store = own.store;
    for (WorkFolder dead : own.others()) {
      if (dead.isHalfPublished()) {
        Commit commit = store.exists(dead.commit) ? Commit.load(store, dead.commit) : null;
        if (commit == null
            || commit.isFinal
            || commit.added.isEmpty()
            || !store.tree(dead.result, name -> false).values().stream()
                .allMatch(FileStatus::isDirectory)) {
          new Publisher(dead).recover();
        }
        store.delete(dead.finished);
        discardEarlier(dead, conf);
        dead.remove();
      }
    }
  }

  /**
   * Removes what dead runs have left of no value. A run that shares the folder replaces no other's
   * work.
   */
  static void removeDeadWork(WorkFolder own, Configuration conf) throws IOException {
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
    FileStatus mark = run.store.status(run.running);
    if (mark != null && DiskLock.tells(run.running, mark)) {
      return !DiskLock.isHeld(run.running);
    }
    FileStatus start = run.store.status(run.started);
    return start != null
        && start.getModificationTime() < System.currentTimeMillis() - LONGEST_RUN_MILLIS;
  }

  private static void discardEarlier(WorkFolder work, Configuration conf) throws IOException {
    if (work.store.exists(work.earlier)
        && !Trash.moveToAppropriateTrash(work.store.fs, work.earlier, conf)) {
      work.store.delete(work.earlier);
    }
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
