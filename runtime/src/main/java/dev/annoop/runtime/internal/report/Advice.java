package dev.annoop.runtime.internal.report;

import dev.annoop.runtime.internal.spi.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;

/** What to try, where a job's figures show why it was slow. */
final class Advice {
  /** A shorter stretch is not worth a change. */
  private static final long NOTABLE_MILLIS = 10_000;

  private static final int MANY_TASKS = 50;
  private static final long SMALL_INPUT = 256 * Sizes.MB;

  /** About what a task on a cluster takes before its first record. */
  private static final long TASK_START_MILLIS = 3000;

  private final JobRecord job;

  private final List<String> lines;
  private final String prefix;

  private Advice(JobRecord job, String prefix, List<String> lines) {
    this.job = job;
    this.prefix = prefix;
    this.lines = lines;
  }

  static List<String> of(RunRecord run) {
    List<String> lines = new ArrayList<>();
    for (RunRecord step : run.jobs()) {
      if (step.job().isPlanned()) {
        Advice advice = new Advice(step.job(), run.hasSteps() ? step.name + ": " : "", lines);
        advice.onReducers();
        advice.onMappers();
        advice.onStartUp(step);
        Timeline.phasesOf(step).forEach(phase -> advice.onPhase(phase, step.ended - step.started));
      }
    }
    return lines;
  }

  private void add(boolean applies, String format, Object... details) {
    if (applies) {
      lines.add(prefix + String.format(Locale.ROOT, format, details));
    }
  }

  private void onReducers() {
    LongSummaryStatistics records =
        job.timeline.tasks.stream()
            .filter(task -> !task.isMap())
            .mapToLong(task -> task.records)
            .summaryStatistics();
    double skew = records.getMax() / Math.max(1, records.getAverage());
    boolean uneven = skew >= 1.5 && records.getMax() >= 1000;
    if (!job.keysToReport().isEmpty()) {
      add(
          uneven,
          "%s, so one reducer had %.1f times the mean. More reducers will not help. %s",
          job.keysToReport().get(0).named(),
          skew,
          job.spec().shuffle.held != null
              ? "Make the smaller side a @CacheFile, or leave that key out in the mapper if it"
                  + " stands for a missing value."
              : "Use @Aggregate or a combiner, or leave that key out in the mapper if it stands for"
                  + " a missing value.");
    } else {
      add(
          uneven && job.spec().shuffle.partitioner != null,
          "One reducer had %.1f times the mean, and no key is hot. Look at the partitioner.",
          skew);
    }
  }

  private void onMappers() {
    long[] millis =
        job.timeline.tasks.stream()
            .filter(Timeline.Task::isMap)
            .mapToLong(task -> task.end - task.start)
            .sorted()
            .toArray();
    if (millis.length > 0) {
      long median = millis[(millis.length - 1) / 2];
      long longest = millis[millis.length - 1];
      add(
          millis.length >= MANY_TASKS && job.inputBytes() / millis.length < 8 * Sizes.MB,
          "%s had %s each. %s",
          Sizes.count(millis.length, "map task"),
          Sizes.format(job.inputBytes() / millis.length),
          job.spec().inputs.stream().allMatch(input -> input.combined)
              ? "Raise --max-split-size."
              : "Add @CombineSmallFiles, so that a task reads many files.");
      add(
          longest > NOTABLE_MILLIS && longest > 3 * median,
          "One map task took %s, and half of them %s or less. A large gzip file or archive cannot"
              + " be cut; store such input in smaller files.",
          ReportPage.time(longest),
          ReportPage.time(median));
    }
  }

  /**
   * Containers and their JVMs take so long to start that a small input is done sooner on the
   * client.
   */
  private void onStartUp(RunRecord step) {

    add(
        job.isOnCluster
            && !job.timeline.tasks.isEmpty()
            && job.inputBytes() < SMALL_INPUT
            && isMostlyStartUp(Timeline.phasesOf(step), step.ended - step.started),
        "Most of the run's %s went to starting it on the cluster. For so little input, -jt local"
            + " runs it on the client.",
        ReportPage.time(step.ended - step.started));
  }

  static boolean isMostlyStartUp(List<Timeline.Phase> phases, long jobMillis) {
    long working = 0;
    for (Timeline.Phase phase : phases) {
      if (phase.name.matches("plan|sample")) {
        working += phase.end - phase.start;
      } else if (phase.name.matches("map|reduce")) {
        working += Math.max(0, phase.end - phase.start - TASK_START_MILLIS);
      }
    }
    return 2 * working < jobMillis;
  }

  private void onPhase(Timeline.Phase phase, long jobMillis) {
    long millis = phase.end - phase.start;
    if (millis > NOTABLE_MILLIS && 2 * millis > jobMillis) {
      String time = ReportPage.time(millis);
      add(
          phase.name.equals("plan"),
          "Listing and planning took %s. Name fewer folders, use --where on a partition column, or"
              + " compact the input.",
          time);
      add(
          phase.name.equals("start"),
          "The job waited %s for its first task. Look at its queue.",
          time);
      add(
          phase.name.equals("reduce") && job.reducers == 1,
          "The only reducer took %s. Try --reducers auto, or a number.",
          time);
    }
  }
}
