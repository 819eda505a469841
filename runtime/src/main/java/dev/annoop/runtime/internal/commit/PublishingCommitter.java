package dev.annoop.runtime.internal.commit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.skip.SkipLedger;
import dev.annoop.runtime.internal.spec.Destination;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.task.JobRuntime;
import dev.annoop.runtime.internal.task.TaskRuntime;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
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
import org.slf4j.LoggerFactory;

/**
 * The job's committer. The format's own committer gathers the result in the work folder, and this
 * one checks and publishes it. It is a {@link FileOutputCommitter} because tasks often cast to
 * that.
 */
final class PublishingCommitter extends FileOutputCommitter {

  private final WorkFolder work;
  private final Receipts receipts;
  private final OutputCommitter own;
  private final Destination destination;
  private final InputSpec input;
  private final JobRuntime runtime;
  private boolean jobSetUp;

  PublishingCommitter(WorkFolder work, OutputCommitter own, TaskAttemptContext task)
      throws IOException {
    super(work.output, task);
    this.work = work;
    this.receipts = new Receipts(work);
    this.own = own;
    this.runtime = JobRuntime.of(task.getConfiguration());
    this.input = runtime.plan.spec.leadInput();
    this.destination = WorkFolder.destination(task.getConfiguration());
  }

  @Override
  public Path getWorkPath() throws IOException {
    return own instanceof PathOutputCommitter
        ? ((PathOutputCommitter) own).getWorkPath()
        : super.getWorkPath();
  }

  @Override
  public void setupJob(JobContext job) throws IOException {
    jobSetUp = true;
    own.setupJob(Staging.of(job));
  }

  @Override
  public void setupTask(TaskAttemptContext task) throws IOException {
    TaskRuntime.start(task).job.checkRunning();
    own.setupTask(Staging.of(task));
    if (isLastStage(task) && keepsNames()) {
      // So that its absence at the end means that something removed it.
      work.store.makeFolder(getWorkPath());
    }
  }

  private static boolean isLastStage(TaskAttemptContext task) {
    return task.getNumReduceTasks() == 0
        || task.getTaskAttemptID().getTaskType() == TaskType.REDUCE;
  }

  /** Whether each file is sure to have the same name and length in the result as in its task. */
  private boolean keepsNames() {
    return own.getClass() == FileOutputCommitter.class
        || own.getClass().getName().endsWith(".manifest.ManifestCommitter");
  }

  @Override
  public boolean needsTaskCommit(TaskAttemptContext task) throws IOException {
    TaskRuntime.of(task.getConfiguration()).end();
    if (isLastStage(task) && keepsNames() && !work.store.exists(getWorkPath())) {
      throw Receipts.lost("this task's folder in " + UserPaths.display(work.path));
    }
    adoptStrays(task);
    return isLastStage(task)
        || input.skips()
        || hasLooseFiles(task)
        || own.needsTaskCommit(Staging.of(task));
  }

