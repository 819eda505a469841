package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.hadoop.JavaSerializer;
import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.job.JobRuntime;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskCompletionEvent.Status;
import org.jspecify.annotations.Nullable;

/** A job on YARN. */
final class YarnSubmission implements Engine.Submission {
  private final Job job;
  private final JobRuntime runtime;

  YarnSubmission(Job job, JobRuntime runtime) {
    this.job = job;
    this.runtime = runtime;
  }

  @Override
  public Throwable failure(JobStatus status) throws InterruptedException {
    try {
      // An attempt that failed and was retried has nothing to do with a failed commit.
      TaskAttemptID attempt =
          status.getFailureInfo().contains("Job commit") ? null : decisiveAttempt();
      if (attempt != null) {
        TaskFailure left = leftBy(attempt);
        if (left != null) {
          return left;
        }
        String[] lines = job.getTaskDiagnostics(attempt);
        if (lines != null && lines.length > 0) {
          return new IOException(Traces.condense(lines[0]));
        }
      }
    } catch (IOException e) {
      // The application master is gone, and there is no history server to ask.
    }
    return new IOException(Traces.condense(status.getFailureInfo()));
  }

  /** The attempt that ended the job, or else the last one that failed. */
  private @Nullable TaskAttemptID decisiveAttempt() throws IOException, InterruptedException {
    TaskAttemptID last = null;
    int from = 0;
    TaskCompletionEvent[] events;
    do {
      events = job.getTaskCompletionEvents(from, 1000);
      from += events.length;
      for (TaskCompletionEvent event : events) {
        if (event.getStatus() == Status.TIPFAILED) {
          return event.getTaskAttemptId();
        }
        last = event.getStatus() == Status.FAILED ? event.getTaskAttemptId() : last;
      }
    } while (events.length > 0);
    return last;
  }

  private @Nullable TaskFailure leftBy(TaskAttemptID attempt) {
    Configuration conf = job.getConfiguration();
    try {
      byte[] bytes = runtime.notes(attempt.toString(), conf).get(attempt.toString());
      return bytes == null
          ? null
          : JavaSerializer.unpackException(bytes, TaskFailure.class, conf.getClassLoader());
    } catch (IOException e) {
      // The container died first, or the exception holds objects that the client does not read.
      return null;
    }
  }
}
