package dev.annoop.runtime.internal.report;

import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.jspecify.annotations.Nullable;

/** The labelled lines of a plan or a summary. */
public final class Summary {
  static final int MOST_LISTED = 20;
  private static final long NOTABLE_SETUP_MILLIS = 500;

  static final Pattern HADOOPS_COUNTERS =
      Pattern.compile(
          "org\\.apache\\.hadoop\\.mapreduce\\.((Job|Task|FileSystem)Counter|lib\\..*FormatCounter)|Shuffle"
              + " Errors");

  private final StringBuilder text = new StringBuilder();

  private Summary(String title) {
    text.append(title).append(System.lineSeparator());
  }

  /** Of a workflow, only the line that follows the summaries of its steps. */
  public static String of(RunResult result) {
    String finished =
        String.format(
            Locale.ROOT, "%s finished in %.1f s", result.name, result.elapsed().toMillis() / 1e3);
    if (!result.steps.isEmpty()) {
      if (result.ending == RunResult.Ending.NOTHING_NEW) {
        return "";
      }
      return finished
          + ", after "
          + Sizes.count(result.steps.size(), "step")
          + System.lineSeparator();
    }
    switch (result.ending) {
      case DETACHED:
        return result.jobId().get() + System.lineSeparator();
      case NOTHING_NEW:
        Summary nothing = new Summary(result.name + " has found nothing new");
        nothing.passedOver(result.newFiles);
        return nothing.text.toString();
      case DONE_BEFORE:
        return result.name
            + " has nothing to do: "
            + UserPaths.display(result.output())
            + " is complete"
            + System.lineSeparator();
      case REUSED:
        return result.name + " is kept from an earlier try" + System.lineSeparator();
      case PLANNED:
        return plan(result);
      default:
        return finished(finished, result);
    }
  }

  private static String plan(RunResult result) {
    Summary summary = new Summary(result.name + " (dry run)");
    result.inputs.forEach(summary::input);
    summary.passedOver(result.newFiles);
    summary.add("Splits", result.firstSplits, result.splits());
    summary.add("Reducers", result.reducers == 0 ? "none" : Integer.toString(result.reducers));
    if (result.sampledKeys >= 0) {
      summary.add("Sample", Sizes.count(result.sampledKeys, "key"));
      summary.add("Split points", result.splitPoints);
      summary.add("Hot key", result.hotKey);
    }
    summary.add("Output", UserPaths.display(result.output()));
    return summary.text.toString();
  }

  private static String finished(String title, RunResult result) {
    Summary summary = new Summary(title);
    Optional<String> noCounters = Optional.ofNullable(result.noCounters);
    // A step's own folder is private, and its side outputs end up in the workflow's.
    boolean published = result.job.mainOutput().step == null;
    String output = published ? UserPaths.display(result.output()) : "OUTPUT";
    result.inputs.forEach(summary::input);
    summary.passedOver(result.newFiles);
    if (!noCounters.isPresent()) {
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
      for (OutputSpec side : result.job.sideOutputs()) {
        long count = result.counter(CounterNames.SIDE_GROUP, side.name);
        summary.add(
            "Side output",
            Sizes.count(count, "record")
                + (count == 0 ? " for " + side.name : " in " + output + "/" + side.folder()));
      }
    }
    summary.parts(result);
    summary.replaced(result.replaced, new ArrayList<>(result.replacedPartitions()));
    summary.add("Hot key", result.hotKey == null ? null : result.hotKey + "; --report names it");
    if (noCounters.isPresent()) {
      summary.add("Counters", "none: " + noCounters.get());
    } else {
      summary.counters(
          result,
          result.job.inputs.stream().anyMatch(input -> input.combined && input.mapperPerFile));
    }
    summary.add("Left hidden", result.leftovers);
    summary.add("Output", published ? output : null);
    return summary.text.toString();
  }

  private void passedOver(@Nullable NewFiles files) {
    if (files != null) {
      String moved =
          files.moved == 0
              ? ""
              : String.format(Locale.ROOT, ", %,d of them under another name", files.moved);
      add(
          "Read before",
          files.readBefore == 0 ? null : Sizes.count(files.readBefore, "file") + moved);
      add(
          "Waiting",
          files.waiting == 0
              ? null
              : Sizes.count(files.waiting, "file") + ", still open or too young");
      add("Changed", files.skipped == 0 ? null : Sizes.count(files.skipped, "file") + ", left out");
    }
  }

  private void input(RunResult.Input input) {
    add(
        "Input",
        (input.spec.name.isEmpty() ? "" : input.spec.name + ": ")
            + Sizes.count(input.files, "file")
            + ", "
            + Sizes.format(input.bytes)
            + " in "
            + Sizes.count(input.splits, "split"));
    if (input.archives > 0) {
      add("Archives", Sizes.count(input.archives, "file") + ", read member by member");
    }
    if (input.openFiles > 0) {
      add(
          "Still open",
          Sizes.count(input.openFiles, "file") + ", read up to the last whole record");
    }
    if (input.filtered + input.hidden > 0 && !input.spec.source().isStepOutput()) {
      add(
          "Skipped",
          String.format(Locale.ROOT, "%,d filtered out, %,d hidden", input.filtered, input.hidden));
    }
  }

  private void parts(RunResult result) {
    long[] sizes = result.fileSizes;
    LongSummaryStatistics parts = Arrays.stream(sizes).summaryStatistics();
    String balance =
        sizes.length > 1 && parts.getSum() > 0
            ? String.format(
                Locale.ROOT,
                "; the largest is %.2f times the mean",
                parts.getMax() / parts.getAverage())
            : "";
    add(
        "Parts",
        Sizes.count(result.fileCount, "file") + ", " + Sizes.format(result.fileBytes) + balance);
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

  private void counters(RunResult result, boolean mapperPerFile) {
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
