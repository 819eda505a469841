package dev.annoop.runtime.internal.workflow;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.Glob;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.Records;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.engine.Traces;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.output.JobOutput;
import dev.annoop.runtime.internal.report.RunRecord;
import dev.annoop.runtime.internal.report.Summary;
import dev.annoop.runtime.internal.request.Conditions;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.HadoopOptions;
import dev.annoop.runtime.internal.request.JobStep;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.request.StepRecords;
import dev.annoop.runtime.internal.run.Execution;
import dev.annoop.runtime.internal.run.Interruption;
import dev.annoop.runtime.internal.run.Observer;
import dev.annoop.runtime.internal.run.StepFolders;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.table.Connectors;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Runs a workflow's steps as jobs, and links each to those before it. */
final class WorkflowSteps implements Flow, Closeable {

  /**
   * Ends the workflow's own method, whatever it catches, when {@code --only-new} leaves nothing to
   * do.
   */
  static final class NothingNew extends Error {
    private static final long serialVersionUID = 1L;
  }

  private final String name;
  private final Request request;
  private final Configuration site;
  private final Configuration conf;
  private final RunRecord record;
  private final Observer observer;
  private final Interruption interruption;
  private final @Nullable KeptSteps kept;
  private final List<Path> sideOutputs = new ArrayList<>();
  private final List<String> arguments;
  private final OutputMode overwrite;
  private final JobOutput output;
  private final boolean replacesFiles;
  private final StepFolders folders;
  private final Set<String> pathsRead = new HashSet<>();
  private final Conditions conditions = new Conditions();
  private final Connectors connectors = new Connectors();
  private final @Nullable NewFiles newFiles;
  private boolean readsArguments;
  private boolean hasAggregated;
  private int started;
  private boolean finished;

  /** Refuses an input or an output that a step would. */
  WorkflowSteps(
      Request request,
      Configuration site,
      RunRecord record,
      Observer observer,
      Interruption interruption)
      throws IOException {
    String typed = request.output();
    this.name = record.name;
    this.request = request;
    this.site = site;
    this.record = record;
    this.observer = observer;
    this.interruption = interruption;
    conf = HadoopOptions.applied(request, site);
    arguments = request.locationsOf("");
    overwrite =
        request.overwrite(request.get(Flag.OVERWRITE).equals(Optional.of(OutputMode.PARTITIONS)));
    output = checkedOutput(typed, overwrite);
    replacesFiles = output.wouldReplaceRows();
    checkInput(arguments, output.folder());
    newFiles = request.newFiles(output, overwrite, conf);
    interruption.watch();
    Optional<String> keepIn = request.get(Flag.KEEP_STEPS);
    if (request.get(Flag.RESUME_AT).isPresent() && !keepIn.isPresent()) {
      throw new Refusal("--resume-at needs --keep-steps.");
    }
    kept =
        keepIn.isPresent()
            ? new KeptSteps(keepIn.get(), request.get(Flag.RESUME_AT).orElse(0), name, output, conf)
            : null;
    folders = new StepFolders(conf, output.storage(), kept == null ? null : kept.home);
  }

  private JobOutput checkedOutput(String path, OutputMode mode) throws IOException {
    // A table's rows are no obstacle to a step that merges. Any other step refuses them itself.
    boolean mayMerge = mode == OutputMode.CREATE && connectors.of(path, conf).isPresent();
    JobOutput folder =
        JobOutput.open(path, mayMerge ? OutputMode.APPEND : mode, null, connectors, conf);
    // Which step writes it is not known yet, but what is at stake is.
    if (request.get(Flag.OVERWRITE).equals(Optional.of(true)) && folder.holdsPartitions()) {
      throw Request.bareOverwrite();
    }
    return folder;
  }

  private void checkInput(List<String> locations, @Nullable Path written) throws IOException {
    List<String> paths = new ArrayList<>();
    for (String location : locations) {
      if (!connectors.of(location, conf).isPresent()) {
        paths.add(location);
      }
    }
    Listing.checkRoots(conf, paths, written);
  }

