package dev.annoop.runtime.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.PartitionTerm;
import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.input.InputPlans;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.output.JobOutput;
import dev.annoop.runtime.internal.plan.check.FieldChecks;
import dev.annoop.runtime.internal.plan.check.JobChecks;
import dev.annoop.runtime.internal.plan.check.ShuffleChecks;
import dev.annoop.runtime.internal.plan.resolve.JobResolver;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.HadoopOptions;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.ChosenPartitions;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.table.Connectors;
import dev.annoop.runtime.internal.task.PlannedJob;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.jspecify.annotations.Nullable;

/**
 * Plans one job, and refuses any mistake that can be found without running it. Closing it removes
 * the job's scratch files.
 */
public final class JobPlanner implements Closeable {
  final Class<?> driver;
  final Request request;
  final Engine engine;
  final Shipment shipment;
  @Nullable NewFiles newFiles;

  private final JobDefinition definition;
  private final Job base;
  private final Configuration conf;
  private final HadoopOptions hadoop;
  private final JobResolver resolver;
  private final List<JobOutput> opened = new ArrayList<>();
  private boolean readsOnlyNew;

  /** Settles Hadoop's keys, and by those the engine. */
  public JobPlanner(Class<?> driver, JobDefinition definition, Request request, Configuration site)
      throws Exception {
    this.driver = driver;
    this.definition = definition;
    this.request = request;
    JobConf own = Internals.copyWithOwnCredentials(site);
    hadoop = new HadoopOptions(request, own);
    base = new PlannedJob(own, Collections.emptyList());
    conf = base.getConfiguration();
    resolver = new JobResolver(definition, request, base);
    resolver.layer(driver, hadoop);
    engine = Engine.of(conf);
    shipment = new Shipment(engine, base, request);
  }

  /**
   * Resolves, lists, checks and ships.
   *
   * @param beforeScratch runs before anything is written that would need cleaning up
   */
  public JobPlan plan(Runnable beforeScratch) throws IOException, InterruptedException {
    String typed = request.output();
    engine.prepare(request.isOn(Flag.DETACH));
    ResolvedJob spec = resolver.spec(engine.codecs());
    // Hadoop 3.5's default stream fetches a chunk in many small ranges, and far past its end.
    HadoopKeys.suggest(conf, "fs.s3a.input.stream.type", "classic");
    // These come before the output, or a forgotten one would be refused as an input that exists.
    List<List<String>> locations = new ArrayList<>();
    for (InputSpec input : spec.inputs) {
      locations.add(locationsOf(input, spec.inputs.size()));
    }
    JobChecks.outputs(spec, base, engine.codecs());
    OutputMode mode = modeOf(typed, spec);
    JobOutput output = open(typed, mode, PartitionFolders.of(spec.mainOutput()));
    engine.zone.locate(output.storage());
    newFiles = request.newFiles(output, mode, conf);
    Scans scans = new Scans(this, spec, base, output);
    scans.scan(locations);
    boolean onlyChanged = request.isOn(Flag.ONLY_CHANGED);
    ChosenPartitions replaced = null;
    if (onlyChanged) {
      // A side file that has changed changes every partition.
      beforeScratch.run();
      ship(spec, output);
      replaced = scans.keepChanged(definition);
    }
    readsOnlyNew = scans.heedsProgress;
    InputPlans input = scans.plans();
    if (!hasNothingNew()) {
      output.check(spec, replaced);
    }
    JobPlan plan = new JobPlan(this, spec, request.step, base, input, output);
    ShuffleChecks.check(spec.shuffle, plan.reducers, resolver.isReducerCountOpen(), conf);
    checkDetachable(plan);
    if (!onlyChanged) {
      beforeScratch.run();
      ship(spec, output);
    }
    JobXml.prepare(conf, spec);
    return plan;
  }

