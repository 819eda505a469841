package dev.annoop.runtime.internal.output.commit;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.spi.FatalException;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;

/** What each task says that it wrote, so that a result with files missing is never published. */
final class TaskManifests {
  private final WorkFolder work;

  TaskManifests(WorkFolder work) {
    this.work = work;
  }

  /** Whether each file is sure to have the same name and length in the result as in its task. */
  static boolean keepsNames(OutputCommitter committer) {
    return committer.getClass() == FileOutputCommitter.class
        || committer.getClass().getName().endsWith(".manifest.ManifestCommitter");
  }

  /** The lengths of the files below a folder, by relative path. */
  Map<String, String> filesIn(Path folder) throws IOException {
    Map<String, String> lengths = new HashMap<>();
    work.store
        .tree(folder, name -> false)
        .forEach(
            (name, entry) -> {
              if (!entry.isDirectory() && !FileNames.isChecksum(entry.getPath().getName())) {
                lengths.put(name, Long.toString(entry.getLen()));
              }
            });
    return lengths;
  }

  void save(TaskID task, Map<String, String> files) throws IOException {
    work.store.save(new Path(work.manifests, task.toString()), files);
  }

  /** Checks that the work folder still exists, and that every task with output committed. */
  void checkTasks(JobContext job) throws IOException {
    if (!work.store.exists(work.started)) {
      throw lost("the work folder " + UserPaths.display(work.path));
    }
    Set<String> committed = new HashSet<>();
    work.store
        .list(work.manifests)
        .forEach(manifest -> committed.add(manifest.getPath().getName()));
    TaskType type = job.getNumReduceTasks() > 0 ? TaskType.REDUCE : TaskType.MAP;
    long mayFail = count(job, type) - leastCommitted(job, type);
    for (int i = 0; i < count(job, type); i++) {
      TaskID task = new TaskID(job.getJobID(), type, i);
      if (!committed.contains(task.toString()) && mayFail-- == 0) {
        throw lost("the output of " + task);
      }
    }
  }

  private static int count(JobContext job, TaskType type) {
    return type == TaskType.REDUCE
        ? job.getNumReduceTasks()
        : job.getConfiguration().getInt(MRJobConfig.NUM_MAPS, 0);
  }

  /** All of them, unless the user lets a share fail. */
  static long leastCommitted(JobContext job, TaskType type) {
    long percent =
        job.getConfiguration()
            .getInt(
                type == TaskType.MAP
                    ? MRJobConfig.MAP_FAILURES_MAX_PERCENT
                    : MRJobConfig.REDUCE_FAILURES_MAXPERCENT,
                0);
    return count(job, type) - count(job, type) * percent / 100;
  }

  /**
   * The first file that is not in the result as its task left it, or with {@code mayHoldStrays},
   * that is of no task that committed.
   */
  Optional<FatalException> findFault(boolean mayHoldStrays) throws IOException {
    Map<String, String> found = filesIn(work.result);
    Set<String> seen = new HashSet<>();
    for (FileStatus manifest : work.store.list(work.manifests)) {
      for (Map.Entry<String, String> file : work.store.load(manifest.getPath()).entrySet()) {
        String length = found.get(file.getKey());
        if (length == null) {
          return Optional.of(lost("the file " + file.getKey()));
        }
        if (!length.equals(file.getValue()) || !seen.add(file.getKey())) {
          return Optional.of(
              FatalException.of(
                  "The result is incomplete: %s was changed after its task ended. Give each task's"
                      + " files names of their own.",
                  file.getKey()));
        }
      }
    }
    return found.keySet().stream()
        .filter(name -> mayHoldStrays && FileNames.isOfTask(name) && !seen.contains(name))
        .findFirst()
        .map(
            name ->
                FatalException.of(
                    "The result holds %s, which an attempt left when it died, so rows may stand"
                        + " twice. Run again, with %s=1 to be safe from that.",
                    name, FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION));
  }

  static FatalException lost(String what) {
    return FatalException.of(
        "The result is incomplete: %s was removed while the job ran, by hand or by another run with"
            + " --overwrite.",
        what);
  }
}