  @Override
  public <K, V> Input<K, V> input() {
    if (arguments.isEmpty()) {
      throw refusal(name, Request.missingPaths());
    }
    return new Listed<>(arguments, true);
  }

  @Override
  public <K, V> Input<K, V> input(String path, String... more) {
    List<String> paths = new ArrayList<>(Collections.singletonList(path));
    Collections.addAll(paths, more);
    try {
      checkInput(paths, output.folder());
    } catch (IOException | Glob.Malformed e) {
      throw refusal(name, e);
    }
    return new Listed<>(paths, false);
  }

  private static JobException refusal(String who, Exception cause) {
    return JobException.refusal(who + ": " + Traces.condense(cause), cause);
  }

  @Override
  public <A extends Input<?, ?>, K, V> Records<K, V> run(Step1<A, K, V> step, A input) {
    return intermediate(step, input);
  }

  @Override
  public <A extends Input<?, ?>, B extends Input<?, ?>, K, V> Records<K, V> run(
      Step2<A, B, K, V> step, A first, B second) {
    return intermediate(step, first, second);
  }

  @Override
  public <A extends Input<?, ?>, B extends Input<?, ?>, C extends Input<?, ?>, K, V>
      Records<K, V> run(Step3<A, B, C, K, V> step, A first, B second, C third) {
    return intermediate(step, first, second, third);
  }

  @Override
  public <K, V> Records<K, V> run(StepN<K, V> step, Input<?, ?>... inputs) {
    return intermediate(step, inputs);
  }

  @Override
  public <A extends Input<?, ?>> JobResult save(Step1<A, ?, ?> step, A input, String path) {
    return execute(step, JobStep.Role.SAVING, requireNonNull(path), input);
  }

  @Override
  public <A extends Input<?, ?>, B extends Input<?, ?>> JobResult save(
      Step2<A, B, ?, ?> step, A first, B second, String path) {
    return execute(step, JobStep.Role.SAVING, requireNonNull(path), first, second);
  }

  @Override
  public <A extends Input<?, ?>, B extends Input<?, ?>, C extends Input<?, ?>> JobResult save(
      Step3<A, B, C, ?, ?> step, A first, B second, C third, String path) {
    return execute(step, JobStep.Role.SAVING, requireNonNull(path), first, second, third);
  }

  @Override
  public JobResult save(StepN<?, ?> step, List<Input<?, ?>> inputs, String path) {
    return execute(
        step, JobStep.Role.SAVING, requireNonNull(path), inputs.toArray(new Input<?, ?>[0]));
  }

  @Override
  public <A extends Input<?, ?>> JobResult finish(Step1<A, ?, ?> step, A input) {
    return execute(step, JobStep.Role.LAST, null, input);
  }

  @Override
  public <A extends Input<?, ?>, B extends Input<?, ?>> JobResult finish(
      Step2<A, B, ?, ?> step, A first, B second) {
    return execute(step, JobStep.Role.LAST, null, first, second);
  }

  @Override
  public <A extends Input<?, ?>, B extends Input<?, ?>, C extends Input<?, ?>> JobResult finish(
      Step3<A, B, C, ?, ?> step, A first, B second, C third) {
    return execute(step, JobStep.Role.LAST, null, first, second, third);
  }

  @Override
  public JobResult finish(StepN<?, ?> step, Input<?, ?>... inputs) {
    return execute(step, JobStep.Role.LAST, null, inputs);
  }

  private <K, V> Records<K, V> intermediate(Object step, Input<?, ?>... inputs) {
    return new StepOutput<>(execute(step, JobStep.Role.INTERMEDIATE, null, inputs), folders);
  }

