package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.bytes.Codecs;
import dev.annoop.runtime.internal.commit.OutputFolder;
import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.row.PartitionFolders;
import dev.annoop.runtime.internal.spec.Destination;
import dev.annoop.runtime.internal.spec.Draft;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.OptionSpec;
import dev.annoop.runtime.internal.spec.Request;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.spec.Spec;
import dev.annoop.runtime.internal.split.InputPlan;
import dev.annoop.runtime.internal.split.InputPlans;
import dev.annoop.runtime.internal.split.PieceGroup;
import dev.annoop.runtime.internal.split.PlannedJob;
import dev.annoop.runtime.internal.text.Sizes;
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
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/**
 * A run, ready to submit: settled, listed, split and checked. Closing it removes its scratch files.
 */
public final class JobPlan implements Closeable {
  private static final long INPUT_PER_REDUCER = 256 * Sizes.MB;
  private static final int MOST_AUTOMATIC_REDUCERS = 1000;

  public final Spec spec;
  public final Engine engine;
  public final InputPlans input;
  public final int reducers;
  public final OutputFolder output;

  public final boolean detached;
  final Class<?> driver;
  final Shipment shipment;

  /** The user's own settings, cached files and credentials. */
  final Job base;

  private final List<Path> filesRead;

  /**
   * Refuses any mistake that can be found without running the job.
   *
   * @param beforeScratch runs before anything is written that would need cleaning up
   */
  public static JobPlan of(
      Class<?> driver, Draft draft, Request request, Configuration site, Runnable beforeScratch)
      throws Exception {
    if (request.paths.isEmpty()) {
      throw missingPaths();
    }
    JobConf conf = Classes.copy(site);
    // A copy shares them, and YARN cancels a job's tokens when it ends.
    conf.setCredentials(new Credentials(conf.getCredentials()));
    HadoopOptions hadoop = new HadoopOptions(request, conf);
    Job base = new PlannedJob(conf, Collections.emptyList());
    Settlement settlement = new Settlement(draft, request, base);
    settlement.layer(driver, hadoop);
    Engine engine = Engine.of(base.getConfiguration());
    try {
      return new JobPlan(driver, draft, request, base, settlement, hadoop, engine, beforeScratch);
    } catch (Exception | Error e) {
      IOUtils.closeStream(engine);
      throw e;
    }
  }