  private OutputMode modeOf(String output, ResolvedJob spec) throws IOException {
    List<String> partitionBy = spec.mainOutput().partitionBy;
    boolean merges = spec.mainOutput().merge != null;
    if (spec.shuffle.aggregator != null && merges) {
      request.checkMergesWholeGroups();
    }
    if (spec.shuffle.aggregator != null
        && (request.step.needsWholeGroups || request.appendsPartialGroups())) {
      throw new Refusal(
          "Under --only-new, @Aggregate would add a second row for each group that has new rows."
              + " Use --only-changed"
              + (request.step.inWorkflow ? " on a job of its own" : "")
              + " to keep the totals up to date, or add --append if such rows are meant.");
    }
    if (spec.shuffle.limit >= 0
        && (request.isOn(Flag.ONLY_CHANGED)
            || (request.isOn(Flag.ONLY_NEW) && Connectors.names(output, conf)))) {
      throw new Refusal(
          "The limit of @TotalOrder is over all rows, so the job must read all of them. Leave out"
              + " --only-new or --only-changed.");
    }
    if (request.isOn(Flag.ONLY_CHANGED)
        && request.isOn(Flag.APPEND) == spec.sideOutputs().isEmpty()) {
      throw new Refusal(
          spec.sideOutputs().isEmpty()
              ? "--only-changed replaces partitions, so leave out --append."
              : "Side outputs have no partitions, so --only-changed would add their records again"
                  + " for the rows that it reads again. If that is meant, add --append.");
    }
    if (request.step.connectors.of(output, conf).isPresent()) {
      // A table keeps its own partitioning, whether the job states it or not.
      OutputMode mode =
          request.overwrite(
              !partitionBy.isEmpty()
                  || (!request.isOn(Flag.ONLY_CHANGED)
                      && open(output, OutputMode.APPEND, null).holdsPartitions()));
      if (merges && mode == OutputMode.PARTITIONS) {
        throw new Refusal(
            "A key may move to another partition, so a job with @MergeBy cannot replace single"
                + " ones.");
      }
      return merges && mode == OutputMode.CREATE ? OutputMode.APPEND : mode;
    }
    if (merges) {
      throw Refusal.of(
          "A folder cannot change its rows, so @MergeBy needs a table. Write to iceberg:%s. The"
              + " tool import copies a folder into one.",
          output.contains("/") ? output : "./" + output);
    }
    for (String term : partitionBy) {
      if (!PartitionTerm.of(term).isIdentity()) {
        throw Refusal.of(
            "Only an Iceberg table can be partitioned by %s. Write to iceberg:%s, or give the row a"
                + " field with that value.",
            term, output);
      }
    }
    OutputMode mode = request.overwrite(!partitionBy.isEmpty());
    if (mode == OutputMode.APPEND && (spec.shuffle.totalOrder || spec.shuffle.sortsResult())) {
      throw new Refusal(
          "A job with @TotalOrder cannot append: the folder would no longer be in order.");
    }
    return mode;
  }

  /** Whether {@code --only-new} or {@code --only-changed} leaves the planned job nothing to do. */
  public boolean hasNothingNew() {
    return readsOnlyNew && requireNonNull(newFiles).foundNothing();
  }

  JobOutput open(String typed, OutputMode mode, @Nullable PartitionFolders partitions)
      throws IOException {
    JobOutput output = JobOutput.open(typed, mode, partitions, request.step.connectors, conf);
    opened.add(output);
    return output;
  }

  /** Where an input lies, by the command line and by Hadoop's own keys. */
  private List<String> locationsOf(InputSpec input, int inputs) throws Refusal {
    if (definition.namesInputs() && request.paths.size() > 1) {
      throw Refusal.of(
          "'%s' belongs to no option, and only OUTPUT stands without one. Repeat an input's option"
              + " for each path, or put a glob in quotes. See --help.",
          request.paths.get(0));
    }
    List<String> locations = new ArrayList<>(request.locationsOf(input.name));
    for (Path configured : input.isFed() ? new Path[0] : FileInputFormat.getInputPaths(base)) {
      if (inputs > 1) {
        throw new Refusal(
            "This job has several inputs, so give each path with its input's option.");
      }
      locations.add(configured.toString());
    }
    if (locations.isEmpty() && input.source.needsLocations()) {
      throw input.name.isEmpty()
          ? Request.missingPaths()
          : new Refusal("Missing required option --" + input.name + ".");
    }
    if (input.hasNamedFormat
        && conf.get(MultipleInputs.DIR_FORMATS) != null
        && (!locations.isEmpty() || inputs > 1)) {
      throw new Refusal("MultipleInputs names this job's input, so give only the OUTPUT.");
    }
    return locations;
  }

  private static void checkDetachable(JobPlan plan) throws Refusal {
    if (plan.detached && plan.needsSecondPass()) {
      throw new Refusal(
          "The client starts the pass that sorts the result, so --detach needs --reducers 1.");
    }
    if (plan.detached && plan.output.folder() == null) {
      throw Refusal.of(
          "The client commits the rows to %s, so leave out --detach.", plan.output.path());
    }
  }

  private void ship(ResolvedJob spec, JobOutput output) throws IOException, InterruptedException {
    shipment.filesRead.addAll(hadoop.filesRead(base));
    for (OptionSpec option : definition.options()) {
      shipment.add(option, request.get(option), spec.leadInput().charset);
    }
    FieldChecks.check(definition, shipment.values.keySet(), conf);
    for (Path file : shipment.filesRead) {
      output.checkApart(file);
    }
  }

  @Override
  public void close() throws IOException {
    opened.forEach(IOUtils::closeStream);
    if (!request.step.inWorkflow) {
      request.step.connectors.close();
    }
    engine.close();
  }
}
