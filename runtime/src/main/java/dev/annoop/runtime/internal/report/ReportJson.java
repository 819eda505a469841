package dev.annoop.runtime.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.annoop.runtime.internal.files.Json;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.spi.sink.Changes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A report as one JSON object. */
final class ReportJson {
  private static final int VERSION = 1;

  /** Writes the fields of one item of a list. */
  private interface Fields<T> {
    void write(T item) throws IOException;
  }

  private final RunRecord run;
  private final JsonGenerator out;

  private ReportJson(RunRecord run, JsonGenerator out) {
    this.run = run;
    this.out = out;
  }

  static byte[] of(RunRecord run) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = Json.to(bytes)) {
      new ReportJson(run, out).write();
    }
    return bytes.toByteArray();
  }

  private void write() throws IOException {
    out.writeStartObject();
    field("version", VERSION);
    figures(run, run.error == null);
    object(
        "error",
        Optional.ofNullable(run.error),
        error -> {
          field("message", error.getMessage());
          field("file", error.inputFile().map(UserPaths::display).orElse(null));
        });
    ofEachJob(
        "phases",
        Timeline::phasesOf,
        phase -> {
          field("name", phase.name);
          times(phase.start, phase.end);
        });
    ofEachJob(
        "tasks",
        step -> step.job().timeline.tasks,
        task -> {
          field("id", task.id.toString());
          field("type", task.isMap() ? "map" : "reduce");
          field("succeeded", task.succeeded);
          times(task.start, task.end);
          field("records", task.records);
          field("bytes", task.bytes);
        });
    ofEachJob(
        "hotKeys",
        step -> step.job().keysToReport(),
        hot -> {
          field("key", hot.key);
          field("share", Math.round(1000 * hot.share) / 1000.0);
        });
    strings("advice", Advice.of(run));
    if (run.hasSteps()) {
      out.writeArrayFieldStart("steps");
      for (RunRecord step : run.jobs()) {
        out.writeStartObject();
        figures(
            step,
            step.status == RunRecord.Status.SUCCEEDED || step.status == RunRecord.Status.REUSED);
        out.writeEndObject();
      }
      out.writeEndArray();
    }
    Json.endLine(out);
  }

  /** What a run and each of its steps have alike. */
  private void figures(RunRecord record, boolean hasOutput) throws IOException {
    List<RunRecord> jobs = record.jobs();
    field("job", record.name);
    field("status", record.status.word());
    field("jobId", jobs.isEmpty() ? null : jobs.get(jobs.size() - 1).job().id);
    field("started", Instant.ofEpochMilli(record.started).toString());
    field("millis", record.ended - record.started);
    object(
        "input",
        record.planned().findFirst(),
        first -> {
          field("files", first.inputFiles());
          field("bytes", first.inputBytes());
          field("records", first.hasCounters() ? first.recordsRead() : null);
        });
    object("output", Optional.of(record).filter(any -> hasOutput), this::output);
    out.writeObjectFieldStart("skipped");
    field("files", record.counterSoFar(CounterNames.SKIPPED_FILES));
    field("records", record.counterSoFar(CounterNames.SKIPPED_RECORDS));
    out.writeEndObject();
    out.writeObjectFieldStart("counters");
    for (Map.Entry<String, Map<String, Long>> group : record.countersSoFar().entrySet()) {
      out.writeObjectFieldStart(group.getKey());
      for (Map.Entry<String, Long> counter : group.getValue().entrySet()) {
        field(counter.getKey(), counter.getValue());
      }
      out.writeEndObject();
    }
    out.writeEndObject();
  }

  private void output(RunRecord record) throws IOException {
    Optional<JobRecord> last = record.last();
    boolean isPrivate = last.isPresent() && record.mainOutput().step != null;
    field("path", isPrivate ? null : UserPaths.display(record.output()));
    field("files", record.outputFiles());
    field("bytes", record.outputBytes());
    field("records", record.hasCounters() ? record.recordsWritten() : null);
    field("replacedFiles", record.changes().replaced.size());
    object(
        "merged",
        Optional.of(record.changes().merged).filter(rows -> !rows.isEmpty()),
        rows -> {
          for (Map.Entry<Changes.Merged, Long> count : rows.entrySet()) {
            field(count.getKey().word(), count.getValue());
          }
        });
    strings(
        "partitionsAdded", last.map(JobRecord::addedPartitions).orElse(Collections.emptyList()));
    strings(
        "partitionsReplaced",
        last.map(JobRecord::replacedPartitions).orElse(Collections.emptyList()));
  }

  /** The items of all jobs, each with the number of its step if there are steps. */
  private <T> void ofEachJob(String name, Function<RunRecord, List<T>> items, Fields<T> fields)
      throws IOException {
    out.writeArrayFieldStart(name);
    int number = 0;
    for (RunRecord step : run.jobs()) {
      number++;
      for (T item : items.apply(step)) {
        out.writeStartObject();
        if (run.hasSteps()) {
          field("step", number);
        }
        fields.write(item);
        out.writeEndObject();
      }
    }
    out.writeEndArray();
  }

  private <T> void object(String name, Optional<T> value, Fields<T> fields) throws IOException {
    if (value.isPresent()) {
      out.writeObjectFieldStart(name);
      fields.write(value.get());
      out.writeEndObject();
    } else {
      out.writeNullField(name);
    }
  }

  private void times(long start, long end) throws IOException {
    field("start", start - run.started);
    field("end", end - run.started);
  }

  private void strings(String name, List<String> values) throws IOException {
    out.writeFieldName(name);
    out.writeArray(values.toArray(new String[0]), 0, values.size());
  }

  private void field(String name, @Nullable Object scalar) throws IOException {
    out.writeObjectField(name, scalar);
  }
}