  private JobPlan(
      Class<?> driver,
      Draft draft,
      Request request,
      Job base,
      Settlement settlement,
      HadoopOptions hadoop,
      Engine engine,
      Runnable beforeScratch)
      throws IOException, InterruptedException {
    Configuration conf = base.getConfiguration();
    this.driver = driver;
    this.base = base;
    this.engine = engine;
    this.detached = request.isOn(Request.DETACH);
    engine.earlySettings().forEach(conf::set);
    engine.check(detached, HadoopOptions.linked(conf));
    Codecs codecs = engine.codecs();
    spec = settlement.spec(codecs);

    // Hadoop 3.5's default stream fetches a chunk in many small ranges, and far past its end.
    HadoopOptions.suggest(conf, "fs.s3a.input.stream.type", "classic");
    boolean sideText =
        draft.options().stream()
            .anyMatch(
                option ->
                    option.sideFile != null
                        && option.sideFile.isText()
                        && option.charset.isEmpty());
    List<String> positional = request.paths.subList(0, request.paths.size() - 1);
    if (draft.namesInputs() && !positional.isEmpty()) {
      throw new Refusal(
          "'"
              + positional.get(0)
              + "' belongs to no option, and only OUTPUT stands without one. Repeat an input's"
              + " option for each path, or put a glob in quotes. See --help.");
    }
    // Before the output, or a forgotten one would be refused as an input that exists.
    List<InputPaths> paths = new ArrayList<>();
    for (InputSpec in : spec.inputs) {
      List<String> typed = in.name.isEmpty() ? positional : request.all("--" + in.name);
      InputPaths found = new InputPaths(in, typed, base, engine.heap(TaskType.MAP));
      JobChecks.input(in, found.kind, sideText, conf);
      paths.add(found);
    }
    JobChecks.outputs(spec, base, codecs);
    output =
        new OutputFolder(
            request.paths.get(request.paths.size() - 1),
            request.overwrite(!spec.mainOutput().partitionBy.isEmpty()),
            PartitionFolders.of(spec.mainOutput()),
            conf);
    engine.zoneFolder().locate(output.path());
    List<InputPlan> inputs = new ArrayList<>();
    for (InputPaths each : paths) {
      InputPlan planned = each.plan(engine, output.path());
      inputs.add(planned);
      if (each.listsFiles()
          && planned.listing().files().isEmpty()
          && !request.isOn(Request.ALLOW_EMPTY)
          && (request.step == null ? output.wouldReplaceFiles() : request.step.replacesFiles)) {
        throw new Refusal(
            "The input"
                + (planned.input.name.isEmpty() ? "" : " --" + planned.input.name)
                + " has no files, and --overwrite would replace an output that has. If that is"
                + " meant, add --allow-empty.");
      }
    }
    input = new InputPlans(inputs);

    reducers = reducers(spec.shuffle, input, engine);
    JobChecks.shuffle(spec.shuffle, reducers, settlement.isReducerCountOpen(), conf);

    beforeScratch.run();
    shipment =
        new Shipment(engine, conf, spec.leadInput().charset, request.isOn(Request.BARE_FILES));
    for (OptionSpec option : draft.options()) {
      shipment.add(option, request.get(option));
    }
    FieldChecks.check(draft, shipment.values.keySet(), conf);
    filesRead = hadoop.filesRead(base);
    filesRead.addAll(shipment.filesRead);
    for (Path file : filesRead) {
      output.checkApart(file);
    }
    JobXml.prepare(conf, spec, paths.stream().anyMatch(InputPaths::hasNamedFormat));
  }

  private static int reducers(ShuffleSpec shuffle, InputPlans input, Engine engine) throws Refusal {
    long wanted = Sizes.divideUp(input.expandedBytes(), INPUT_PER_REDUCER);
    int reducers =
        shuffle.reducers != ShuffleSpec.AUTO
            ? shuffle.reducers
            : (int) Math.max(1, Math.min(MOST_AUTOMATIC_REDUCERS, wanted));
    long room = Math.max(1, engine.mostTasks() - input.splits.size());
    if (reducers > room) {
      throw new Refusal(
          "The local runner cannot run "
              + Sizes.count(reducers, "reducer")
              + ", only "
              + Heap.ofThisProcess().explain(Sizes.count(room, "reducer"))
              + ", or use fewer.");
    }
    return reducers;
  }

  public static Refusal missingPaths() {
    return new Refusal("Give INPUT... and OUTPUT. See --help.");
  }

  /** The full paths of all that the job reads. */
  public Stream<String> pathsRead() {
    return Stream.concat(
        input.files().map(file -> file.path), filesRead.stream().map(Path::toString));
  }

  /** Whether a mapper that runs outside any task would find the files that it is promised. */
  public boolean canMapOnClient() throws IOException {
    return HadoopOptions.linked(base.getConfiguration()).isEmpty()
        && (engine.isLocal() || shipment.isAllLoaded());
  }

  /** The small job that runs the mapper on a sample. */
  public WiredJob samplingJob(List<PieceGroup> splits, boolean onClient) throws IOException {
    return new Wiring(this, splits).sampling(onClient);
  }

  /** The real job. Takes where tasks find the split points, if it has any. */
  public WiredJob job(Destination destination, @Nullable String splitPoints) throws IOException {
    return new Wiring(this, input.splits).real(destination, splitPoints);
  }

  /** The job as the user's settings leave it, to clean up with before there is a real one. */
  public JobContext context() {
    return base;
  }

  @Override
  public void close() throws IOException {
    engine.close();
  }
}
