package dev.annoop.runtime.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A report as one page, with no script and nothing to fetch. All text passes through {@link
 * #escape}.
 */
final class ReportPage {
  static final String START = "<!DOCTYPE html>\n<!-- The report of a run of Annoop. -->";

  /** The most tasks of a job, or items of a list, that are shown. */
  private static final int MOST_SHOWN = 12;

  private static final int MOST_COLUMNS = 120;

  private final StringBuilder html = new StringBuilder(START);
  private final RunRecord report;

  private ReportPage(RunRecord report) {
    this.report = report;
  }

  static byte[] of(RunRecord report) throws IOException {
    ReportPage page = new ReportPage(report);
    try (InputStream style = requireNonNull(ReportPage.class.getResourceAsStream("report.css"))) {
      page.add(
          "\n"
              + "<html lang=en><meta charset=utf-8><meta name=viewport"
              + " content='width=device-width'><meta http-equiv=Content-Security-Policy"
              + " content=\"default-src 'none'; style-src 'unsafe-inline'\"><title>%s</title>",
          report.name + " " + report.status.word());
      page.html
          .append("<style>")
          .append(new String(requireNonNull(Streams.readAll(style, 0, Sizes.MB)), UTF_8))
          .append("</style>\n");
    }
    page.outcome();
    page.timeline();
    report.jobs().forEach(page::shuffle);
    page.changes();
    page.counters();
    return page.html.toString().getBytes(UTF_8);
  }

  private void add(String markup, Object... texts) {
    html.append(
            String.format(
                Locale.ROOT,
                markup,
                Stream.of(texts)
                    .map(text -> text instanceof Number ? text : escape(text.toString()))
                    .toArray()))
        .append('\n');
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("'", "&#39;")
        .replace("\"", "&quot;");
  }

  static String time(long millis) {
    if (millis < 1000) {
      return millis + " ms";
    }
    return millis < 120_000
        ? String.format(Locale.ROOT, "%.1f s", millis / 1e3)
        : String.format(Locale.ROOT, "%.1f min", millis / 6e4);
  }

  private void outcome() {
    add("<h1>%s <span class='status %2$s'>%2$s</span></h1>", report.name, report.status.word());
    add(
        "<p class=faint>Started %s, took %s</p>",
        Instant.ofEpochSecond(report.started / 1000), time(report.ended - report.started));
    if (report.error != null) {
      add("<pre class=error>%s</pre>", String.valueOf(report.error.getMessage()));
      report
          .error
          .inputFile()
          .ifPresent(file -> add("<p>In the file <code>%s</code></p>", UserPaths.display(file)));
    }
    add("<div class=cards>");
    report
        .planned()
        .findFirst()
        .ifPresent(
            in ->
                card(
                    "Input",
                    in.hasCounters() ? Sizes.count(in.recordsRead(), "record") : "",
                    in.inputFiles(),
                    in.inputBytes()));
    if (report.status == RunRecord.Status.SUCCEEDED) {
      card(
          "Output",
          report.hasCounters() ? Sizes.count(report.recordsWritten(), "record") : "",
          report.outputFiles(),
          report.outputBytes());
    }
    long files = report.counterSoFar(CounterNames.SKIPPED_FILES);
    long records = report.counterSoFar(CounterNames.SKIPPED_RECORDS);
    if (files + records > 0) {
      add(
          "<div class=warn>Skipped as bad<b>%s</b>%s</div>",
          Sizes.count(records, "record"), Sizes.count(files, "file"));
    }
    add("</div>");
    list("What to try", Advice.of(report), "advice");
  }

  private void card(String title, String records, int files, long bytes) {
    add(
        "<div>%s<b>%s</b>%s, %s</div>",
        title, records, Sizes.count(files, "file"), Sizes.format(bytes));
  }

  private void list(String title, List<String> items, String style) {
    if (!items.isEmpty()) {
      add("<h2>%s</h2><ul class=%s>", title, style);
      items.stream().limit(MOST_SHOWN).forEach(item -> add("<li>%s</li>", item));
      add(
          items.size() > MOST_SHOWN ? "<li class=faint>and %s</li></ul>" : "</ul>",
          Sizes.count(items.size() - MOST_SHOWN, "other"));
    }
  }

  /** Of many steps, only those that failed or took a tenth of the time show their tasks. */
  private void timeline() {
    List<RunRecord> steps = report.jobs();
    add(steps.isEmpty() ? "" : "<h2>Timeline</h2>");
    for (RunRecord step : steps) {
      if (report.hasSteps()) {
        boolean open =
            steps.size() <= 3
                || step.status.isFailure()
                || 10 * (step.ended - step.started) > report.ended - report.started;
        add("<details %s><summary>", open ? "open" : "");
        bar(
            shortName(step),
            "step " + step.status.word(),
            step.started,
            step.ended,
            step.status.word());
        add("</summary>");
      }
      Timeline.phasesOf(step)
          .forEach(phase -> bar(phase.name, phase.name, phase.start, phase.end, ""));
      tasks(step.job());
      add(report.hasSteps() ? "</details>" : "");
    }
  }

  private String shortName(RunRecord step) {
    return step.name.replace(report.name + ", ", "");
  }

  private void tasks(JobRecord job) {
    List<Timeline.Task> shown = new ArrayList<>(job.timeline.tasks);
    if (shown.size() > MOST_SHOWN) {
      long[] running = new long[MOST_COLUMNS];
      double width = Math.max(1, report.ended - report.started) / (double) MOST_COLUMNS;
      for (Timeline.Task task : shown) {
        for (int column = 0; column < MOST_COLUMNS; column++) {
          running[column] +=
              (long)
                  Math.max(
                      0,
                      Math.min((double) (task.end - report.started), (column + 1) * width)
                          - Math.max((double) (task.start - report.started), column * width));
        }
      }
      columns(
          "tasks at once",
          running,
          String.format(Locale.ROOT, "up to %,.0f", LongStream.of(running).max().orElse(0) / width),
          "map");
      add(
          "<p class=faint>Of %s, the %d that failed or took longest:</p>",
          Sizes.count(shown.size(), "task"), MOST_SHOWN);
      shown.sort(
          Comparator.<Timeline.Task, Boolean>comparing(task -> task.succeeded)
              .thenComparingLong(task -> task.start - task.end));
    }
    for (Timeline.Task task : shown.subList(0, Math.min(MOST_SHOWN, shown.size()))) {
      String type = task.isMap() ? "map" : "reduce";
      bar(
          type + " " + task.id.getId(),
          "task " + (task.succeeded ? type : "failed"),
          task.start,
          task.end,
          task.succeeded ? Sizes.count(task.records, "record") : "unfinished");
    }
  }

  private void bar(String label, String style, long start, long end, String note) {
    double all = Math.max(1, report.ended - report.started) / 100.0;
    add(
        "<div class='row %s'><span>%s</span><div><i"
            + " style='left:%.2f%%;width:%.2f%%'></i></div><span>%s</span></div>",
        style,
        label,
        (start - report.started) / all,
        (end - start) / all,
        time(end - start) + (note.isEmpty() ? "" : ", " + note));
  }

  private void columns(String label, long[] values, String note, String style) {
    double most = Math.max(1, LongStream.of(values).max().orElse(0));
    add("<div class='row chart %s'><span>%s</span><div>", style, label);
    LongStream.of(values)
        .forEach(value -> add("<i style='height:%.1f%%'></i>", 100 * value / most));
    add("</div><span>%s</span></div>", note);
  }

  /** Of many reducers, each column shows the largest of those that it stands for. */
  private void shuffle(RunRecord step) {
    JobRecord job = step.job();
    List<Timeline.Task> reducers =
        job.timeline.tasks.stream().filter(task -> !task.isMap()).collect(toList());
    if (reducers.size() < 2 && job.keysToReport().isEmpty()) {
      return;
    }
    add("<h2>Shuffle%s</h2>", report.hasSteps() ? " of " + shortName(step) : "");
    if (reducers.size() > 1) {
      long[] records = new long[Math.min(MOST_COLUMNS, reducers.size())];
      for (int i = 0; i < reducers.size(); i++) {
        int column = (int) ((long) i * records.length / reducers.size());
        records[column] = Math.max(records[column], reducers.get(i).records);
      }
      LongSummaryStatistics all =
          reducers.stream().mapToLong(task -> task.records).summaryStatistics();
      columns(
          "input of " + Sizes.count(reducers.size(), "reducer"),
          records,
          String.format(
              Locale.ROOT,
              "up to %,d records and %s; the mean is %,.0f",
              all.getMax(),
              Sizes.format(reducers.stream().mapToLong(task -> task.bytes).max().orElse(0)),
              all.getAverage()),
          "reduce");
    }
    job.keysToReport()
        .forEach(
            hot ->
                add(
                    "<div class='row hot'><span>hot key <code>%s</code></span><div><i"
                        + " style='width:%.1f%%'></i></div><span>%.0f%% of the map"
                        + " output</span></div>",
                    hot.key, 100 * hot.share, 100 * hot.share));
  }

  private void changes() {
    if (report.error != null) {
      return;
    }
    int replaced = report.changes().replaced.size();
    add(
        "<h2>Output</h2><p><code>%s</code>%s</p>",
        UserPaths.display(report.output()),
        replaced == 0 ? "" : ", where it replaced " + Sizes.count(replaced, "file"));
    report
        .last()
        .ifPresent(
            job -> {
              list("Partitions added to", job.addedPartitions(), "names");
              list("Partitions replaced", job.replacedPartitions(), "names");
            });
  }

  /** The job's own groups are shown unfolded. */
  private void counters() {
    Map<String, Map<String, Long>> groups = report.countersSoFar();
    add(groups.isEmpty() ? "" : "<h2>Counters</h2>");
    groups.forEach(
        (group, values) -> {
          add(
              "<details %s><summary>%s</summary><table>",
              group.equals(CounterNames.GROUP) || Summary.HADOOPS_COUNTERS.matcher(group).matches()
                  ? ""
                  : "open",
              group);
          values.forEach((name, value) -> add("<tr><td>%s<td>%,d", name, value));
          add("</table></details>");
        });
  }
}
