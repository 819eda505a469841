package dev.annoop.runtime.internal.output.commit;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;

/**
 * The job's committer. The format's own committer gathers the result in the work folder, and this
 * one checks and publishes it. It is a {@link FileOutputCommitter} because tasks often cast to
 * that.
 */
final class PublishingCommitter extends FileOutputCommitter {

  private final WorkFolder work;
  private final TaskManifests manifests;
  private final OutputCommitter delegate;

  private final InputSpec input;
  private final JobRuntime runtime;
  private boolean jobSetUp;

  PublishingCommitter(WorkFolder work, OutputCommitter delegate, TaskAttemptContext task)
      throws IOException {
    super(work.output, task);
    this.work = work;
    this.manifests = new TaskManifests(work);
    this.delegate = delegate;
    this.runtime = JobRuntime.of(task.getConfiguration());
    this.input = runtime.plan.spec.leadInput();
  }

  @Override
  public Path getWorkPath() throws IOException {
    return delegate instanceof PathOutputCommitter
        ? ((PathOutputCommitter) delegate).getWorkPath()
        : super.getWorkPath();
  }

  @Override
  public void setupJob(JobContext job) throws IOException {
    jobSetUp = true;
    delegate.setupJob(Staging.of(job));
    // Fewer people may be allowed into a folder of the output than into the output itself.
    if (WorkFolder.destination(job.getConfiguration()).mode != OutputMode.CREATE) {
      if (work.store.exists(work.result)) {
        work.store.makePrivateFolder(work.result);
      }
      if (input.skips()) {
        work.store.makePrivateFolder(SkipLists.folderIn(work.path));
      }
    }
  }

  @Override
  public void setupTask(TaskAttemptContext task) throws IOException {
    TaskRuntime.start(task).job.checkRunning();
    delegate.setupTask(Staging.of(task));
    if (isLastStage(task) && TaskManifests.keepsNames(delegate)) {
      // So that its absence at the end means that something removed it.
      work.store.makeFolder(getWorkPath());
    }
  }

  private static boolean isLastStage(TaskAttemptContext task) {
    return task.getNumReduceTasks() == 0
        || task.getTaskAttemptID().getTaskType() == TaskType.REDUCE;
  }

  @Override
  public boolean needsTaskCommit(TaskAttemptContext task) throws IOException {
    TaskRuntime.of(task.getConfiguration()).end();
    if (isLastStage(task)
        && TaskManifests.keepsNames(delegate)
        && !work.store.exists(getWorkPath())) {
      throw TaskManifests.lost("this task's folder in " + UserPaths.display(work.path));
    }
    adoptStrays(task);
    return isLastStage(task)
        || input.skips()
        || hasLooseFiles(task)
        || delegate.needsTaskCommit(Staging.of(task));
  }

  /**
   * A format that the task has made for itself writes in Hadoop's usual place. This adopts those
   * files.
   */
  private void adoptStrays(TaskAttemptContext task) throws IOException {
    List<FileStatus> strays = work.store.list(getTaskAttemptPath(task).getParent());
    Set<String> names =
        strays.isEmpty()
            ? Collections.emptySet()
            : TaskRuntime.of(task.getConfiguration()).attemptNames();
    for (FileStatus attempt : strays) {
      if (names.contains(attempt.getPath().getName())) {
        work.store.merge(attempt.getPath(), filesFolder(task), name -> false);
      }
    }
  }

  /** Where the file formats of {@code MultipleOutputs} write, whatever the job's own format is. */
  private Path filesFolder(TaskAttemptContext task) throws IOException {
    return delegate instanceof PathOutputCommitter
        ? getWorkPath()
        : PathOutputCommitterFactory.createCommitter(work.result, Staging.of(task)).getWorkPath();
  }

  private boolean hasLooseFiles(TaskAttemptContext task) throws IOException {
    return !(delegate instanceof PathOutputCommitter) && work.store.exists(filesFolder(task));
  }

  @Override
  public void commitTask(TaskAttemptContext task) throws IOException {
    Map<String, String> files =
        TaskManifests.keepsNames(delegate)
            ? manifests.filesIn(getWorkPath())
            : Collections.emptyMap();
    TaskAttemptContext staged = Staging.of(task);
    if (delegate.needsTaskCommit(staged)) {
      delegate.commitTask(staged);
    }
    if (hasLooseFiles(task)) {
      Path kept = new Path(work.loose, task.getTaskAttemptID().getTaskID().toString());
      work.store.delete(kept);
      work.store.merge(filesFolder(task), kept, name -> false);
    }
    if (input.skips() && task.getTaskAttemptID().getTaskType() == TaskType.MAP) {
      TaskRuntime.of(task.getConfiguration()).skips.commit();
    }
    manifests.save(task.getTaskAttemptID().getTaskID(), files);
    if (WorkFolder.destination(task.getConfiguration()).mode.keepsRows()) {
      countAppended(files, task);
    }
    task.getCounter(FileOutputFormatCounter.BYTES_WRITTEN)
        .increment(files.values().stream().mapToLong(Long::parseLong).sum());
  }

  private static void countAppended(Map<String, String> files, TaskAttemptContext task) {
    files.forEach(
        (name, length) -> {
          if (FileNames.isVisible(name)) {
            task.getCounter(CounterNames.GROUP, CounterNames.APPENDED_FILES).increment(1);
            task.getCounter(CounterNames.GROUP, CounterNames.APPENDED_BYTES)
                .increment(Long.parseLong(length));
          }
        });
  }

  @Override
  public void abortTask(TaskAttemptContext task) throws IOException {
    delegate.abortTask(Staging.of(task));
  }

  @Override
  public boolean isRecoverySupported(JobContext job) throws IOException {
    return delegate.isRecoverySupported(Staging.of(job));
  }

  @Override
  public void recoverTask(TaskAttemptContext task) throws IOException {
    delegate.recoverTask(Staging.of(task));
  }

  /** A second master would rerun tasks beside a half-moved result, so the client rolls back. */
  @Override
  public boolean isCommitJobRepeatable(JobContext job) {
    return false;
  }

  @Override
  public void commitJob(JobContext job) throws IOException {

    synchronized (runtime.commitLock) {
      runtime.checkRunning();
      try {
        new JobCommit(work, delegate, job, runtime.plan.spec).publish();
      } catch (FatalException e) {
        runtime.fail(e);
        throw e;
      } finally {
        removeScratch(job);
      }
    }
  }

  @Override
  public void abortJob(JobContext job, JobStatus.State state) throws IOException {
    synchronized (runtime.commitLock) {
      // A new application master that cannot recover the old one's tasks aborts before it sets up.
      boolean restarting =
          !jobSetUp && job.getConfiguration().getInt(MRJobConfig.APPLICATION_ATTEMPT_ID, 0) > 1;
      try {
        new JobCommit(work, delegate, job, runtime.plan.spec).abort(state, restarting);
        if (!restarting) {
          removeScratch(job);
        }
      } catch (RuntimeException e) {
        // The local runner would never end the job.
        throw new IOException(e);
      }
    }
  }

  private void removeScratch(JobContext job) {
    String scratch = WorkFolder.destination(job.getConfiguration()).scratchFolder;
    if (scratch != null) {
      IOUtils.closeStream(() -> work.store.delete(new Path(scratch)));
    }
  }
}
