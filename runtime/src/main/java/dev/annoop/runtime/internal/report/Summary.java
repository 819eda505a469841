package dev.annoop.runtime.internal.report;

import static java.util.stream.Collectors.joining;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.sink.Changes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.jspecify.annotations.Nullable;

/** The labelled lines of a plan or a summary. */
public final class Summary {
  static final int MOST_LISTED = 20;
  private static final long NOTABLE_SETUP_MILLIS = 500;
  private static final String TAKEN_WHOLE = ", and one reducer must take all of it";

  static final Pattern HADOOPS_COUNTERS =
      Pattern.compile(
          "org\\.apache\\.hadoop\\.mapreduce\\.((Job|Task|FileSystem)Counter|lib\\..*FormatCounter)|Shuffle"
              + " Errors");

  private final StringBuilder text = new StringBuilder();

  private Summary(String title) {
    text.append(title).append(System.lineSeparator());
  }

  /** Of a workflow, only the line that follows the summaries of its steps. */
  public static String of(RunRecord run) {
    String finished =
        String.format(
            Locale.ROOT, "%s finished in %.1f s", run.name, run.elapsed().toMillis() / 1e3);
    int steps = run.finishedSteps().size();
    if (steps > 0) {
      return run.status == RunRecord.Status.NOTHING_NEW
          ? ""
          : new Summary(finished + ", after " + Sizes.count(steps, "step")).toString();
    }
    switch (run.status) {
      case SUBMITTED:
        return new Summary(run.jobId().get()).toString();
      case NOTHING_NEW:
        Summary nothing = new Summary(run.name + " has found nothing new");
        run.job().notNew.forEach(nothing::add);
        return nothing.toString();
      case DONE_BEFORE:
        return new Summary(
                run.name
                    + " has nothing to do: "
                    + UserPaths.display(run.output())
                    + " is complete")
            .toString();
      case REUSED:
        return new Summary(run.name + " is kept from an earlier try").toString();
      case DRY_RUN:
        return plan(run, run.job());
      default:
        return finished(finished, run, run.job());
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }

  private static String plan(RunRecord run, JobRecord job) {
    Summary summary = new Summary(run.name + " (dry run)");
    summary.inputs(job);
    summary.add("Splits", job.firstSplits, job.splits());
    summary.add("Reducers", job.reducers == 0 ? "none" : Integer.toString(job.reducers));
    if (job.sampledKeys >= 0) {
      summary.add("Sample", Sizes.count(job.sampledKeys, "key"));
      summary.add("Split points", job.splitPoints);
      // The plan was asked for, and its split points are keys too.
      summary.add(
          "Hot key", job.sampledHotKey == null ? null : job.sampledHotKey.named() + TAKEN_WHOLE);
    }
    summary.add("Output", UserPaths.display(run.output()));
    return summary.toString();
  }

  private static String finished(String title, RunRecord result, JobRecord job) {
    Summary summary = new Summary(title);
    // A step's own folder is private, and its side outputs end up in the workflow's.
    boolean published = job.spec().mainOutput().step == null;
    String output = published ? UserPaths.display(result.output()) : "OUTPUT";
    summary.inputs(job);
    if (job.hasCounters()) {
      summary.add(
          "Records",
          String.format(
              Locale.ROOT, "%,d read, %,d written", result.recordsRead(), result.recordsWritten()));
      if (result.skippedFiles() + result.skippedRecords() > 0) {
        summary.add(
            "Bad input",
            Sizes.count(result.skippedFiles(), "file")
                + " and "
                + Sizes.count(result.skippedRecords(), "record")
                + " skipped; see "
                + output
                + "/"
                + SkipLists.FOLDER);
      }
      long ignoredLines = result.counter(CounterNames.GROUP, CounterNames.LINES_PASSED_OVER);
      if (ignoredLines > 0) {
        summary.add(
            "Passed over",
            Sizes.count(ignoredLines, "line")
                + ": titles, empty rows or repeated headers; with a dialect stated, every line is a"
                + " row");
      }
      for (OutputSpec side : job.spec().sideOutputs()) {
        long count = result.counter(CounterNames.SIDE_GROUP, side.name);
        summary.add(
            "Side output",
            count == 0
                ? null
                : Sizes.count(count, "record") + " in " + output + "/" + side.folder());
      }
    }
    if (!job.changes.merged.isEmpty()) {
      summary.add(
          "Merged",
          job.changes.merged.entrySet().stream()
              .map(
                  rows ->
                      String.format(Locale.ROOT, "%,d %s", rows.getValue(), rows.getKey().word()))
              .collect(joining(", ")));
    }
    summary.parts(job.changes);
    summary.replaced(job.changes.replaced, job.replacedPartitions());
    if (job.sampledHotKey != null || !job.hotKeys.isEmpty()) {
      summary.add(
          "Hot key",
          (job.sampledHotKey != null ? job.sampledHotKey + TAKEN_WHOLE : job.hotKeys.get(0))
              + "; --report names it");
    }
    if (job.hasCounters()) {
      summary.counters(
          job, job.spec().inputs.stream().anyMatch(input -> input.combined && input.mapperPerFile));
    } else {
      summary.add("Counters", "none: " + job.noCounters);
    }
    summary.add("Left hidden", job.leftovers);
    summary.add("Output", published ? output : null);
    return summary.toString();
  }

  private void inputs(JobRecord job) {
    for (JobRecord.Input input : job.inputs) {

      add(
          "Input",
          (input.name.isEmpty() ? "" : input.name + ": ")
              + Sizes.count(input.files, "file")
              + ", "
              + Sizes.format(input.bytes)
              + " in "
              + Sizes.count(input.splits, "split"));
      input.notes.forEach(this::add);
    }
    job.notNew.forEach(this::add);
  }

  private void parts(Changes parts) {
    String balance =
        parts.files > 1 && parts.largest > 0
            ? String.format(
                Locale.ROOT,
                "; the largest is %.2f times the mean",
                parts.largest / (parts.bytes / (double) parts.files))
            : "";
    if (parts.files > 0) {
      add("Parts", Sizes.count(parts.files, "file") + ", " + Sizes.format(parts.bytes) + balance);
    }
  }

  private void replaced(List<String> files, List<String> folders) {
    if (files.isEmpty()) {
      return;
    }
    add(
        "Replaced",
        Sizes.count(files.size(), "file")
            + (folders.isEmpty() ? "" : " in " + Sizes.count(folders.size(), "partition")));
    add("", folders.subList(0, Math.min(MOST_LISTED, folders.size())), folders.size());
  }

  private void counters(JobRecord result, boolean mapperPerFile) {
    long quoted = result.counter(CounterNames.GROUP, CounterNames.QUOTED_FIELDS);
    if (quoted > 0) {
      add(
          "Quoted",
          Sizes.count(quoted, "field")
              + "; @OutputDelimiter(quote = false) writes them as they are");
    }
    long setup = result.counter(CounterNames.GROUP, CounterNames.SETUP_MILLIS);
    long all = result.counter(CounterNames.GROUP, CounterNames.MAPPER_MILLIS);
    if (mapperPerFile && setup >= NOTABLE_SETUP_MILLIS && 2 * setup > all) {
      add(
          "Setup",
          "setup() took "
              + 100 * setup / all
              + "% of the map time; @CombineSmallFiles(mapperPerFile = false) runs it once a task");
    }

    List<String> own = new ArrayList<>();
    for (CounterGroup group : result.counters()) {
      String name = group.getName();
      if (!name.equals(CounterNames.GROUP)
          && !name.equals(CounterNames.SIDE_GROUP)
          && !HADOOPS_COUNTERS.matcher(name).matches()) {
        String shortName = name.replaceFirst("^([a-z0-9_]+\\.)+(?=[A-Z])", "").replace('$', '.');
        group.forEach(
            counter ->
                own.add(
                    String.format(
                        Locale.ROOT,
                        "%s.%s = %,d",
                        shortName,
                        counter.getName(),
                        counter.getValue())));
      }
    }
    add("Counters", own);
  }

  private void add(String label, List<String> first, int all) {
    add(label, first);
    add("", all > first.size() ? "and " + Sizes.count(all - first.size(), "other") : null);
  }

  private void add(String label, List<String> lines) {
    for (int i = 0; i < lines.size(); i++) {
      add(i == 0 ? label : "", lines.get(i));
    }
  }

  private void add(String label, @Nullable String line) {
    if (line != null) {
      text.append(String.format("  %-13s %s%n", label, line));
    }
  }
}
