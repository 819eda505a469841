package dev.annoop.runtime.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.engine.WiredJob;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.format.RowSource;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.input.InputPlans;
import dev.annoop.runtime.internal.input.InputSpec;
import dev.annoop.runtime.internal.input.codec.Codecs;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.output.OutputFolder;
import dev.annoop.runtime.internal.plan.check.FieldChecks;
import dev.annoop.runtime.internal.plan.check.JobChecks;
import dev.annoop.runtime.internal.plan.check.ShuffleChecks;
import dev.annoop.runtime.internal.plan.resolve.JobResolver;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.HadoopOptions;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.settings.Destination.OutputMode;
import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/** A run that is resolved, listed, split and checked. Closing it removes its scratch files. */
public final class JobPlan implements Closeable {
  private static final long INPUT_PER_REDUCER = 256 * Sizes.MB;
  private static final int MOST_AUTOMATIC_REDUCERS = 1000;

  public final ResolvedJob spec;
  public final Engine engine;
  public final InputPlans input;
  public final int reducers;
  public final OutputFolder output;

  public final boolean detached;

  /** Null without {@code --only-new}. */
  public final @Nullable NewFiles newFiles;

  /** Whether {@code --only-new} leaves the run nothing to do. */
  public final boolean hasNothingNew;

  public final Class<?> driver;
  final Shipment shipment;

  /** The user's own settings, cached files and credentials. */
  public final Job base;

  public final List<Path> filesRead;

  /**
   * Refuses any mistake that can be found without running the job.
   *
   * @param beforeScratch runs before anything is written that would need cleaning up
   */
  public static JobPlan of(
      Class<?> driver,
      JobDefinition definition,
      Request request,
      Configuration site,
      Runnable beforeScratch)
      throws Exception {
    if (request.paths.isEmpty()) {
      throw missingPaths();
    }
    JobConf conf = Internals.copyWithOwnCredentials(site);
    HadoopOptions hadoop = new HadoopOptions(request, conf);
    Job base = TaskWiring.newJob(conf, Collections.emptyList());
    JobResolver resolver = new JobResolver(definition, request, base);
    resolver.layer(driver, hadoop);
    Engine engine = Engine.of(base.getConfiguration());
    try {
      return new JobPlan(
          driver, definition, request, base, resolver, hadoop, engine, beforeScratch);
    } catch (Exception | Error e) {
      IOUtils.closeStream(engine);
      throw e;
    }
  }

  private JobPlan(
      Class<?> driver,
      JobDefinition definition,
      Request request,
      Job base,
      JobResolver resolver,
      HadoopOptions hadoop,
      Engine engine,
      Runnable beforeScratch)
      throws IOException, InterruptedException {
    Configuration conf = base.getConfiguration();
    this.driver = driver;
    this.base = base;
    this.engine = engine;
    this.detached = request.isOn(Flag.DETACH);
    engine.prepare(detached);
    Codecs codecs = engine.codecs();
    spec = resolver.spec(codecs);

    // Hadoop 3.5's default stream fetches a chunk in many small ranges, and far past its end.
    HadoopKeys.suggest(conf, "fs.s3a.input.stream.type", "classic");
    boolean sideText =
        definition.options().stream()
            .anyMatch(
                option ->
                    option.sideFile != null
                        && option.sideFile.isText()
                        && option.charset.isEmpty());
    List<String> positional = request.paths.subList(0, request.paths.size() - 1);
    if (definition.namesInputs() && !positional.isEmpty()) {
      throw Refusal.of(
          "'%s' belongs to no option, and only OUTPUT stands without one. Repeat an input's option"
              + " for each path, or put a glob in quotes. See --help.",
          positional.get(0));
    }
    // Before the output, or a forgotten one would be refused as an input that exists.
    List<InputPaths> paths = new ArrayList<>();
    for (InputSpec in : spec.inputs) {
      List<String> typed = in.name.isEmpty() ? positional : request.all("--" + in.name);
      InputPaths found = new InputPaths(in, typed, base);
      JobChecks.input(in, sideText);
      paths.add(found);
    }
    JobChecks.outputs(spec, base, codecs);
    OutputMode overwrite = request.overwrite(!spec.mainOutput().partitionBy.isEmpty());
    if (overwrite == OutputMode.APPEND && (spec.shuffle.totalOrder || spec.shuffle.sortsResult())) {
      throw new Refusal(
          "A job with @TotalOrder cannot append: the folder would no longer be in order.");
    }
    output =
        new OutputFolder(
            request.paths.get(request.paths.size() - 1),
            overwrite,
            PartitionFolders.of(spec.mainOutput()),
            conf);
    engine.zone.locate(output.path());
    newFiles = request.newFiles(output);
    for (InputSpec in : spec.inputs) {
      in.files.chooser =
          newFiles != null && takesOnlyNew(in, request) ? newFiles.chooser(hasHeaders(in)) : null;
    }
    List<InputPlan> inputs = new ArrayList<>();
    for (InputPaths each : paths) {
      InputPlan planned = each.plan(engine, output.path());
      inputs.add(planned);
      if (each.listsFiles()
          && planned.fileCount() == 0
          && !request.isOn(Flag.ALLOW_EMPTY)
          && (request.step == null ? output.wouldReplaceFiles() : request.step.replacesFiles)) {
        throw Refusal.of(
            "The input%s has no files, and --overwrite would replace an output that has. If that is"
                + " meant, add --allow-empty.",
            planned.input.name.isEmpty() ? "" : " --" + planned.input.name);
      }
    }
    input = new InputPlans(inputs);
    hasNothingNew =
        newFiles != null
            && newFiles.foundNothing()
            && spec.inputs.stream().anyMatch(in -> in.files.chooser != null);
    if (overwrite == OutputMode.APPEND && !hasNothingNew) {
      output.checkAppendable(spec.mainOutput());
    }

    reducers = reducers(spec.shuffle, input, engine);
    ShuffleChecks.check(spec.shuffle, reducers, resolver.isReducerCountOpen(), conf);

    if (detached && needsSecondPass()) {
      throw new Refusal(
          "The client starts the pass that sorts the result, so --detach needs --reducers 1.");
    }
    beforeScratch.run();
    shipment = new Shipment(engine, conf, spec.leadInput().charset, request.isOn(Flag.BARE_FILES));
    for (OptionSpec option : definition.options()) {
      shipment.add(option, request.get(option));
    }
    FieldChecks.check(definition, shipment.values.keySet(), conf);
    filesRead = hadoop.filesRead(base);
    filesRead.addAll(shipment.filesRead);
    for (Path file : filesRead) {
      output.checkApart(file);
    }
    JobXml.prepare(conf, spec, paths.stream().anyMatch(InputPaths::hasNamedFormat));
  }

