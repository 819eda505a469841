package dev.annoop.runtime.internal.report;

import dev.annoop.runtime.internal.engine.WiredJob;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.job.TaskRuntime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;

/** When one job's phases and tasks ran, in milliseconds since 1970. */
public final class Timeline {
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

  /** When sampling began, or 0 if there was none. */
  private long sampled;

  private long submitted;

  /** Only a run that writes a report asks for them. */
  final List<Task> tasks = new ArrayList<>();

  public void noteSampling() {
    sampled = System.currentTimeMillis();
  }

  public void noteSubmission() {
    submitted = System.currentTimeMillis();
  }

  void fetchTasks(WiredJob wired) throws IOException, InterruptedException {
    if (wired.runtime.plan.placement.sharesJvm) {
      for (TaskRuntime task : wired.runtime.tasks()) {
        tasks.add(
            new Task(
                task.attempt.getTaskID(),
                task.endedAt > 0,
                task.startedAt,
                task.endedAt,
                task.inputRecords.getValue(),
                task.inputBytes.getValue()));
      }
    } else {
      Internals.startedTasks(wired.job, this::add);
    }
    tasks.sort(Comparator.comparing(task -> task.id));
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
  static List<Phase> phasesOf(RunRecord step) {
    Timeline times = step.job().timeline;
    List<Phase> phases = new ArrayList<>();
    long afterSampling = times.submitted > 0 ? times.submitted : step.ended;
    phases.add(new Phase("plan", step.started, times.sampled > 0 ? times.sampled : afterSampling));
    if (times.sampled > 0) {
      phases.add(new Phase("sample", times.sampled, afterSampling));
    }
    Optional<Phase> all = times.span("", task -> true);
    if (times.submitted > 0) {
      phases.add(
          new Phase(
              all.isPresent() ? "start" : "run",
              times.submitted,
              all.map(span -> span.start).orElse(step.ended)));
    }
    times.span("map", Task::isMap).ifPresent(phases::add);
    times.span("reduce", task -> !task.isMap()).ifPresent(phases::add);
    all.ifPresent(span -> phases.add(new Phase("finish", span.end, step.ended)));
    return phases;
  }

  /** From the first start of such a task to the last end. */
  private Optional<Phase> span(String name, Predicate<Task> kind) {
    return tasks.stream()
        .filter(kind)
        .map(task -> new Phase(name, task.start, task.end))
        .reduce(
            (one, other) ->
                new Phase(name, Math.min(one.start, other.start), Math.max(one.end, other.end)));
  }
}
