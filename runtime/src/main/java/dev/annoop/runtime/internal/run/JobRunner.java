package dev.annoop.runtime.internal.run;

import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.engine.WiredJob;
import dev.annoop.runtime.internal.report.RunRecord;
import dev.annoop.runtime.internal.settings.Destination;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;

/** Hands jobs to Hadoop, waits for them, and kills them if the run is interrupted. */
final class JobRunner {
  /** A job that was submitted, and did not succeed for this cause. */
  static final class JobFailed extends Exception {
    private static final long serialVersionUID = 1L;

    JobFailed(Throwable cause) {
      super(cause);
    }
  }

  private final Observer observer;
  private final Interruption interruption;

  /** Whether a job that writes has been submitted, so that a mistake is no longer a refusal. */
  boolean hasSubmitted;

  boolean killedRemotely;
  boolean leftRunning;

  JobRunner(Observer observer, Interruption interruption) {
    this.observer = observer;
    this.interruption = interruption;
  }

  /** Returns when the job has succeeded, or with {@code detach} when Hadoop has it. */
  void run(WiredJob wired, Engine engine, boolean detach, RunRecord record) throws Exception {
    Job job = wired.job;
    interruption.check();
    if (!isSampling(wired)) {
      record.job().timeline.noteSubmission();
    }
    try (Engine.Submission submission = engine.submit(job, wired.runtime)) {
      hasSubmitted |= !isSampling(wired);
      record.job().submitted(job);
      if (!engine.isLocal()) {
        observer.submitted(job, job.getTrackingURL());
      }
      if (detach) {
        return;
      }
      JobStatus status = await(wired, engine.isLocal() ? 5 : 100, record);
      takeStock(wired, status.getState() == JobStatus.State.SUCCEEDED, record);
      if (status.getState() == JobStatus.State.KILLED) {
        interruption.noteKill();
        throw new JobFailed(new IOException(job.getJobID() + " was killed."));
      }
      if (status.getState() != JobStatus.State.SUCCEEDED) {
        throw new JobFailed(submission.failure(status));
      }
    }
  }

  private static boolean isSampling(WiredJob wired) {
    return wired.runtime.plan.destination == null;
  }

  private static void takeStock(WiredJob wired, boolean succeeded, RunRecord record) {
    if (!isSampling(wired) && (succeeded || record.wantsDetails)) {
      record.job().takeStock(wired, record.wantsDetails);
    }
  }

  private JobStatus await(WiredJob wired, long pollMillis, RunRecord record)
      throws IOException, InterruptedException, JobFailed {
    try {
      JobStatus status;
      for (status = poll(wired); !status.isJobComplete(); status = poll(wired)) {
        Thread.sleep(pollMillis);
        interruption.check();
      }
      return status;
    } catch (InterruptedException | IOException e) {
      if (!Interruption.isInterrupt(e)) {
        throw abandoned("Lost track of ", wired, e);
      }
      kill(wired, record);
      throw e;
    } finally {
      observer.ended();
    }
  }

  private JobStatus poll(WiredJob wired) throws IOException, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        JobStatus status = wired.job.getStatus();
        if (!status.isJobComplete()) {
          observer.progress(wired, status);
        }
        return status;
      } catch (OutOfMemoryError e) {
        // A local task has filled the heap that we share. It is about to fail and say where.
        if (!wired.runtime.plan.placement.sharesJvm || attempt == 50) {
          throw e;
        }
        Thread.sleep(100);
      }
    }
  }

  private void kill(WiredJob wired, RunRecord record) throws JobFailed {
    wired.runtime.stop();
    killedRemotely = !wired.runtime.plan.placement.sharesJvm;
    // The caller restores the flag. While it is set, Hadoop's client makes no call.
    boolean unused = Thread.interrupted();
    takeStock(wired, false, record);
    try {
      wired.job.killJob();
    } catch (IOException e) {
      throw abandoned("Cannot kill ", wired, e);
    }
  }

  private JobFailed abandoned(String trouble, WiredJob wired, Exception cause) {
    leftRunning = true;
    Destination destination = wired.runtime.plan.destination;
    String outlook =
        destination == null || destination.sink == null ? "finish and publish" : "be running";
    return new JobFailed(
        new IOException(trouble + wired.job.getJobID() + ", which may still " + outlook, cause));
  }
}
