package dev.annoop.runtime.internal.report;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.input.InputSpec;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.output.OutputFolder;
import dev.annoop.runtime.internal.plan.JobPlan;
import dev.annoop.runtime.internal.sample.HotKey;
import dev.annoop.runtime.internal.sample.SplitPoints;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/** What a run has done, as data. {@link Summary} prints it. */
public final class RunResult implements JobResult {
  public enum Ending {
    PLANNED,
    NOTHING_NEW,
    DONE_BEFORE,
    REUSED,
    DETACHED,
    FINISHED
  }

  /** The figures of one input. */
  static final class Input {
    final InputSpec spec;
    final int files;
    final long bytes;
    final int splits;
    final int archives;
    final long openFiles;
    final int filtered;
    final int hidden;

    private Input(InputPlan plan) {
      spec = plan.input;
      files = plan.fileCount();
      bytes = plan.bytes();
      splits = plan.splits().size();
      archives = plan.archives();
      openFiles = plan.openFiles();
      filtered = plan.filteredFiles();
      hidden = plan.hiddenFiles();
    }
  }

  private static final String TAKEN_WHOLE = ", and one reducer must take all of it";

  /** The job that wrote the output; of a workflow, its last step. */
  public final ResolvedJob job;

  final String name;
  public final Ending ending;
  final List<Input> inputs;
  final int reducers;

  /** Of a workflow, the result of each step. */
  public List<RunResult> steps = Collections.emptyList();

  /** The first few splits, each with its size. */
  List<String> firstSplits = Collections.emptyList();

  /** How many keys were sampled, or -1 if the job has no split points. */
  int sampledKeys = -1;

  List<String> splitPoints = Collections.emptyList();

  /** The summary's line. That of a run which has started a job lacks the key's text. */
  public @Nullable String hotKey;

  /** The key that the split points could not cut. */
  @Nullable HotKey sampledHotKey;

  /** Why there are no counters, if there are none. */
  @Nullable String noCounters;

  /** Empty if they are known only by their sum. */
  long[] fileSizes = {};

  int fileCount;
  long fileBytes;

  /** Null without {@code --only-new}. */
  @Nullable NewFiles newFiles;

  /** The relative paths of the earlier files that the run has replaced. */
  List<String> replaced = Collections.emptyList();

  /** The hidden folders that are still in the output. */
  List<String> leftovers = Collections.emptyList();

  /** For a step that others follow, the full paths of all that it has read. */
  public List<String> pathsRead = Collections.emptyList();

  private Path output;
  private @Nullable String jobId;
  private @Nullable Counters counters;
  private Duration elapsed = Duration.ZERO;

  /** The records that a reused step has read, or -1. Its counters may add up two passes. */
  private long read = -1;

  /** The same for the records of its main output. */
  private long written = -1;

  private RunResult(JobPlan plan, Ending ending) {
    this.job = plan.spec;
    this.name = plan.spec.name;
    this.ending = ending;
    this.output = plan.output.path();
    this.inputs = plan.input.each.stream().map(Input::new).collect(toList());
    this.reducers = plan.reducers;
    this.newFiles = plan.newFiles;
  }

  /** A workflow has its first step's input, its last step's output, and the counters of all. */
  public RunResult(String workflow, List<RunResult> steps, Path output, Duration elapsed) {
    RunResult last = steps.get(steps.size() - 1);
    this.job = last.job;
    this.name = workflow;
    this.ending = last.ending;
    this.output = output;
    this.inputs = steps.get(0).inputs;
    this.reducers = last.reducers;
    this.steps = steps;
    this.jobId = last.jobId;
    this.fileSizes = last.fileSizes;
    this.fileCount = last.fileCount;
    this.fileBytes = last.fileBytes;
    this.replaced = last.replaced;
    this.elapsed = elapsed;
  }

  /** For {@code --skip-if-done}, which plans nothing. */
  public RunResult(String name, Path output) {
    this.job =
        new ResolvedJob(
            name,
            Collections.emptyList(),
            new ShuffleSpec(),
            Collections.singletonList(new OutputSpec()));
    this.name = name;
    this.ending = Ending.DONE_BEFORE;
    this.output = output;
    this.inputs = Collections.emptyList();
    this.reducers = 0;
    this.counters = new Counters();
  }

  public static RunResult planned(JobPlan plan) {
    return new RunResult(plan, Ending.PLANNED);
  }

  /** A step that an earlier try of its workflow has finished. */
  public static RunResult reused(
      JobPlan plan, Path output, Counters counters, long read, long written) {
    RunResult result = new RunResult(plan, Ending.REUSED);
    result.output = output;
    result.counters = counters;
    result.read = read;
    result.written = written;
    return result;
  }

  public static RunResult dryRun(JobPlan plan, @Nullable SplitPoints points) throws IOException {
    RunResult result = planned(plan);
    result.noCounters = "this was a dry run";
    result.firstSplits =
        plan.input.splits.stream()
            .limit(Summary.MOST_LISTED)
            .map(split -> Sizes.format(split.getLength()) + "  " + split)
            .collect(toList());
    if (points != null) {
      result.sampledKeys = points.sampled();
      result.splitPoints = points.describe();
      // The plan was asked for, and its split points are keys too.
      result.hotKey = points.hotKey() == null ? null : points.hotKey().named() + TAKEN_WHOLE;
    }
    return result;
  }

