package dev.annoop.runtime.internal.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.sink.Changes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counters;
import org.jspecify.annotations.Nullable;

/**
 * How a run went, or one step of it. It is filled as the run goes, and is the only source of the
 * run's result, its summary and its report. Times are milliseconds since 1970.
 */
public final class RunRecord implements JobResult {
  /** How it has ended. */
  public enum Status {
    DRY_RUN,
    NOTHING_NEW,
    DONE_BEFORE,
    REUSED,
    SUBMITTED,
    SUCCEEDED,
    FAILED,
    REFUSED,
    KILLED;

    /** As a report spells it. */
    String word() {
      return compareTo(REUSED) < 0 ? "skipped" : name().toLowerCase(Locale.ROOT);
    }

    boolean isFailure() {
      return compareTo(FAILED) >= 0;
    }
  }

  public final String name;

  /** Whether a report will want each job's tasks. */
  public final boolean wantsDetails;

  final long started;
  long ended;

  /** It counts as failed until it ends in another way. */
  Status status = Status.FAILED;

  @Nullable JobException error;

  /** Null for a run that has steps, or that has stopped before its job was begun. */
  private @Nullable JobRecord job;

  /** All that were begun. A workflow may go on after a step that has failed. */
  private final List<RunRecord> steps = new ArrayList<>();

  private final boolean isWorkflow;
  private @Nullable Path output;

  public RunRecord(String name, boolean isWorkflow, boolean wantsDetails) {
    this(name, isWorkflow, wantsDetails, System.currentTimeMillis());
  }

  private RunRecord(String name, boolean isWorkflow, boolean wantsDetails, long started) {
    this.name = name;
    this.isWorkflow = isWorkflow;
    this.wantsDetails = wantsDetails;
    this.started = started;
  }

  public RunRecord beginStep(String title) {
    RunRecord step = new RunRecord(title, false, wantsDetails);
    steps.add(step);
    return step;
  }

  public void beginJob() {
    job = new JobRecord();
  }

  /** Makes the job that has been planned the first of two steps. */
  public RunRecord beginFirstPass() {
    RunRecord pass = new RunRecord(name, false, wantsDetails, started);
    pass.job = job;
    job = null;
    steps.add(pass);
    return pass;
  }

  public JobRecord job() {
    return requireNonNull(job);
  }

  public void end(Status how, Path written) {
    status = how;
    output = written;
    ended = System.currentTimeMillis();
  }

  /** Ends it as its last step has ended. */
  public void endAfterSteps(Path written) {
    end(finishedSteps().get(finishedSteps().size() - 1).status, written);
  }

  /** Ends it as failed, and with it the job that was under way. */
  public void fail(JobException failure, Status how) {
    error = failure;
    status = how;
    ended = System.currentTimeMillis();
    if (!steps.isEmpty() && steps.get(steps.size() - 1).status.isFailure()) {
      RunRecord last = steps.get(steps.size() - 1);
      long itsEnd = last.ended;
      last.fail(failure, how);
      last.ended = itsEnd > 0 ? itsEnd : ended;
    }
  }

  public Status status() {
    return status;
  }

  public List<RunRecord> finishedSteps() {
    return steps.stream().filter(step -> !step.status.isFailure()).collect(toList());
  }

  /** The records that each have a job of their own, however that has ended. */
  public List<RunRecord> jobs() {
    return job != null
        ? Collections.singletonList(this)
        : steps.stream().flatMap(step -> step.jobs().stream()).collect(toList());
  }

  /** Whether a report lists those as steps. */
  boolean hasSteps() {
    return isWorkflow || jobs().size() > 1;
  }

  /** The jobs that were planned, for a report. */
  Stream<JobRecord> planned() {
    return jobs().stream().map(RunRecord::job).filter(JobRecord::isPlanned);
  }

  /** The jobs that the result is made from. */
  private Stream<JobRecord> finished() {
    return job != null ? Stream.of(job) : finishedSteps().stream().flatMap(RunRecord::finished);
  }

  /** The job that has written the output. */
  Optional<JobRecord> last() {
    return finished().reduce((earlier, later) -> later);
  }

  private long ofFirst(ToLongFunction<JobRecord> figure) {
    return finished().limit(1).mapToLong(figure).sum();
  }

  /** The sums over the jobs that have any, by group and name. Those of a failed job count too. */
  Map<String, Map<String, Long>> countersSoFar() {
    Map<String, Map<String, Long>> groups = new TreeMap<>();
    planned()
        .filter(JobRecord::hasCounters)
        .forEach(
            each ->
                each.counters()
                    .forEach(
                        group ->
                            group.forEach(
                                counter ->
                                    groups
                                        .computeIfAbsent(group.getName(), unused -> new TreeMap<>())
                                        .merge(counter.getName(), counter.getValue(), Long::sum))));
    return groups;
  }

  long counterSoFar(String counter) {
    return planned()
        .filter(JobRecord::hasCounters)
        .mapToLong(each -> each.counter(CounterNames.GROUP, counter))
        .sum();
  }

  public OutputSpec mainOutput() {
    return last().get().spec().mainOutput();
  }

  /** The folders of the side outputs that any of its steps could write. */
  public Set<String> sideFolders() {
    return finished().flatMap(each -> each.spec().sideFolders().stream()).collect(toSet());
  }

  Changes changes() {
    return last().map(each -> each.changes).orElse(Changes.UNKNOWN);
  }

  public boolean hasCounters() {
    return finished().allMatch(JobRecord::hasCounters);
  }

  @Override
  public Counters counters() {
    Counters all = new Counters();
    finished().forEach(each -> all.incrAllCounters(each.counters()));
    return all;
  }

  @Override
  public long counter(Enum<?> counter) {
    return counter(counter.getDeclaringClass().getName(), counter.name());
  }

  @Override
  public long counter(String group, String counter) {
    return finished().mapToLong(each -> each.counter(group, counter)).sum();
  }

  @Override
  public Path output() {
    return requireNonNull(output);
  }

  @Override
  public Optional<String> jobId() {
    return last()
        .filter(any -> status == Status.SUCCEEDED || status == Status.SUBMITTED)
        .map(each -> each.id);
  }

  @Override
  public int inputFiles() {
    return (int) ofFirst(JobRecord::inputFiles);
  }

  @Override
  public long inputBytes() {
    return ofFirst(JobRecord::inputBytes);
  }

  @Override
  public int splits() {
    return (int) ofFirst(JobRecord::splits);
  }

  @Override
  public long recordsRead() {
    return ofFirst(JobRecord::recordsRead);
  }

  @Override
  public long recordsWritten() {
    return mainRecords() + counter(CounterNames.GROUP, CounterNames.NAMED_RECORDS);
  }

  /** Those that went through {@code context.write}. */
  public long mainRecords() {
    return last().map(JobRecord::mainRecords).orElse(0L);
  }

  @Override
  public long skippedFiles() {
    return counter(CounterNames.GROUP, CounterNames.SKIPPED_FILES);
  }

  @Override
  public long skippedRecords() {
    return counter(CounterNames.GROUP, CounterNames.SKIPPED_RECORDS);
  }

  @Override
  public int outputFiles() {
    return changes().files;
  }

  @Override
  public long outputBytes() {
    return changes().bytes;
  }

  @Override
  public Duration elapsed() {
    return Duration.ofMillis(ended - started);
  }

  @Override
  public String summary() {
    return finishedSteps().stream().map(RunRecord::summary).collect(joining()) + Summary.of(this);
  }
}
