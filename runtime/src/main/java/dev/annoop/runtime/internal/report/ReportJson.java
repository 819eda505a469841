package dev.annoop.runtime.internal.report;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.spi.Escapes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A report as one JSON object. */
final class ReportJson {
  private static final int VERSION = 1;

  private ReportJson() {}

  static String of(Report report) {
    Map<String, @Nullable Object> run = object("version", VERSION);
    run.putAll(figures(report));
    JobException error = report.error;
    run.put(
        "error",
        error == null
            ? null
            : object(
                "message",
                error.getMessage(),
                "file",
                error.inputFile().map(UserPaths::display).orElse(null)));
    run.put(
        "phases",
        each(
            report,
            JobRecord::phases,
            phase ->
                object(
                    "name",
                    phase.name,
                    "start",
                    phase.start - report.started,
                    "end",
                    phase.end - report.started)));
    run.put(
        "tasks",
        each(
            report,
            job -> job.tasks,
            task ->
                object(
                    "id",
                    task.id.toString(),
                    "type",
                    task.isMap() ? "map" : "reduce",
                    "succeeded",
                    task.succeeded,
                    "start",
                    task.start - report.started,
                    "end",
                    task.end - report.started,
                    "records",
                    task.records,
                    "bytes",
                    task.bytes)));
    run.put(
        "hotKeys",
        each(
            report,
            job -> job.keysToReport(),
            hot -> object("key", hot.key, "share", Math.round(1000 * hot.share) / 1000.0)));
    run.put("advice", Advice.of(report));
    if (report.hasSteps) {
      run.put("steps", report.steps().stream().map(ReportJson::figures).collect(toList()));
    }
    return text(run) + "\n";
  }

  /** What a run and each of its steps have alike. */
  private static Map<String, @Nullable Object> figures(Report report) {
    RunResult out = report.published;
    return object(
        "job",
        report.name,
        "status",
        report.status.name().toLowerCase(Locale.ROOT),
        "jobId",
        report.jobs.isEmpty() ? null : report.jobs.get(report.jobs.size() - 1).jobId,
        "started",
        Instant.ofEpochMilli(report.started).toString(),
        "millis",
        report.ended - report.started,
        "input",
        report
            .first()
            .map(
                in ->
                    object(
                        "files",
                        in.inputFiles(),
                        "bytes",
                        in.inputBytes(),
                        "records",
                        in.hasCounters() ? in.recordsRead() : null))
            .orElse(null),
        "output",
        out == null
            ? null
            : object(
                "path",
                out.job.mainOutput().step == null ? UserPaths.display(out.output()) : null,
                "files",
                out.outputFiles(),
                "bytes",
                out.outputBytes(),
                "records",
                out.hasCounters() ? out.recordsWritten() : null,
                "replacedFiles",
                out.replaced.size(),
                "partitionsAdded",
                report.partitions(false),
                "partitionsReplaced",
                report.partitions(true)),
        "skipped",
        object(
            "files",
            report.counter(CounterNames.GROUP, CounterNames.SKIPPED_FILES),
            "records",
            report.counter(CounterNames.GROUP, CounterNames.SKIPPED_RECORDS)),
        "counters",
        report.counters());
  }

  /** The items of all jobs, each with the number of its step if there are steps. */
  private static <T> List<Object> each(
      Report report,
      Function<JobRecord, List<T>> items,
      Function<T, Map<String, @Nullable Object>> fields) {
    List<Object> all = new ArrayList<>();
    for (int i = 0; i < report.jobs.size(); i++) {
      for (T item : items.apply(report.jobs.get(i))) {
        Map<String, @Nullable Object> entry = report.hasSteps ? object("step", i + 1) : object();
        entry.putAll(fields.apply(item));
        all.add(entry);
      }
    }
    return all;
  }

  private static Map<String, @Nullable Object> object(@Nullable Object... keysAndValues) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put(String.valueOf(keysAndValues[i]), keysAndValues[i + 1]);
    }
    return object;
  }

  private static String text(@Nullable Object value) {
    if (value instanceof Map) {
      return ((Map<?, ?>) value)
          .entrySet().stream()
              .map(entry -> text(entry.getKey()) + ":" + text(entry.getValue()))
              .collect(joining(",", "{", "}"));
    }
    if (value instanceof List) {
      return ((List<?>) value).stream().map(ReportJson::text).collect(joining(",", "[", "]"));
    }
    return value instanceof String ? Escapes.json((String) value) : String.valueOf(value);
  }
}
