package dev.annoop.runtime.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.checkpoint.ChangedPartitions;
import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.files.Stamps;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.input.InputPlans;
import dev.annoop.runtime.internal.input.source.FileSource;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.output.JobOutput;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.JobStep;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.sink.ChosenPartitions;
import dev.annoop.runtime.internal.spi.source.Planning;
import dev.annoop.runtime.internal.spi.source.Progress;
import dev.annoop.runtime.internal.spi.source.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.jspecify.annotations.Nullable;

/**
 * Has each input of a job find what there is to read, and keeps what is new or has changed if that
 * is asked for.
 */
final class Scans {
  /** Whether an input is read only as far as the output's checkpoint asks. */
  boolean heedsProgress;

  private final JobPlanner planner;
  private final Request request;
  private final ResolvedJob spec;
  private final Job base;
  private final JobOutput output;
  private final List<Planning> plannings = new ArrayList<>();
  private final List<Scan> scans = new ArrayList<>();

  Scans(JobPlanner planner, ResolvedJob spec, Job base, JobOutput output) {
    this.planner = planner;
    this.request = planner.request;
    this.spec = spec;
    this.base = base;
    this.output = output;
  }

  /** Takes the locations of each input. */
  void scan(List<List<String>> locations) throws IOException, InterruptedException {
    JobStep step = request.step;
    NewFiles newFiles = planner.newFiles;
    boolean onlyChanged = request.isOn(Flag.ONLY_CHANGED);
    for (InputSpec input : spec.inputs) {
      // A join's held side is read whole, or the new rows of the other would miss their matches.
      boolean onlyNew =
          newFiles != null
              && !onlyChanged
              && (step.inWorkflow
                  ? step.arguments.contains(input.index)
                  : spec.shuffle.held == null || input.index > 0);
      heedsProgress |= onlyNew || onlyChanged;
      List<String> own = locations.get(input.index);
      if ((onlyNew || onlyChanged) && output.folder() == null && own.contains(request.output())) {
        throw Refusal.of(
            "Each run would find its own rows new in %s. Leave out %s.",
            request.output(), onlyNew ? "--only-new" : "--only-changed");
      }
      // A format that lists by itself leaves its paths in the settings, so each needs a copy.
      JobContext job =
          spec.inputs.size() == 1
              ? base
              : Internals.jobContext(Classes.copy(base.getConfiguration()), null);
      int consulted = newFiles == null ? 0 : newFiles.timesConsulted();
      Planning planning =
          planning(input, own, job, planner.engine, output, onlyNew ? newFiles : null);
      Scan scan = input.source.plan(planning);
      if (onlyNew && requireNonNull(newFiles).timesConsulted() == consulted && !scan.isEmpty()) {
        throw Refusal.of(
            "Input %s cannot tell what is new. Leave out --only-new.", String.join(" ", own));
      }
      if (scan.isEmpty()
          && !input.isFed()
          && !request.isOn(Flag.ALLOW_EMPTY)
          && (step.inWorkflow ? step.replacesFiles : output.wouldReplaceRows())) {
        throw Refusal.of(
            "The input%s has no files, and --overwrite would replace an output that has. If that is"
                + " meant, add --allow-empty.",
            input.name.isEmpty() ? "" : " --" + input.name);
      }
      plannings.add(planning);
      scans.add(scan);
    }
  }

  static Planning planning(
      InputSpec input,
      List<String> locations,
      JobContext job,
      Engine engine,
      JobOutput output,
      @Nullable Progress progress) {
    if (input.maxSplitBytes != Long.MAX_VALUE) {
      job.getConfiguration().setLong(FileInputFormat.SPLIT_MAXSIZE, input.maxSplitBytes);
    }
    return new Planning(job, locations, input.maxSplitBytes, engine, output.folder(), progress);
  }

  /**
   * Leaves each scan only the partitions that have changed. The job's side files must have been
   * shipped.
   */
  ChosenPartitions keepChanged(JobDefinition definition) throws IOException {
    ChangedPartitions changed =
        new ChangedPartitions(spec.mainOutput(), requireNonNull(planner.newFiles));
    for (InputSpec input : spec.inputs) {
      Scan scan = scans.get(input.index);
      // A table that is empty says so, but a folder may only be a disk that is not mounted.
      if (scan.isEmpty()
          && input.source instanceof FileSource
          && !request.isOn(Flag.ALLOW_EMPTY)
          && output.holdsPartitions()) {
        throw new Refusal(
            "An input has no files, so --only-changed would remove the output's partitions. If that"
                + " is meant, add --allow-empty.");
      }
      RowSpec rows = definition.inputs.get(input.index).rows;
      changed.add(scan, rows == null ? null : DataType.ofRow(rows.type));
    }
    List<String> basis = new ArrayList<>(request.all(Flag.WHERE.key()));
    definition.options().forEach(option -> basis.add(option.name + "=" + request.get(option)));
    request.get(Flag.CHARSET).ifPresent(charset -> basis.add("charset " + charset));
    Configuration conf = base.getConfiguration();
    String code = conf.get("tmpjars", "") + "," + conf.get(MRJobConfig.JAR, "");
    for (Path file : planner.shipment.filesRead) {
      if (!(file.getName().endsWith(".jar") && code.contains(file.getName()))) {
        basis.addAll(Stamps.ofAll(file, conf));
      }
    }
    changed.dependsOn(basis.stream());
    for (Scan table : planner.shipment.tablesRead) {
      changed.dependsOn(table);
    }
    ChosenPartitions chosen = changed.choose(scope().stream(), request.isOn(Flag.ALLOW_EMPTY));
    for (int i = 0; i < scans.size(); i++) {
      scans.set(i, changed.narrow(i, scans.get(i)));
    }
    return chosen;
  }

  /** All that says which of the input's rows the job reads. */
  private List<String> scope() {
    List<String> scope = new ArrayList<>(request.all(Flag.WHERE.key()));
    for (InputSpec input : spec.inputs) {
      scope.addAll(plannings.get(input.index).locations);
      if (input.source instanceof FileSource) {
        scope.addAll(((FileSource) input.source).filter.patterns);
      }
    }
    return scope;
  }

  InputPlans plans() throws IOException {
    List<InputPlan> plans = new ArrayList<>();
    for (InputSpec input : spec.inputs) {
      plans.add(new InputPlan(input, scans.get(input.index), plannings.get(input.index)));
    }
    return new InputPlans(plans);
  }
}
