package dev.annoop.runtime.internal.client;

import dev.annoop.runtime.internal.hadoop.Internals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.LoggerFactory;

/** What one run has done so far, job by job, and who is told of it. */
final class Journal {
  final long started = System.currentTimeMillis();
  final List<JobRecord> jobs = new ArrayList<>();
  final Interruption interruption;

  /** Whether a report will want each job's tasks. */
  boolean wantsDetails;

  /** Whether a signal, an interrupt or the cluster has stopped the run. */
  boolean killed;

  private final Supplier<Observer> observers;

  Journal(Supplier<Observer> observers, Interruption interruption) {
    this.observers = observers;
    this.interruption = interruption;
  }

  Observer observer() {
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
  void notifyFailure(Request request, Configuration site) {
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
