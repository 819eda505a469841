package dev.annoop.runtime.internal.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.run.Journal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a run went, or one job of it, as a report shows it. */
public final class Report {
  /** As the JSON spells them, in lower case. */
  enum Status {
    SUCCEEDED,
    FAILED,
    REFUSED,
    KILLED,
    SKIPPED,
    SUBMITTED,
    REUSED
  }

  final String name;
  final Status status;
  final long started;
  final long ended;
  final List<JobRecord> jobs;
  final @Nullable JobException error;

  /** Whether it lists its jobs as steps. */
  final boolean hasSteps;

  /** Null unless the run has written its output, or found it complete. */
  final @Nullable RunResult published;

  private Report(
      String name,
      Status status,
      long started,
      long ended,
      List<JobRecord> jobs,
      @Nullable JobException error,
      @Nullable RunResult published,
      boolean hasSteps) {
    this.name = name;
    this.status = status;
    this.started = started;
    this.ended = ended;
    this.jobs = jobs;
    this.error = error;
    this.published = published;
    this.hasSteps = hasSteps;
  }

  public static Report ofSuccess(RunResult result, Journal journal) {
    return new Report(
        result.name,
        statusOf(result, Status.SKIPPED),
        journal.started,
        System.currentTimeMillis(),
        journal.jobs,
        null,
        result,
        !result.steps.isEmpty());
  }

  public static Report ofFailure(JobDefinition job, JobException error, Journal journal) {
    Status status =
        journal.killed ? Status.KILLED : error.isRefusal() ? Status.REFUSED : Status.FAILED;
    return new Report(
        job.name,
        status,
        journal.started,
        System.currentTimeMillis(),
        journal.jobs,
        error,
        null,
        job.workflow != null || journal.jobs.size() > 1);
  }

  private static Status statusOf(@Nullable RunResult result, Status unfinished) {
    switch (result == null ? RunResult.Ending.PLANNED : result.ending) {
      case FINISHED:
        return Status.SUCCEEDED;
      case DETACHED:
        return Status.SUBMITTED;
      case REUSED:
        return Status.REUSED;
      case PLANNED:
        return unfinished;
      default:
        return Status.SKIPPED;
    }
  }

  /**
   * One for each job, if it {@link #hasSteps}. A workflow may go on after a step that has failed.
   */
  List<Report> steps() {
    return jobs.stream()
        .filter(job -> hasSteps)
        .map(
            job -> {
              Status own =
                  statusOf(
                      job.result,
                      error != null && job == jobs.get(jobs.size() - 1) ? status : Status.FAILED);
              return new Report(
                  job.title,
                  own,
                  job.started,
                  job.ended,
                  Collections.singletonList(job),
                  null,
                  own == Status.SUCCEEDED || own == Status.REUSED ? job.result : null,
                  false);
            })
        .collect(toList());
  }

  Stream<RunResult> results() {
    return jobs.stream().map(job -> job.result).filter(Objects::nonNull);
  }

  /** The first job's plan, if there is one. */
  Optional<RunResult> first() {
    return results().findFirst();
  }

  /** The sums over the jobs that have any, by group and name. */
  Map<String, Map<String, Long>> counters() {
    Map<String, Map<String, Long>> groups = new TreeMap<>();
    results()
        .filter(RunResult::hasCounters)
        .forEach(
            result ->
                result
                    .counters()
                    .forEach(
                        group ->
                            group.forEach(
                                counter ->
                                    groups
                                        .computeIfAbsent(group.getName(), name -> new TreeMap<>())
                                        .merge(counter.getName(), counter.getValue(), Long::sum))));
    return groups;
  }

  long counter(String group, String name) {
    return results()
        .filter(RunResult::hasCounters)
        .mapToLong(result -> result.counter(group, name))
        .sum();
  }

  /**
   * The partitions that the last job has written: those that had files which it replaced, or the
   * others.
   */
  List<String> partitions(boolean replaced) {
    if (published == null || jobs.isEmpty()) {
      return Collections.emptyList();
    }
    JobRecord last = jobs.get(jobs.size() - 1);
    Set<String> earlier = requireNonNull(last.result).replacedPartitions();
    return replaced
        ? new ArrayList<>(earlier)
        : last.partitions.stream().filter(folder -> !earlier.contains(folder)).collect(toList());
  }
}
