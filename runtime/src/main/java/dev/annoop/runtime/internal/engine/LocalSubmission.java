package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.job.JobRuntime;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;

/** A job on the local runner, which only logs its failures and reports its end too early. */
final class LocalSubmission implements Engine.Submission {
  private static final long STOP_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Job job;
  private final JobRuntime runtime;
  private final Runnable stopListening;

  LocalSubmission(Job job, JobRuntime runtime)
      throws IOException, InterruptedException, ClassNotFoundException {
    this.job = job;
    this.runtime = runtime;
    this.stopListening = listen();
    try {
      job.submit();
    } catch (IOException | InterruptedException | ClassNotFoundException | RuntimeException e) {
      stopListening.run();
      throw e;
    }
  }

  private Runnable listen() {
    try {
      return new RunnerLog().listen();
    } catch (LinkageError e) {
      // Hadoop does not log through log4j, so a failure's message will point to its log.
      return () -> {};
    }
  }

  @Override
  public Throwable failure(JobStatus status) {
    awaitQuiet();
    Throwable failure = runtime.failure();
    return failure != null ? failure : new IOException("Hadoop's log has the cause.");
  }

  /** Waits for killed tasks, and for the runner's last step: deleting the staging folder. */
  private void awaitQuiet() {
    File staging = UserPaths.toFile(job.getConfiguration().get(MRJobConfig.MAPREDUCE_JOB_DIR));
    long started = System.nanoTime();
    while ((staging.exists() || runtime.hasLiveTasks())
        && System.nanoTime() - started < STOP_NANOS) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  @Override
  public void close() {
    runtime.stop();
    awaitQuiet();
    synchronized (runtime.commitLock) {
      stopListening.run();
    }
  }

  /** Catches failures outside mappers and reducers, which the local runner only logs. */
  private final class RunnerLog extends AppenderSkeleton {
    /** Returns the action that stops the listening. */
    Runnable listen() {
      Logger log = Logger.getLogger("org.apache.hadoop.mapred.LocalJobRunner");
      log.addAppender(this);
      return () -> log.removeAppender(this);
    }

    @Override
    protected void append(LoggingEvent event) {
      if (event.getThrowableInformation() != null
          && String.valueOf(job.getJobID()).equals(event.getRenderedMessage())) {
        runtime.fail(event.getThrowableInformation().getThrowable());
      }
    }

    @Override
    public boolean requiresLayout() {
      return false;
    }

    @Override
    public void close() {}
  }
}
