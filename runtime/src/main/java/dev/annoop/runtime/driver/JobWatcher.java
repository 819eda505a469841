package dev.annoop.runtime.driver;

import dev.annoop.runtime.common.LocalRun;
import dev.annoop.runtime.common.Runner;
import dev.annoop.runtime.common.UserPaths;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskCompletionEvent.Status;

/**
 * Submits one job and sees it to its end: shows progress, explains a failure, kills it on request.
 */
final class JobWatcher {
  private static final long LOCAL_POLL_MILLIS = 5;
  private static final long CLUSTER_POLL_MILLIS = 250;
  private static final long STOP_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Job job;
  private final Interruption interruption;
  private final boolean local;
  private final LocalRun run = new LocalRun();

  JobWatcher(Job job, Interruption interruption) {
    this.job = job;
    this.interruption = interruption;
    this.local = Runner.isLocal(job.getConfiguration());
  }

  /** Throws {@link JobFailure} for a job that was submitted and did not succeed. */
  void run() throws IOException, InterruptedException {
    interruption.check();
    Runnable stopListening = listen();
    try {
      run.submit(job);
      watch();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    } finally {
      stopListening.run();
    }
  }

  /** Submits the job and leaves it. */
  void detach() throws IOException, InterruptedException, ClassNotFoundException {
    interruption.check();
    job.submit();
    announce();
  }

  private void announce() {
    System.err.println(job.getJobName() + " is " + job.getJobID() + ": " + job.getTrackingURL());
  }

  private Runnable listen() {
    try {
      return local ? RunnerLog.listen(job, run) : () -> {};
    } catch (LinkageError e) {
      // Hadoop logs through something other than its usual log4j.
      return () -> {};
    }
  }

  private void watch() throws IOException, InterruptedException {
    if (!local) {
      announce();
    }
    JobStatus status;
    try (ProgressDisplay display =
        ProgressDisplay.onStandardError(job.getJobName(), job.getNumReduceTasks() > 0)) {
      for (status = job.getStatus(); !status.isJobComplete(); status = job.getStatus()) {
        display.update(status.getMapProgress(), status.getReduceProgress());
        Thread.sleep(local ? LOCAL_POLL_MILLIS : CLUSTER_POLL_MILLIS);
        interruption.check();
      }
    } catch (InterruptedException e) {
      kill();
      throw e;
    } catch (IOException e) {
      throw new JobFailure(
          "Lost track of "
              + job.getJobID()
              + ", which may still finish and publish: "
              + Traces.condense(e),
          false);
    }
    awaitQuiet();
    if (status.getState() != JobStatus.State.SUCCEEDED) {
      throw new JobFailure(explain(status), true);
    }
  }

  private void kill() throws IOException, InterruptedException {
    run.stop();
    job.killJob();
    awaitQuiet();
  }

  /**
   * The local runner reports the end before it has removed its links, and a killed task runs on for
   * a moment. Its last act is to delete the job's staging folder.
   */
  private void awaitQuiet() throws InterruptedException {
    if (local) {
      File staging = UserPaths.toFile(job.getConfiguration().get(MRJobConfig.MAPREDUCE_JOB_DIR));
      long started = System.nanoTime();
      while ((staging.exists() || run.hasLiveTasks()) && System.nanoTime() - started < STOP_NANOS) {
        Thread.sleep(1);
      }
    }
  }

  private String explain(JobStatus status) throws InterruptedException {
    Throwable failure = run.failure();
    if (failure != null) {
      return Traces.condense(failure);
    }
    if (status.getState() == JobStatus.State.KILLED) {
      return job.getJobID() + " was killed.";
    }
    // An attempt that failed and was retried has nothing to do with a failed commit.
    boolean committing = status.getFailureInfo().contains("Job commit");
    String diagnostics = local || committing ? "" : taskDiagnostics();
    if (diagnostics.isEmpty()) {
      diagnostics = local ? "Hadoop's log has the cause." : status.getFailureInfo();
    }
    return Traces.condense(diagnostics);
  }

  /** What the attempt that ended the job said, or else the last one that failed. */
  private String taskDiagnostics() throws InterruptedException {
    try {
      TaskCompletionEvent last = null;
      int from = 0;
      TaskCompletionEvent[] events;
      do {
        events = job.getTaskCompletionEvents(from, 1000);
        from += events.length;
        for (TaskCompletionEvent event : events) {
          boolean settled = last != null && last.getStatus() == Status.TIPFAILED;
          if (!settled
              && (event.getStatus() == Status.TIPFAILED || event.getStatus() == Status.FAILED)) {
            last = event;
          }
        }
      } while (events.length > 0);
      String[] lines = last == null ? null : job.getTaskDiagnostics(last.getTaskAttemptId());
      return lines == null || lines.length == 0 ? "" : lines[0];
    } catch (IOException e) {
      // The application master is gone, and there is no history server to ask.
      return "";
    }
  }
}
