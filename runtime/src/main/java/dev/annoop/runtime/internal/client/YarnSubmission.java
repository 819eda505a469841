package dev.annoop.runtime.internal.client;

import dev.annoop.runtime.internal.hadoop.JavaSerializer;
import dev.annoop.runtime.internal.model.Sizes;
import dev.annoop.runtime.internal.model.TaskFailure;
import dev.annoop.runtime.internal.source.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskCompletionEvent.Status;
import org.jspecify.annotations.Nullable;

/** A job on YARN. */
final class YarnSubmission implements Engine.Submission {
  private final Job job;
  private final String failureFolder;

  YarnSubmission(Job job, String failureFolder) {
    this.job = job;
    this.failureFolder = failureFolder;
  }

  @Override
  public Throwable failure(JobStatus status) throws InterruptedException {
    try {
      // An attempt that failed and was retried has nothing to do with a failed commit.
      TaskAttemptID attempt =
          status.getFailureInfo().contains("Job commit") ? null : decisiveAttempt();
      if (attempt != null) {
        Optional<TaskFailure> left = leftBy(attempt);
        if (left.isPresent()) {
          return left.get();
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

  private Optional<TaskFailure> leftBy(TaskAttemptID attempt) {
    Configuration conf = job.getConfiguration();
    Path file = new Path(failureFolder, attempt.toString());
    try (InputStream in = file.getFileSystem(conf).open(file)) {
      byte[] bytes = Streams.readAll(in, 4096, Sizes.MB);
      return bytes == null
          ? Optional.empty()
          : Optional.of(
              JavaSerializer.unpackException(bytes, TaskFailure.class, conf.getClassLoader()));
    } catch (IOException e) {
      // The container died first, or the exception holds objects that the client does not read.
      return Optional.empty();
    }
  }
}
