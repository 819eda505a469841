package dev.annoop.runtime.internal.commit;

import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.mapreduce.JobContext;

/**
 * Ends a run's presence in the output folder. The committer does it, and the client again in case
 * that one died.
 */
final class Cleanup {

  private final WorkFolder work;
  private final Store store;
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
      if (store.exists(work.earlier)
          && !Trash.moveToAppropriateTrash(store.fs, work.earlier, job.getConfiguration())) {
        store.delete(work.earlier);
      }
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
      new Publication(work).rollBack();
      removeStrayAttempts();
    } catch (IOException e) {
      return work.whereabouts() + " They could not be put back: " + e.getMessage();
    }
    return work.whereabouts();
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