  /** Takes in what formats that the task made for itself have written in Hadoop's usual place. */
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
    return own instanceof PathOutputCommitter
        ? getWorkPath()
        : PathOutputCommitterFactory.createCommitter(work.result, Staging.of(task)).getWorkPath();
  }

  private boolean hasLooseFiles(TaskAttemptContext task) throws IOException {
    return !(own instanceof PathOutputCommitter) && work.store.exists(filesFolder(task));
  }

  @Override
  public void commitTask(TaskAttemptContext task) throws IOException {
    Map<String, String> files =
        keepsNames() ? receipts.filesIn(getWorkPath()) : Collections.emptyMap();
    TaskAttemptContext staged = Staging.of(task);
    if (own.needsTaskCommit(staged)) {
      own.commitTask(staged);
    }
    if (hasLooseFiles(task)) {
      Path kept = new Path(work.loose, task.getTaskAttemptID().getTaskID().toString());
      work.store.delete(kept);
      work.store.merge(filesFolder(task), kept, name -> false);
    }
    if (input.skips() && task.getTaskAttemptID().getTaskType() == TaskType.MAP) {
      TaskRuntime.of(task.getConfiguration()).skips.commit();
    }
    receipts.save(task.getTaskAttemptID().getTaskID(), files);
    task.getCounter(FileOutputFormatCounter.BYTES_WRITTEN)
        .increment(files.values().stream().mapToLong(Long::parseLong).sum());
  }

  @Override
  public void abortTask(TaskAttemptContext task) throws IOException {
    own.abortTask(Staging.of(task));
  }

  @Override
  public boolean isRecoverySupported(JobContext job) throws IOException {
    return own.isRecoverySupported(Staging.of(job));
  }

  @Override
  public void recoverTask(TaskAttemptContext task) throws IOException {
    own.recoverTask(Staging.of(task));
  }

  /**
   * A second master would run tasks again beside a half-moved result. The client rolls back
   * instead.
   */
  @Override
  public boolean isCommitJobRepeatable(JobContext job) {
    return false;
  }

  @Override
  public void commitJob(JobContext job) throws IOException {

    synchronized (runtime.commitLock) {
      runtime.checkRunning();
      try {
        publish(job);
      } catch (Refusal e) {
        runtime.fail(e);
        throw e;
      }
    }
  }

  private void publish(JobContext job) throws IOException {
    receipts.checkTasks(job);
    SkipLedger skipped = new SkipLedger(destination, job.getConfiguration());
    if (input.skips()) {
      skipped.checkComplete(Receipts.leastCommitted(job, TaskType.MAP));
      skipped.checkLimits(input);
    }
    work.store.write(work.finished, "");
    try {
      own.commitJob(Staging.of(job));
      for (FileStatus task : work.store.list(work.loose)) {
        work.store.merge(task.getPath(), work.result, name -> false);
      }
      Optional<Refusal> loss = receipts.findLoss();
      if (loss.isPresent()) {
        work.store.delete(work.finished);
        throw loss.get();
      }
      correctManifest();
      if (input.skips()) {
        skipped.moveTo(work.result);
      }
      work.store.merge(work.carried, work.result, name -> false);
      new Publication(work).publish(destination, runtime.plan.spec.mainOutput().partitionBy.size());
    } catch (IOException | RuntimeException e) {
      String cause =
          e instanceof Refusal
              ? e.getMessage()
              : "Cannot publish: " + e.toString().split("\n", 2)[0] + ".";
      throw new Refusal(
          (cause + " " + new Cleanup(work, job, destination.createdFolders).afterFailure()).trim(),
          e);
    }
    try {
      new Cleanup(work, job, destination.createdFolders).afterPublishing();
    } catch (IOException e) {
      // The result stands, and the client's summary names what is left.
      LoggerFactory.getLogger(getClass()).warn("Cannot clean up {}", work.path, e);
    }
  }

  /** Some committers list the result's paths in {@code _SUCCESS}. */
  private void correctManifest() throws IOException {
    Path mark = new Path(work.result, WorkFolder.SUCCESS);
    FileSystem fs = work.store.fs;
    if (fs.exists(mark) && fs.getFileStatus(mark).getLen() > 0) {
      ByteArrayOutputStream manifest = new ByteArrayOutputStream();
      IOUtils.copyBytes(fs.open(mark), manifest, 4096, true);
      String detour = "/" + work.name() + "/" + work.result.getName();
      try (OutputStream out = fs.create(mark)) {
        out.write(manifest.toString(ISO_8859_1.name()).replace(detour, "").getBytes(ISO_8859_1));
      }
    }
  }

  @Override
  public void abortJob(JobContext job, JobStatus.State state) throws IOException {
    synchronized (runtime.commitLock) {
      abort(job, state);
    }
  }

  private void abort(JobContext job, JobStatus.State state) throws IOException {
    try {
      boolean unfinished = !work.isFinished() && !work.isPublished();
      if (unfinished) {
        own.abortJob(Staging.of(job), state);
      }
      if (unfinished
          && !jobSetUp
          && job.getConfiguration().getInt(MRJobConfig.APPLICATION_ATTEMPT_ID, 0) > 1) {
        // A new application master that cannot recover the old one's tasks starts them over.
        work.store.delete(work.result);
        work.store.delete(work.receipts);
        work.store.delete(work.loose);
        work.store.delete(SkipLedger.folderIn(work.path));
      } else {
        new Cleanup(work, job, destination.createdFolders).afterFailure();
      }
    } catch (RuntimeException e) {
      // The local runner would never end the job.
      throw new IOException(e);
    }
  }
}
