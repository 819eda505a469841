package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.task.JobRuntime;
import org.apache.hadoop.mapreduce.Job;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;

/** Catches failures outside mappers and reducers, which the local runner tells only to its log. */
final class RunnerLog extends AppenderSkeleton {
  private static final String LOGGER = "org.apache.hadoop.mapred.LocalJobRunner";

  private final Job job;
  private final JobRuntime run;

  private RunnerLog(Job job, JobRuntime run) {
    this.job = job;
    this.run = run;
  }

  /** Listens until the result is run. */
  static Runnable listen(Job job, JobRuntime run) {
    RunnerLog log = new RunnerLog(job, run);
    Logger.getLogger(LOGGER).addAppender(log);
    return () -> Logger.getLogger(LOGGER).removeAppender(log);
  }

  @Override
  protected void append(LoggingEvent event) {
    if (event.getThrowableInformation() != null
        && String.valueOf(job.getJobID()).equals(event.getRenderedMessage())) {
      run.fail(event.getThrowableInformation().getThrowable());
    }
  }

  @Override
  public boolean requiresLayout() {
    return false;
  }

  @Override
  public void close() {}
}
