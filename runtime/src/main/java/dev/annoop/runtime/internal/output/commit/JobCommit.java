package dev.annoop.runtime.internal.output.commit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.output.publish.Cleanup;
import dev.annoop.runtime.internal.output.publish.Commit;
import dev.annoop.runtime.internal.output.publish.PublishLock;
import dev.annoop.runtime.internal.output.publish.Publisher;
import dev.annoop.runtime.internal.output.publish.Target;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.slf4j.LoggerFactory;

/** The end of a job: checks the result and publishes it, or takes back what the job has written. */
final class JobCommit {
  private final WorkFolder work;
  private final OutputCommitter delegate;
  private final JobContext job;
  private final ResolvedJob spec;
  private final Destination destination;
  private final TaskManifests manifests;
  private final Cleanup cleanup;

  /**
   * @param delegate the format's own committer
   */
  JobCommit(WorkFolder work, OutputCommitter delegate, JobContext job, ResolvedJob spec) {
    this.work = work;
    this.delegate = delegate;
    this.job = job;
    this.spec = spec;
    this.destination = WorkFolder.destination(job.getConfiguration());
    this.manifests = new TaskManifests(work);
    this.cleanup = new Cleanup(work, job, destination.createdFolders, destination.mode);
  }

  void publish() throws IOException {
    manifests.checkTasks(job);
    SkipLists skipped = new SkipLists(destination, job.getConfiguration());
    InputSpec input = spec.leadInput();
    if (input.skips()) {
      skipped.checkComplete(TaskManifests.leastCommitted(job, TaskType.MAP));
      skipped.checkLimits(input);
    }
    gather();
    try {
      if (input.skips()) {
        Path lists = new Path(SkipLists.folderIn(work.path), "gathered");
        skipped.moveTo(lists);
        StagingFolders.carry(lists, work);
      }

      work.store.merge(work.carried, work.result, name -> false);
      Futures.Work publishing =
          () -> {
            Cleanup.recoverDeadRuns(work, job.getConfiguration());
            notePartitions(
                new Publisher(work)
                    .publish(
                        Target.of(
                            destination.mode,
                            PartitionFolders.of(spec.mainOutput()),
                            destination.replaced)));
          };
      if (destination.mode.mayOverlap()) {
        PublishLock.inTurn(work, publishing);
      } else {
        PublishLock.withLock(work, false, publishing);
      }
    } catch (IOException | RuntimeException e) {
      FatalException failure = failure(e);
      // A retry of a failed run must not add the same rows again. Compaction may have left folders.
      if (cleanup.published && destination.mode != OutputMode.MERGED) {
        return;
      }
      throw failure;
    }
    try {
      cleanup.afterPublishing();
      if (destination.mode.mayOverlap()) {
        Cleanup.removeDeadWork(work, job.getConfiguration());
      }
    } catch (IOException e) {
      // The result stands, and the client's summary names what is left.
      LoggerFactory.getLogger(getClass()).warn("Cannot clean up {}", work.path, e);
    }
  }

  /** The client would have to list the whole table to learn them. */
  private void notePartitions(Commit commit) throws IOException {
    int depth = spec.mainOutput().partitionBy.size();
    if (depth > 0 && destination.sink == null) {
      String folders =
          commit.added.keySet().stream()
              .filter(name -> FileNames.isVisible(name) && name.split("/", -1).length == depth)
              .collect(joining("\n"));
      JobRuntime.of(job.getConfiguration())
          .leaveNote(Destination.PARTITIONS_NOTE, folders.getBytes(UTF_8), job.getConfiguration());
    }
  }

  /** Brings all tasks' files into the result's folder. */
  private void gather() throws IOException {
    // Other committers, such as those for S3, throw the tasks' files away when they fail.
    boolean filesOutlastFailure =
        delegate instanceof FileOutputCommitter || TaskManifests.keepsNames(delegate);
    if (filesOutlastFailure) {
      work.store.write(work.finished, "");
    }
    boolean committed = false;
    try {
      delegate.commitJob(Staging.of(job));
      committed = true;
      if (!filesOutlastFailure) {
        work.store.write(work.finished, "");
      }
      for (FileStatus task : work.store.list(work.loose)) {
        work.store.merge(task.getPath(), work.result, name -> false);
      }
      Optional<FatalException> fault = manifests.findFault(commitsInPlace());
      if (fault.isPresent()) {
        work.store.delete(work.finished);
        throw fault.get();
      }
      rewriteSuccessPaths();
    } catch (IOException | RuntimeException e) {
      if (!committed && !filesOutlastFailure) {
        delegate.abortJob(Staging.of(job), JobStatus.State.FAILED);
      }
      throw failure(e);
    }
  }

  /** Whether tasks commit straight into the result, where a dead attempt's files stay. */
  private boolean commitsInPlace() {
    return delegate.getClass() == FileOutputCommitter.class
        && job.getConfiguration()
                .getInt(
                    FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION,
                    FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION_DEFAULT)
            == 2;
  }

  private FatalException failure(Exception cause) throws IOException {
    String reason =
        cause instanceof FatalException
            ? cause.getMessage()
            : "Cannot publish: " + cause.toString().split("\n", 2)[0] + ".";
    return new FatalException((reason + " " + cleanup.afterFailure()).trim(), cause);
  }

  /** Some committers list the result's paths in {@code _SUCCESS}. */
  private void rewriteSuccessPaths() throws IOException {
    Path mark = new Path(work.result, WorkFolder.SUCCESS);
    FileSystem fs = work.store.fs;
    if (fs.exists(mark) && fs.getFileStatus(mark).getLen() > 0) {
      ByteArrayOutputStream manifest = new ByteArrayOutputStream();
      IOUtils.copyBytes(fs.open(mark), manifest, 4096, true);
      String detour = "/" + work.name() + "/" + work.result.getName();
      try (OutputStream out = fs.create(mark)) {
        String listed = manifest.toString(ISO_8859_1.name());
        out.write(listed.replace(detour, "").replace(FileNames.ASIDE, "").getBytes(ISO_8859_1));
      }
    }
  }

  /** With {@code restarting}, a new application master is about to run all tasks again. */
  void abort(JobStatus.State state, boolean restarting) throws IOException {
    boolean unfinished = !work.isFinished() && !work.isPublished();
    if (unfinished) {
      delegate.abortJob(Staging.of(job), state);
    }
    if (unfinished && restarting) {
      work.store.delete(work.result);
      work.store.delete(work.manifests);
      work.store.delete(work.loose);
      work.store.delete(SkipLists.folderIn(work.path));
    } else {
      cleanup.afterFailure();
    }
  }
}
