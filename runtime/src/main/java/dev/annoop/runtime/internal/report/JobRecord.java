package dev.annoop.runtime.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.engine.WiredJob;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.sample.HotKey;
import dev.annoop.runtime.internal.settings.Destination;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What is known of one job of a run, whether it has succeeded or not. Times are milliseconds since
 * 1970.
 */
public final class JobRecord {
  /** A stretch of the job's time. */
  static final class Phase {
    final String name;
    final long start;
    final long end;

    Phase(String name, long start, long end) {
      this.name = name;
      this.start = start;
      this.end = Math.max(start, end);
    }
  }

  /** One task, by its last attempt. */
  static final class Task {
    final TaskID id;
    final boolean succeeded;
    final long start;
    final long end;
    final long records;
    final long bytes;

    Task(TaskID id, boolean succeeded, long start, long end, long records, long bytes) {
      this.id = id;
      this.succeeded = succeeded;
      this.start = start;
      this.end = end > 0 ? end : System.currentTimeMillis();
      this.records = records;
      this.bytes = bytes;
    }

    boolean isMap() {
      return id.getTaskType() == TaskType.MAP;
    }
  }

  public final String title;
  final long started = System.currentTimeMillis();

  /** When sampling began, or 0 if there was none. */
  public long sampled;

  public long submitted;
  public long ended;

  /** Null until the job is planned. Until it has succeeded, it has only the plan's figures. */
  public @Nullable RunResult result;

  /** Null until Hadoop has the job. */
  public @Nullable String jobId;

  /** Whether Hadoop sends the end notification for it. */
  public boolean notifies;

  public List<HotKey> hotKeys = Collections.emptyList();

  // Only for a report.
  final List<Task> tasks = new ArrayList<>();
  List<String> partitions = Collections.emptyList();

  public JobRecord(String title) {
    this.title = title;
  }

  /** Asks for what only a report shows. A cluster with no history server may have forgotten it. */
  public void fetchDetails(WiredJob wired) {
    try {
      byte[] note =
          wired
              .runtime
              .notes(Destination.PARTITIONS_NOTE, wired.job.getConfiguration())
              .get(Destination.PARTITIONS_NOTE);
      partitions =
          note == null || note.length == 0
              ? partitions
              : Arrays.asList(new String(note, UTF_8).split("\n", -1));
      if (wired.runtime.plan.placement.sharesJvm) {
        wired
            .runtime
            .tasks()
            .forEach(
                task ->
                    tasks.add(
                        new Task(
                            task.attempt.getTaskID(),
                            task.endedAt > 0,
                            task.startedAt,
                            task.endedAt,
                            task.inputRecords.getValue(),
                            task.inputBytes.getValue())));
      } else {
        Internals.startedTasks(wired.job, this::add);
      }
      tasks.sort(Comparator.comparing(task -> task.id));
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(getClass()).warn("Cannot learn the tasks of {}", jobId, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void add(TaskID id, boolean succeeded, long start, long end, Counters counters) {
    boolean map = id.getTaskType() == TaskType.MAP;
    tasks.add(
        new Task(
            id,
            succeeded,
            start,
            end,
            counters
                .findCounter(map ? TaskCounter.MAP_INPUT_RECORDS : TaskCounter.REDUCE_INPUT_RECORDS)
                .getValue(),
            (map
                    ? counters.findCounter(FileInputFormatCounter.BYTES_READ)
                    : counters.findCounter(TaskCounter.REDUCE_SHUFFLE_BYTES))
                .getValue()));
  }

  /** The phases that the job has reached. Mapping and reducing may overlap. */
  List<Phase> phases() {
    List<Phase> phases = new ArrayList<>();
    long afterSampling = submitted > 0 ? submitted : ended;
    phases.add(new Phase("plan", started, sampled > 0 ? sampled : afterSampling));
    if (sampled > 0) {
      phases.add(new Phase("sample", sampled, afterSampling));
    }
    if (submitted > 0) {
      phases.add(
          new Phase(
              tasks.isEmpty() ? "run" : "start",
              submitted,
              tasks.stream().mapToLong(task -> task.start).min().orElse(ended)));
      addTasks("map", Task::isMap, phases);
      addTasks("reduce", task -> !task.isMap(), phases);
      tasks.stream()
          .mapToLong(task -> task.end)
          .max()
          .ifPresent(last -> phases.add(new Phase("finish", last, ended)));
    }
    return phases;
  }

  private void addTasks(String name, Predicate<Task> kind, List<Phase> phases) {
    tasks.stream()
        .filter(kind)
        .mapToLong(task -> task.start)
        .min()
        .ifPresent(
            start ->
                phases.add(
                    new Phase(
                        name,
                        start,
                        tasks.stream()
                            .filter(kind)
                            .mapToLong(task -> task.end)
                            .max()
                            .orElse(start))));
  }

  /** The hot keys that the tasks have shown, or else the one that the sample for the sort has. */
  public List<HotKey> keysToReport() {
    return hotKeys.isEmpty() && result != null && result.sampledHotKey != null
        ? Collections.singletonList(result.sampledHotKey)
        : hotKeys;
  }
}