  public static RunResult nothingNew(JobPlan plan) {
    RunResult result = new RunResult(plan, Ending.NOTHING_NEW);
    result.counters = new Counters();
    return result;
  }

  public static RunResult detached(JobPlan plan, Job job) {
    RunResult result = new RunResult(plan, Ending.DETACHED);
    result.noCounters = "the job was detached";
    result.jobId = job.getJobID().toString();
    return result;
  }

  /** The job has published, so nothing here may fail. */
  public static RunResult finished(
      JobPlan plan, Job job, @Nullable SplitPoints points, Duration elapsed) {
    RunResult result = new RunResult(plan, Ending.FINISHED);
    result.jobId = job.getJobID().toString();
    result.elapsed = elapsed;
    result.sampledHotKey = points == null ? null : points.hotKey();
    result.hotKey = result.sampledHotKey == null ? null : result.sampledHotKey + TAKEN_WHOLE;
    result.fetchCounters(job);
    try {
      result.measure(plan.output);
      result.leftovers = plan.output.leftovers();
    } catch (IOException e) {
      // Something else is already changing the output.
    }
    return result;
  }

  private void measure(OutputFolder folder) throws IOException {
    fileCount =
        counters == null ? 0 : (int) counter(CounterNames.GROUP, CounterNames.APPENDED_FILES);
    if (fileCount > 0) {
      fileBytes = counter(CounterNames.GROUP, CounterNames.APPENDED_BYTES);
      return;
    }
    OutputFolder.Changes changes = folder.changes();
    fileSizes = changes.fileSizes;
    fileCount = fileSizes.length;
    fileBytes = Arrays.stream(fileSizes).sum();
    replaced = changes.replaced;
  }

  public void fetchCounters(Job submitted) {
    boolean tooMany;
    try {
      counters = submitted.getCounters();
      tooMany = counters != null && counter(CounterNames.GROUP, CounterNames.COUNTERS_DROPPED) > 0;
    } catch (IOException | RuntimeException e) {
      tooMany = e.toString().contains("Too many counter");
    }
    if (tooMany || counters == null) {
      counters = null;
      noCounters =
          (tooMany ? "" : "the cluster no longer has them, or ")
              + "the job has more than mapreduce.job.counters.max allows";
    }
  }

  private Stream<RunResult> jobs() {
    return steps.isEmpty() ? Stream.of(this) : steps.stream().flatMap(RunResult::jobs);
  }

  /** The folders of the side outputs that any of its steps could write. */
  public Set<String> sideFolders() {
    return jobs().flatMap(each -> each.job.sideFolders().stream()).collect(toSet());
  }

  /** The folders of the files that it has replaced, if the output is partitioned. */
  Set<String> replacedPartitions() {
    return replaced.stream()
        .filter(file -> !job.mainOutput().partitionBy.isEmpty() && file.contains("/"))
        .map(file -> file.substring(0, file.lastIndexOf('/')))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public boolean hasCounters() {
    return jobs().allMatch(each -> each.counters != null);
  }

  @Override
  public Counters counters() {
    if (!steps.isEmpty()) {
      Counters all = new Counters();
      steps.forEach(step -> all.incrAllCounters(step.counters()));
      return all;
    }
    if (counters == null) {
      throw new IllegalStateException("There are no counters: " + noCounters + ".");
    }
    return counters;
  }

  @Override
  public long counter(Enum<?> counter) {
    return counter(counter.getDeclaringClass().getName(), counter.name());
  }

  @Override
  public long counter(String group, String counter) {
    return jobs().mapToLong(each -> Internals.counterValue(each.counters(), group, counter)).sum();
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
    return inputs.stream().mapToInt(input -> input.files).sum();
  }

  @Override
  public long inputBytes() {
    return inputs.stream().mapToLong(input -> input.bytes).sum();
  }

  @Override
  public int splits() {
    return inputs.stream().mapToInt(input -> input.splits).sum();
  }

  @Override
  public long recordsRead() {
    return read >= 0
        ? read
        : steps.isEmpty() ? counter(TaskCounter.MAP_INPUT_RECORDS) : steps.get(0).recordsRead();
  }

  @Override
  public long recordsWritten() {
    return mainRecords() + counter(CounterNames.GROUP, CounterNames.NAMED_RECORDS);
  }

  public long mainRecords() {
    return written >= 0
        ? written
        : !steps.isEmpty()
            ? steps.get(steps.size() - 1).mainRecords()
            : counter(
                reducers > 0 ? TaskCounter.REDUCE_OUTPUT_RECORDS : TaskCounter.MAP_OUTPUT_RECORDS);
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
    return fileCount;
  }

  @Override
  public long outputBytes() {
    return fileBytes;
  }

  @Override
  public Duration elapsed() {
    return elapsed;
  }

  @Override
  public String summary() {
    return steps.stream().map(RunResult::summary).collect(joining()) + Summary.of(this);
  }
}
