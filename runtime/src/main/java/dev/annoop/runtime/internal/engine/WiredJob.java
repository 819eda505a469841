package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.job.JobRuntime;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Job;

/** A Hadoop job whose keys lead its tasks to their plan, for as long as this is open. */
public final class WiredJob implements AutoCloseable {
  public final Job job;
  public final JobRuntime runtime;

  public WiredJob(Job job, JobRuntime runtime) {
    this.job = job;
    this.runtime = runtime;
  }

  @Override
  public void close() {
    runtime.close();
    try {

      job.close();
    } catch (IOException e) {
      // The job has ended, or runs on without this connection.
    }
  }
}
