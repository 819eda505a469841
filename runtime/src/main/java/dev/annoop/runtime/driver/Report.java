package dev.annoop.runtime.driver;

import dev.annoop.runtime.commit.OutputFolder;
import dev.annoop.runtime.commit.SideWriters;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Sizes;
import dev.annoop.runtime.input.InputPlan;
import dev.annoop.runtime.input.PieceGroup;
import dev.annoop.runtime.output.DelimitedOutputFormat;
import dev.annoop.runtime.sort.SplitPoints;
import dev.annoop.runtime.task.Tasks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.counters.LimitExceededException;
import org.jspecify.annotations.Nullable;

/** The labelled lines of a plan or a summary. */
final class Report {
  private static final int MOST_LISTED = 20;
  private static final long NOTABLE_SETUP_MILLIS = 500;
  private static final String TOO_MANY_COUNTERS =
      "the job has more than mapreduce.job.counters.max allows";
  private static final Pattern HADOOPS_COUNTERS =
      Pattern.compile(
          "org\\.apache\\.hadoop\\.mapreduce\\.((Job|Task|FileSystem)Counter|lib\\..*FormatCounter)|Shuffle"
              + " Errors");

  private final StringBuilder text = new StringBuilder();

  private Report(String title) {
    text.append(title).append(System.lineSeparator());
  }

  static String plan(Job job, InputPlan plan, @Nullable SplitPoints points, OutputFolder output)
      throws IOException {
    Report report = new Report(job.getJobName() + " (dry run)");
    report.input(plan);
    List<String> splits = new ArrayList<>();
    for (PieceGroup split : plan.splits().subList(0, Math.min(MOST_LISTED, plan.splits().size()))) {
      splits.add(Sizes.format(split.getLength()) + "  " + split);
    }
    if (plan.splits().size() > splits.size()) {
      splits.add("and " + Sizes.count(plan.splits().size() - splits.size(), "other"));
    }
    report.add("Splits", splits);
    report.add(
        "Reducers",
        job.getNumReduceTasks() == 0 ? "none" : Integer.toString(job.getNumReduceTasks()));
    if (points != null) {
      report.add("Sample", Sizes.count(points.sampled(), "key"));
      report.add("Split points", points.describe());
      report.add("Hot key", points.hotKey());
    }
    report.add("Output", output.toString());
    return report.text.toString();
  }

  static String summary(
      Job job, InputPlan plan, @Nullable SplitPoints points, OutputFolder output, long nanos)
      throws IOException {
    Report report =
        new Report(
            String.format(Locale.ROOT, "%s finished in %.1f s", job.getJobName(), nanos / 1e9));
    report.input(plan);
    Counters counters = null;
    String noCounters = "none: the job's master has gone, and no history server has them";
    try {
      counters = job.getCounters();
    } catch (IOException | LimitExceededException e) {
      noCounters =
          e.toString().contains("Too many counter") ? "none: " + TOO_MANY_COUNTERS : noCounters;
    }
    if (counters != null) {
      TaskCounter written =
          job.getNumReduceTasks() > 0
              ? TaskCounter.REDUCE_OUTPUT_RECORDS
              : TaskCounter.MAP_OUTPUT_RECORDS;
      report.add(
          "Records",
          String.format(
              Locale.ROOT,
              "%,d read, %,d written",
              counters.findCounter(TaskCounter.MAP_INPUT_RECORDS).getValue(),
              counters.findCounter(written).getValue() + own(counters, SideWriters.RECORDS)));
    }
    report.parts(output.fileSizes());
    report.add("Hot key", points == null ? null : points.hotKey());
    if (counters != null) {
      report.counters(counters, job.getConfiguration());
    } else {
      report.add("Counters", noCounters);
    }
    report.add("Left hidden", output.leftovers());
    report.add("Output", output.toString());
    return report.text.toString();
  }

  private void input(InputPlan plan) {
    String files = plan.files() < 0 ? "" : Sizes.count(plan.files(), "file") + ", ";
    add(
        "Input",
        files + Sizes.format(plan.bytes()) + " in " + Sizes.count(plan.splits().size(), "split"));
    if (plan.growing() > 0) {
      add("Still open", Sizes.count(plan.growing(), "file") + ", read up to the last whole record");
    }
    if (plan.filtered() + plan.hidden() > 0) {
      add(
          "Skipped",
          String.format(
              Locale.ROOT, "%,d filtered out, %,d hidden", plan.filtered(), plan.hidden()));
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

  private void counters(Counters counters, Configuration conf) {
    long quoted = own(counters, DelimitedOutputFormat.QUOTED_FIELDS);
    if (quoted > 0) {
      add(
          "Quoted",
          Sizes.count(quoted, "field")
              + "; @OutputDelimiter(quote = false) writes them as they are");
    }
    long setup = own(counters, Tasks.SETUP_MILLIS);
    long all = own(counters, Tasks.MAPPER_MILLIS);
    if (conf.getBoolean(Keys.COMBINE, false)
        && conf.getBoolean(Keys.MAPPER_PER_FILE, true)
        && setup >= NOTABLE_SETUP_MILLIS
        && 2 * setup > all) {
      add(
          "Setup",
          "setup() took "
              + 100 * setup / all
              + "% of the map time; @CombineSmallFiles(mapperPerFile = false) runs it once a task");
    }
    if (own(counters, Tasks.COUNTERS_DROPPED) > 0) {
      add("Counters", "none: " + TOO_MANY_COUNTERS);
      return;
    }
    List<String> own = new ArrayList<>();
    for (CounterGroup group : counters) {
      String name = group.getName();
      if (!name.equals(Keys.COUNTERS) && !HADOOPS_COUNTERS.matcher(name).matches()) {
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

  /** Without creating it, which could pass Hadoop's limit. */
  private static long own(Counters counters, String name) {
    Counter counter = counters.getGroup(Keys.COUNTERS).findCounter(name, false);
    return counter == null ? 0 : counter.getValue();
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
