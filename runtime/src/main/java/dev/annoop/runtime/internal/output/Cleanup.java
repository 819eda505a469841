package dev.annoop.runtime.internal.output;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.mapreduce.JobContext;

/** Removes a run's work folder, or rolls back. The client repeats what the committer does. */
final class Cleanup {

  private final WorkFolder work;
  private final FileOps store;
  private final JobContext job;
  private final int createdFolders;

  Cleanup(WorkFolder work, JobContext job, int createdFolders) {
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
      afterPublishing();
      return "";
    }
    if (!work.isFinished()) {
      removeWork();
      return "";
    }
    try {
      if (work.isHalfPublished()) {
        PublishLock.withLock(work, true, new Publisher(work)::rollBack);
      }
      store.delete(work.publishing);
      removeStrayAttempts();
    } catch (IOException e) {
      return work.whereabouts() + " They could not be put back: " + e.getMessage();
    }
    // Another run may have mended the output meanwhile.
    return work.isFinished() ? work.whereabouts() : afterFailure();
  }

  /**
   * Puts the output right after runs that died while they published. The caller holds the lock, so
   * any that is half published is dead. Its result is dropped, unless all of it had moved in.
   */
  static void recoverDeadRuns(WorkFolder own, Configuration conf) throws IOException {
    FileOps store = own.store;
    for (WorkFolder dead : own.others()) {
      if (dead.isHalfPublished()) {
        if (!store.exists(dead.commit)
            || Commit.load(store, dead.commit).added.isEmpty()
            || !store.tree(dead.result, name -> false).values().stream()
                .allMatch(FileStatus::isDirectory)) {
          new Publisher(dead).rollBack();
        }
        store.delete(dead.finished);
        discardEarlier(dead, conf);
        dead.remove();
      }
    }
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