  /**
   * @param saveTo the location of a further output
   */
  private synchronized RunRecord execute(
      Object job, JobStep.Role role, @Nullable String saveTo, Input<?, ?>... inputs) {
    JobDriver driver = (JobDriver) job;
    JobDefinition definition = driver.definition();
    int number = ++started;
    String title = name + ", step " + number + " (" + definition.name + ")";
    KeptSteps.KeptStep keptStep =
        kept == null || role == JobStep.Role.LAST
            ? null
            : kept.new KeptStep(number, driver.getConf());
    try {
      JobStep.Builder links = links(definition, role, inputs);
      Map<String, Object> values = options(definition, role == JobStep.Role.INTERMEDIATE);
      List<String> paths = new ArrayList<>();
      for (int i = 0; i < inputs.length; i++) {
        if (definition.namesInputs()) {
          values.put(definition.inputs.get(i).spec.flag(), locationsOf(inputs[i]));
        } else {
          paths.addAll(locationsOf(inputs[i]));
        }
      }
      if (saveTo != null) {
        values.put(
            Flag.OVERWRITE.name,
            checkFurtherOutput(saveTo, definition.output.merge != null, links, keptStep));
        paths.add(saveTo);
      } else {
        paths.add(
            role == JobStep.Role.LAST ? request.output() : folders.forStep(number).toString());
      }
      return runStep(
          driver,
          definition,
          new Request(values, paths, links.build(title, role)),
          number,
          keptStep);
    } catch (IOException e) {
      throw refusal(title, e);
    } catch (JobException e) {
      if (keptStep != null) {
        IOUtils.closeStream(keptStep::failed);
      }
      throw e;
    }
  }

  private RunRecord runStep(
      JobDriver driver,
      JobDefinition definition,
      Request own,
      int number,
      KeptSteps.@Nullable KeptStep keptStep)
      throws IOException {
    RunRecord step = record.beginStep(own.step.title);
    new Execution(step, observer, interruption)
        .run(
            driver.getClass(),
            definition,
            own,
            driver.getConf() == null ? site : driver.getConf(),
            plan -> {
              if (own.step.role != JobStep.Role.LAST) {
                plan.pathsRead().forEach(pathsRead::add);
              }
              return keptStep != null && keptStep.reuse(plan, own, step);
            });
    if (step.status() == RunRecord.Status.NOTHING_NEW) {
      if (requireNonNull(newFiles).hasNotes()) {
        output.commitAlone(newFiles.addition());
      }
      observer.stepSucceeded(Summary.of(step));
      throw new NothingNew();
    }
    if (own.step.isIntermediate()) {
      sideOutputs.addAll(folders.setSideOutputsAside(step.output(), JobStep.label(number)));
    }
    if (keptStep != null && step.status() != RunRecord.Status.REUSED) {
      keptStep.keep(step);
    }
    finished = own.step.role == JobStep.Role.LAST;
    observer.stepSucceeded(Summary.of(step));
    return step;
  }

  /** Ties a step to those before it, and refuses one that cannot follow them. */
  private JobStep.Builder links(JobDefinition definition, JobStep.Role role, Input<?, ?>[] inputs)
      throws Refusal {
    if (finished) {
      throw new Refusal("No step can follow finish.");
    }
    if (inputs.length != definition.inputs.size()) {
      throw Refusal.of(
          "It takes %s, not %s.", Sizes.count(definition.inputs.size(), "input"), inputs.length);
    }
    JobStep.Builder links = new JobStep.Builder();
    for (int i = 0; i < inputs.length; i++) {
      if (inputs[i] instanceof StepRecords) {
        links.fed.put(i, ((StepRecords) inputs[i]).types());
      } else if (((Listed<?, ?>) inputs[i]).isArguments) {
        links.arguments.add(i);
        readsArguments = true;
      }
    }
    if (newFiles != null && role != JobStep.Role.INTERMEDIATE && !readsArguments) {
      throw new Refusal("--only-new chooses among the INPUT arguments, and no step reads those.");
    }
    if (role == JobStep.Role.INTERMEDIATE && definition.output.merge != null) {
      throw new Refusal("It has @MergeBy, so it must write to a table. Give it to finish or save.");
    }
    hasAggregated |= readsArguments && definition.shuffle.aggregator != null;
    if (hasAggregated && definition.output.merge != null) {
      request.checkMergesWholeGroups();
    }
    links.inWorkflow = true;
    links.needsWholeGroups = readsArguments && request.appendsPartialGroups();
    links.replacesFiles = replacesFiles;
    links.newFiles = newFiles;
    links.conditions = conditions;
    links.connectors = connectors;
    links.reducers = request.get(Flag.REDUCERS).orElse(null);
    if (role != JobStep.Role.INTERMEDIATE) {
      links.readEarlier = pathsRead;
    }
    if (role == JobStep.Role.LAST) {
      links.carried.addAll(sideOutputs);
    }
    return links;
  }

