package dev.annoop.runtime.internal.exec;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.listing.Listing;
import dev.annoop.runtime.internal.plan.JobPlan;
import dev.annoop.runtime.internal.sample.SplitPoints;
import dev.annoop.runtime.internal.skip.SkipLedger;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.split.InputPlan;
import dev.annoop.runtime.internal.split.PieceGroup;
import dev.annoop.runtime.internal.task.Counts;
import dev.annoop.runtime.internal.text.Sizes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.jspecify.annotations.Nullable;

/** The labelled lines of a plan or a summary. */
final class Report {
  private static final int MOST_LISTED = 20;
  private static final long NOTABLE_SETUP_MILLIS = 500;

  private static final Pattern HADOOPS_COUNTERS =
      Pattern.compile(
          "org\\.apache\\.hadoop\\.mapreduce\\.((Job|Task|FileSystem)Counter|lib\\..*FormatCounter)|Shuffle"
              + " Errors");

  private final StringBuilder text = new StringBuilder();

  private Report(String title) {
    text.append(title).append(System.lineSeparator());
  }

  static String plan(JobPlan plan, @Nullable SplitPoints points) throws IOException {
    Report report = new Report(plan.spec.name + " (dry run)");
    plan.input.each.forEach(report::input);
    List<PieceGroup> all = plan.input.splits;
    List<String> splits =
        all.stream()
            .limit(MOST_LISTED)
            .map(split -> Sizes.format(split.getLength()) + "  " + split)
            .collect(Collectors.toCollection(ArrayList::new));
    if (all.size() > splits.size()) {
      splits.add("and " + Sizes.count(all.size() - splits.size(), "other"));
    }
    report.add("Splits", splits);
    report.add("Reducers", plan.reducers == 0 ? "none" : Integer.toString(plan.reducers));
    if (points != null) {
      report.add("Sample", Sizes.count(points.sampled(), "key"));
      report.add("Split points", points.describe());
      report.add("Hot key", points.hotKey());
    }
    report.add("Output", plan.output.toString());
    return report.text.toString();
  }

  static String summary(
      JobPlan plan, Outcome outcome, @Nullable SplitPoints points, List<String> leftovers) {
    Report report =
        new Report(
            String.format(
                Locale.ROOT,
                "%s finished in %.1f s",
                plan.spec.name,
                outcome.elapsed().toMillis() / 1e3));
    Optional<String> noCounters = outcome.noCounters();
    // A step's own folder is private, and its side outputs end up in the workflow's.
    boolean published = plan.spec.mainOutput().step == null;
    String output = published ? plan.output.toString() : "OUTPUT";
    plan.input.each.forEach(report::input);
    if (!noCounters.isPresent()) {
      report.add(
          "Records",
          String.format(
              Locale.ROOT,
              "%,d read, %,d written",
              outcome.recordsRead(),
              outcome.recordsWritten()));
      if (outcome.skippedFiles() + outcome.skippedRecords() > 0) {
        report.add(
            "Bad input",
            Sizes.count(outcome.skippedFiles(), "file")
                + " and "
                + Sizes.count(outcome.skippedRecords(), "record")
                + " skipped; see "
                + output
                + "/"
                + SkipLedger.FOLDER);
      }
      long passedOver = outcome.counter(Counts.GROUP, Counts.LINES_PASSED_OVER);
      if (passedOver > 0) {
        report.add(
            "Passed over",
            Sizes.count(passedOver, "line")
                + ": titles, empty rows or repeated headers; with a dialect stated, every line is a"
                + " row");
      }
      for (OutputSpec side : plan.spec.sideOutputs()) {
        long count = outcome.counter(Counts.SIDE_GROUP, side.name);
        report.add(
            "Side output",
            Sizes.count(count, "record")
                + (count == 0 ? " for " + side.name : " in " + output + "/" + side.folder()));
      }
    }
    report.parts(outcome.fileSizes());
    report.replaced(outcome.replaced, !plan.spec.mainOutput().partitionBy.isEmpty());
    report.add("Hot key", points == null ? null : points.hotKey());
    if (noCounters.isPresent()) {
      report.add("Counters", "none: " + noCounters.get());
    } else {
      report.counters(
          outcome,
          plan.spec.inputs.stream().anyMatch(input -> input.combined && input.mapperPerFile));
    }
    report.add("Left hidden", leftovers);
    report.add("Output", published ? output : null);
    return report.text.toString();
  }

  private void input(InputPlan plan) {
    Listing listing = plan.listing();
    add(
        "Input",
        (plan.input.name.isEmpty() ? "" : plan.input.name + ": ")
            + Sizes.count(listing.files().size(), "file")
            + ", "
            + Sizes.format(plan.bytes())
            + " in "
            + Sizes.count(plan.splits().size(), "split"));
    if (plan.archives() > 0) {
      add("Archives", Sizes.count(plan.archives(), "file") + ", read member by member");
    }
    long growing = listing.files().stream().filter(file -> file.growing).count();
    if (growing > 0) {
      add("Still open", Sizes.count(growing, "file") + ", read up to the last whole record");
    }
    if (listing.filtered() + listing.hidden() > 0 && plan.input.step == null) {
      add(
          "Skipped",
          String.format(
              Locale.ROOT, "%,d filtered out, %,d hidden", listing.filtered(), listing.hidden()));
    }
  }

  private void parts(long[] sizes) {
    LongSummaryStatistics parts = Arrays.stream(sizes).summaryStatistics();
    String balance =
        sizes.length > 1 && parts.getSum() > 0
            ? String.format(
                Locale.ROOT,
                "; the largest is %.2f times the mean",
                parts.getMax() / parts.getAverage())
            : "";
    add("Parts", Sizes.count(sizes.length, "file") + ", " + Sizes.format(parts.getSum()) + balance);
  }

  private void replaced(List<String> files, boolean partitioned) {
    if (files.isEmpty()) {
      return;
    }
    List<String> folders =
        files.stream()
            .filter(file -> partitioned && file.contains("/"))
            .map(file -> file.substring(0, file.lastIndexOf('/')))
            .distinct()
            .collect(toList());
    add(
        "Replaced",
        Sizes.count(files.size(), "file")
            + (folders.isEmpty() ? "" : " in " + Sizes.count(folders.size(), "partition")));
    add("", folders.subList(0, Math.min(MOST_LISTED, folders.size())));
    add(
        "",
        folders.size() > MOST_LISTED
            ? "and " + Sizes.count(folders.size() - MOST_LISTED, "other")
            : null);
  }

  private void counters(Outcome outcome, boolean mapperPerFile) {
    long quoted = outcome.counter(Counts.GROUP, Counts.QUOTED_FIELDS);
    if (quoted > 0) {
      add(
          "Quoted",
          Sizes.count(quoted, "field")
              + "; @OutputDelimiter(quote = false) writes them as they are");
    }
    long setup = outcome.counter(Counts.GROUP, Counts.SETUP_MILLIS);
    long all = outcome.counter(Counts.GROUP, Counts.MAPPER_MILLIS);
    if (mapperPerFile && setup >= NOTABLE_SETUP_MILLIS && 2 * setup > all) {
      add(
          "Setup",
          "setup() took "
              + 100 * setup / all
              + "% of the map time; @CombineSmallFiles(mapperPerFile = false) runs it once a task");
    }

    List<String> own = new ArrayList<>();
    for (CounterGroup group : outcome.counters()) {
      String name = group.getName();
      if (!name.equals(Counts.GROUP)
          && !name.equals(Counts.SIDE_GROUP)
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