  /** One of the two passes of a plan. It is not closed by itself. */
  public JobPlan(JobPlan whole, ResolvedJob spec, Job base, InputPlans input, OutputFolder output)
      throws Refusal {
    this.spec = spec;
    this.base = base;
    this.input = input;
    this.output = output;
    engine = whole.engine;
    reducers = reducers(spec.shuffle, input, engine);
    newFiles = output == whole.output ? whole.newFiles : null;
    detached = hasNothingNew = false;
    driver = whole.driver;
    shipment = whole.shipment;
    filesRead = whole.filesRead;
  }

  /** Whether several reducers write a result that is to be sorted. */
  public boolean needsSecondPass() {
    return spec.shuffle.sortsResult() && reducers > 1;
  }

  /** A join's held side is read whole, or the new rows of the other would miss their matches. */
  private boolean takesOnlyNew(InputSpec in, Request request) {
    return request.step != null
        ? request.step.arguments.contains(in.index)
        : spec.shuffle.held == null || in.index > 0;
  }

  private static boolean hasHeaders(InputSpec in) {
    RowSpec rows = in.source() instanceof RowSource ? ((RowSource) in.source()).spec : null;
    return rows != null && rows.header && RowRules.isDelimited(rows.format);
  }

  private static int reducers(ShuffleSpec shuffle, InputPlans input, Engine engine) throws Refusal {
    long wanted = Sizes.divideUp(input.expandedBytes(), INPUT_PER_REDUCER);
    int stated = requireNonNull(shuffle.reducers);
    int reducers =
        stated != ShuffleSpec.AUTO
            ? stated
            : (int) Math.max(1, Math.min(MOST_AUTOMATIC_REDUCERS, wanted));
    long room = Math.max(1, engine.mostTasks() - input.splits.size());
    if (reducers > room) {
      throw Refusal.of(
          "The local runner cannot run %s, only %s, or use fewer.",
          Sizes.count(reducers, "reducer"),
          Heap.ofThisProcess().explain(Sizes.count(room, "reducer")));
    }
    return reducers;
  }

  public static Refusal missingPaths() {
    return new Refusal("Give INPUT... and OUTPUT. See --help.");
  }

  /** The full paths of all that the job reads. */
  public Stream<String> pathsRead() {
    return Stream.concat(input.files(), filesRead.stream().map(Path::toString));
  }

  /** Whether a mapper that runs outside any task would find the files that it is promised. */
  public boolean canMapOnClient() throws IOException {
    return HadoopOptions.linked(base.getConfiguration()).isEmpty()
        && (engine.isLocal() || shipment.isAllLoaded());
  }

  /** The small job that runs the mapper on a sample. */
  public WiredJob samplingJob(List<CombinedSplit> splits, boolean onClient) throws IOException {
    return new Wiring(this, splits).sampling(onClient);
  }

  /** The real job. Takes where tasks find the split points, if it has any. */
  public WiredJob job(Destination destination, @Nullable String splitPoints) throws IOException {
    return new Wiring(this, input.splits).mainJob(destination, splitPoints);
  }

  @Override
  public void close() throws IOException {
    output.close();
    engine.close();
  }
}