  /** Returns how to write it. What an earlier try has saved there is the run's own to replace. */
  private OutputMode checkFurtherOutput(
      String typed, boolean merges, JobStep.Builder links, KeptSteps.@Nullable KeptStep keptStep)
      throws IOException {
    if (newFiles != null) {
      throw new Refusal(
          "--only-new keeps its list with OUTPUT alone, so a further output could get a file's rows"
              + " twice. Use a @SideOutput.");
    }
    boolean isOwn = false;
    if (!connectors.of(typed, conf).isPresent()) {
      Path path = UserPaths.qualify(typed, conf);
      String identity = UserPaths.identity(path, conf);
      for (Path other : new Path[] {output.folder(), kept == null ? null : kept.home}) {
        String its = other == null ? null : UserPaths.identity(other, conf);
        if (its != null
            && (UserPaths.isWithin(identity, its) || UserPaths.isWithin(its, identity))) {
          throw Refusal.of(
              "The further output %s overlaps %s.",
              UserPaths.display(path), UserPaths.display(other));
        }
      }
      checkInput(arguments, path);
      isOwn =
          overwrite == OutputMode.CREATE
              && keptStep != null
              && keptStep.hasWritten(UserPaths.isLocal(identity) ? new Path(identity) : path);
    } else if (typed.equals(request.output())) {
      throw Refusal.of("The further output %s is OUTPUT itself.", typed);
    } else {
      isOwn =
          overwrite == OutputMode.CREATE
              && keptStep != null
              && keptStep.hasWritten(Piece.asPath(typed))
              && !merges;
    }
    OutputMode mode = isOwn ? OutputMode.ALL : overwrite;
    try (JobOutput further = checkedOutput(typed, mode)) {
      links.replacesFiles = further.wouldReplaceRows() && !isOwn;
    }
    return mode;
  }

  private Map<String, Object> options(JobDefinition definition, boolean intermediate)
      throws Refusal {
    for (Flag<?> flag : Flag.ALL) {
      if (flag.wholeRun && definition.presets.containsKey(flag.key())) {
        throw new Refusal("A step cannot have " + flag.name + " for itself.");
      }
    }
    Map<String, Object> values = new HashMap<>();
    Flag.ALL.stream()
        .filter(flag -> flag.forSteps)
        .forEach(flag -> request.get(flag).ifPresent(value -> values.put(flag.key(), value)));
    values.putAll(definition.presets);
    values.put(Flag.OVERWRITE.name, intermediate ? OutputMode.CREATE : overwrite);
    Flag.HADOOP_OPTIONS.forEach(option -> Request.append(values, option, request.all(option)));
    return values;
  }

  private static List<String> locationsOf(Input<?, ?> input) throws Refusal {
    return input instanceof Listed
        ? ((Listed<?, ?>) input).paths
        : Collections.singletonList(((StepRecords) input).folder().toString());
  }

  /** Called when the run has succeeded. */
  void clearKept() {
    if (kept != null) {
      IOUtils.closeStream(kept::clear);
    }
  }

  Path outputPath() {
    return output.path();
  }

  boolean isFinished() {
    return finished;
  }

  @Override
  public void close() {
    IOUtils.closeStream(output);
    connectors.close();
    folders.close();
  }

  private static final class Listed<K, V> implements Input<K, V> {
    final List<String> paths;

    final boolean isArguments;

    Listed(List<String> paths, boolean isArguments) {
      this.isArguments = isArguments;
      this.paths = paths;
    }
  }
}
