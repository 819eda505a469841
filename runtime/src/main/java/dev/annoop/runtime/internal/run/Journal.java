package dev.annoop.runtime.internal.run;

import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.report.JobRecord;
import dev.annoop.runtime.internal.request.HadoopOptions;
import dev.annoop.runtime.internal.request.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.LoggerFactory;

/** What one run has done so far, job by job, and who is told of it. */
public final class Journal {
  public final long started = System.currentTimeMillis();
  public final List<JobRecord> jobs = new ArrayList<>();
  public final Interruption interruption;

  /** Whether a report will want each job's tasks. */
  public boolean wantsDetails;

  /** Whether a signal, an interrupt or the cluster has stopped the run. */
  public boolean killed;

  private final Supplier<Observer> observers;

  public Journal(Supplier<Observer> observers, Interruption interruption) {
    this.observers = observers;
    this.interruption = interruption;
  }

  public Observer observer() {
    return observers.get();
  }

  JobRecord begin(String title) {
    JobRecord job = new JobRecord(title);
    jobs.add(job);
    return job;
  }

  /**
   * Only a run's last job sends the end notification, so a run that fails before that one sends it
   * itself.
   */
  public void notifyFailure(Request request, Configuration site) {
    Optional<String> last =
        jobs.stream()
            .map(job -> job.jobId)
            .filter(Objects::nonNull)
            .reduce((earlier, later) -> later);
    try {
      if (last.isPresent() && jobs.stream().noneMatch(job -> job.notifies)) {
        Internals.notifyFailure(HadoopOptions.applied(request, site), last.get());
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      LoggerFactory.getLogger(getClass()).warn("Cannot send the end notification", e);
    }
  }
}
