package dev.annoop.runtime.internal.exec;

import dev.annoop.runtime.internal.commit.OutputFolder;
import dev.annoop.runtime.internal.plan.JobPlan;
import dev.annoop.runtime.internal.sample.SplitPoints;
import dev.annoop.runtime.internal.spec.Spec;
import dev.annoop.runtime.internal.task.Counts;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.counters.LimitExceededException;
import org.apache.hadoop.mapreduce.counters.Limits;
import org.jspecify.annotations.Nullable;

/** What a run has to show for itself. */
public final class Outcome implements Ended {
  /** For a step that others follow, the full paths of all that it has read. */
  List<String> pathsRead = Collections.emptyList();

  /** The relative paths of the earlier files that the run has replaced. */
  List<String> replaced = Collections.emptyList();

  private final Spec spec;
  private final Path output;
  private final int inputFiles;
  private final long inputBytes;
  private final int splits;
  private final int reducers;
  private @Nullable String jobId;
  private @Nullable Counters counters;
  private String noCounters;
  private long[] fileSizes = {};
  private Duration elapsed = Duration.ZERO;
  private String summary = "";

  private Outcome(JobPlan plan, String noCounters) {
    this.output = plan.output.path();
    this.spec = plan.spec;
    this.inputFiles = plan.input.fileCount();
    this.inputBytes = plan.input.bytes();
    this.splits = plan.input.splits.size();
    this.reducers = plan.reducers;
    this.noCounters = noCounters;
  }

  static Outcome dryRun(JobPlan plan, @Nullable SplitPoints points) throws IOException {
    Outcome outcome = new Outcome(plan, "this was a dry run");
    outcome.summary = Report.plan(plan, points);
    return outcome;
  }

  static Outcome detached(JobPlan plan, Job job) {
    Outcome outcome = new Outcome(plan, "the job was detached");
    outcome.jobId = job.getJobID().toString();
    outcome.summary = outcome.jobId + System.lineSeparator();
    return outcome;
  }

  /** The job has published, so nothing here may fail. */
  static Outcome finished(JobPlan plan, Job job, @Nullable SplitPoints points, Duration elapsed) {
    Outcome outcome =
        new Outcome(
            plan,
            "the cluster no longer has them, or the job has more than mapreduce.job.counters.max"
                + " allows");
    outcome.jobId = job.getJobID().toString();
    outcome.elapsed = elapsed;
    outcome.fetchCounters(job);
    List<String> leftovers = Collections.emptyList();
    try {
      OutputFolder.Changes changes = plan.output.changes();
      outcome.fileSizes = changes.fileSizes;
      outcome.replaced = changes.replaced;
      leftovers = plan.output.leftovers();
    } catch (IOException e) {
      // Something else is already changing the output.
    }
    outcome.summary = Report.summary(plan, outcome, points, leftovers);
    return outcome;
  }

  private void fetchCounters(Job job) {
    boolean tooMany;
    try {
      counters = job.getCounters();
      tooMany = counters != null && counter(Counts.GROUP, Counts.COUNTERS_DROPPED) > 0;
    } catch (IOException | LimitExceededException e) {
      tooMany = e.toString().contains("Too many counter");
    }
    if (tooMany) {
      counters = null;
      noCounters = "the job has more than mapreduce.job.counters.max allows";
    }
  }

  /** Why there are no counters, if there are none. */
  Optional<String> noCounters() {
    return counters == null ? Optional.of(noCounters) : Optional.empty();
  }

  long[] fileSizes() {
    return fileSizes;
  }

  @Override
  public Counters counters() {
    if (counters == null) {
      throw new IllegalStateException("There are no counters: " + noCounters + ".");
    }
    return counters;
  }

  @Override
  public long counter(Enum<?> name) {
    return counter(name.getDeclaringClass().getName(), name.name());
  }

  /** Asking Hadoop by name would create the counter, and could pass its limit. */
  @Override
  public long counter(String group, String name) {
    for (CounterGroup each : counters()) {
      for (Counter counter : each) {
        if (each.getName().equals(Limits.filterGroupName(group))
            && counter.getName().equals(Limits.filterCounterName(name))) {
          return counter.getValue();
        }
      }
    }
    return 0;
  }

  @Override
  public Path output() {
    return output;
  }

  @Override
  public Optional<String> jobId() {
    return Optional.ofNullable(jobId);
  }

  @Override
  public int inputFiles() {
    return inputFiles;
  }

  @Override
  public long inputBytes() {
    return inputBytes;
  }

  @Override
  public int splits() {
    return splits;
  }

  @Override
  public long recordsRead() {
    return counter(TaskCounter.MAP_INPUT_RECORDS);
  }

  @Override
  public long recordsWritten() {
    return mainRecords() + counter(Counts.GROUP, Counts.NAMED_RECORDS);
  }

  long mainRecords() {
    return counter(
        reducers > 0 ? TaskCounter.REDUCE_OUTPUT_RECORDS : TaskCounter.MAP_OUTPUT_RECORDS);
  }

  @Override
  public Spec spec() {
    return spec;
  }

  @Override
  public Collection<String> sideFolders() {
    return spec.sideFolders();
  }

  @Override
  public String unprinted() {
    return summary;
  }

  @Override
  public long skippedFiles() {
    return counter(Counts.GROUP, Counts.SKIPPED_FILES);
  }

  @Override
  public long skippedRecords() {
    return counter(Counts.GROUP, Counts.SKIPPED_RECORDS);
  }

  @Override
  public int outputFiles() {
    return fileSizes.length;
  }

  @Override
  public long outputBytes() {
    return Arrays.stream(fileSizes).sum();
  }

  @Override
  public Duration elapsed() {
    return elapsed;
  }

  @Override
  public String summary() {
    return summary;
  }
}
