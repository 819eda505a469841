package dev.annoop.runtime.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.engine.WiredJob;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.output.JobOutput;
import dev.annoop.runtime.internal.plan.JobPlan;
import dev.annoop.runtime.internal.sample.HotKey;
import dev.annoop.runtime.internal.sample.SplitPoints;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.sink.Changes;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The figures of one Hadoop job: first those of its plan, and then what it has done. */
public final class JobRecord {
  /** The figures of one input. The plan itself is too large to keep. */
  static final class Input {
    final String name;
    final int files;
    final long bytes;
    final int splits;
    final Map<String, String> notes;

    private Input(InputPlan plan) {
      name = plan.input.name;
      files = plan.fileCount;
      bytes = plan.bytes;
      splits = plan.splits().size();
      notes = plan.input.isFed() ? Collections.emptyMap() : plan.scan.notes();
    }
  }

  public final Timeline timeline = new Timeline();

  private @Nullable ResolvedJob spec;
  List<Input> inputs = Collections.emptyList();
  int reducers;

  boolean isOnCluster;

  /** What {@code --only-new} has left out, by the label of the summary's line. */
  Map<String, String> notNew = Collections.emptyMap();

  // Only a dry run has these.
  List<String> firstSplits = Collections.emptyList();
  List<String> splitPoints = Collections.emptyList();

  /** How many keys were sampled, or -1 if the job has no split points. */
  int sampledKeys = -1;

  /** The key that the split points could not cut. */
  @Nullable HotKey sampledHotKey;

  /** Null until Hadoop has the job. */
  @Nullable String id;

  /** Whether Hadoop sends the end notification for it. */
  private boolean notifies;

  List<HotKey> hotKeys = Collections.emptyList();
  Changes changes = Changes.UNKNOWN;

  /** The hidden folders that are still in the output. */
  List<String> leftovers = Collections.emptyList();

  /** Those that it has published. Only a run that writes a report asks for them. */
  private List<String> partitions = Collections.emptyList();

  private @Nullable Counters counters;

  /** Why there are no counters, if there are none. */
  String noCounters = "the job was detached";

  // The counters of a reused step may add up two passes, so it is told these. Any other has -1.
  private long read = -1;
  private long written = -1;

  public void planned(JobPlan plan) {
    isOnCluster = !plan.engine.isLocal();
    spec = plan.spec;
    inputs = plan.input.each.stream().map(Input::new).collect(toList());
    reducers = plan.reducers;
    notNew = plan.newFiles == null ? notNew : plan.newFiles.notes();
  }

  public void sampled(@Nullable SplitPoints points) {
    sampledHotKey = points == null ? null : points.hotKey();
  }

  public void dryRun(JobPlan plan, @Nullable SplitPoints points) throws IOException {
    noCounters = "this was a dry run";
    firstSplits =
        plan.input.splits.stream()
            .limit(Summary.MOST_LISTED)
            .map(split -> Sizes.format(split.getLength()) + "  " + split)
            .collect(toList());
    sampled(points);
    if (points != null) {
      sampledKeys = points.sampled();
      splitPoints = points.describe();
    }
  }

  /** For a job that need not run, since an earlier try has, or since it has no input. */
  public void notRun(Counters earlier, long recordsRead, long mainRecords) {
    counters = earlier;
    read = recordsRead;
    written = mainRecords;
  }

  public void submitted(Job job) {
    id = job.getJobID().toString();
    notifies = job.getConfiguration().get(MRJobConfig.MR_JOB_END_NOTIFICATION_URL) != null;
  }

  /** The id under which the client must send the end notification, if no job of the run has. */
  public static Optional<String> unnotified(RunRecord run) {
    return run.planned().anyMatch(job -> job.notifies)
        ? Optional.empty()
        : run.planned()
            .map(job -> job.id)
            .filter(Objects::nonNull)
            .reduce((earlier, later) -> later);
  }

  /** Notes what the job has done, while Hadoop still knows. */
  public void takeStock(WiredJob wired, boolean wantsDetails) {
    hotKeys = reducers == 0 ? hotKeys : HotKey.of(wired.job, wired.runtime);
    if (wantsDetails) {
      fetchDetails(wired);
    }
    fetchCounters(wired.job);
  }

  /** A cluster with no history server may have forgotten them. */
  private void fetchDetails(WiredJob wired) {
    try {
      byte[] note =
          wired
              .runtime
              .notes(Destination.PARTITIONS_NOTE, wired.job.getConfiguration())
              .get(Destination.PARTITIONS_NOTE);
      if (note != null && note.length > 0) {
        partitions = Arrays.asList(new String(note, UTF_8).split("\n", -1));
      }
      timeline.fetchTasks(wired);
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(getClass()).warn("Cannot learn the tasks of {}", id, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void fetchCounters(Job submitted) {
    boolean tooMany;
    try {
      counters = submitted.getCounters();
      tooMany = counters != null && counter(CounterNames.GROUP, CounterNames.COUNTERS_DROPPED) > 0;
    } catch (IOException | RuntimeException e) {
      tooMany = e.toString().contains("Too many counter");
    }
    counters = tooMany ? null : counters;
    noCounters =
        (tooMany ? "" : "the cluster no longer has them, or ")
            + "the job has more than mapreduce.job.counters.max allows";
  }

  /** Has the output commit, and notes what that has changed. */
  public void commit(JobOutput output) throws IOException {
    changes = output.commit(counters);
    try {
      leftovers = output.leftovers();
    } catch (IOException e) {
      // Something else is already changing the output.
    }
  }

  boolean isPlanned() {
    return spec != null;
  }

  ResolvedJob spec() {
    return requireNonNull(spec);
  }

  int inputFiles() {
    return inputs.stream().mapToInt(input -> input.files).sum();
  }

  long inputBytes() {
    return inputs.stream().mapToLong(input -> input.bytes).sum();
  }

  int splits() {
    return inputs.stream().mapToInt(input -> input.splits).sum();
  }

  boolean hasCounters() {
    return counters != null;
  }

  Counters counters() {
    if (counters == null) {
      throw new IllegalStateException("There are no counters: " + noCounters + ".");
    }
    return counters;
  }

  long counter(String group, String name) {
    return Internals.counterValue(counters(), group, name);
  }

  long recordsRead() {
    return read >= 0
        ? read
        : counter(TaskCounter.class.getName(), TaskCounter.MAP_INPUT_RECORDS.name());
  }

  long mainRecords() {
    TaskCounter last =
        reducers > 0 ? TaskCounter.REDUCE_OUTPUT_RECORDS : TaskCounter.MAP_OUTPUT_RECORDS;
    return written >= 0 ? written : counter(TaskCounter.class.getName(), last.name());
  }

  /** The folders of the files that it has replaced, if the output is partitioned. */
  List<String> replacedPartitions() {
    return changes.replaced.stream()
        .filter(file -> !spec().mainOutput().partitionBy.isEmpty() && file.contains("/"))
        .map(file -> file.substring(0, file.lastIndexOf('/')))
        .distinct()
        .sorted()
        .collect(toList());
  }

  /** The other partitions that it has written. */
  List<String> addedPartitions() {
    Set<String> replaced = new HashSet<>(replacedPartitions());
    return partitions.stream().filter(folder -> !replaced.contains(folder)).collect(toList());
  }

  /** The hot keys that the tasks have shown, or else the one that the sample for the sort has. */
  public List<HotKey> keysToReport() {
    return hotKeys.isEmpty() && sampledHotKey != null && sampledKeys < 0
        ? Collections.singletonList(sampledHotKey)
        : hotKeys;
  }
}
