package dev.annoop.runtime.internal.workflow;

import static java.util.Objects.requireNonNull;

import dev.annoop.Step;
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
import dev.annoop.runtime.internal.output.OutputFolder;
import dev.annoop.runtime.internal.plan.JobPlan;
import dev.annoop.runtime.internal.report.RunResult;
import dev.annoop.runtime.internal.report.Summary;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.HadoopOptions;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.run.Execution;
import dev.annoop.runtime.internal.run.Journal;
import dev.annoop.runtime.internal.run.Observer;
import dev.annoop.runtime.internal.settings.Destination.OutputMode;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.steps.KeptSteps;
import dev.annoop.runtime.internal.steps.StepFolders;
import dev.annoop.runtime.internal.steps.StepLinks;
import dev.annoop.runtime.internal.steps.StepOutput;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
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

  /** Of the steps that have succeeded. */
  final List<RunResult> results = new ArrayList<>();

  private final String name;
  private final Request request;
  private final Configuration site;
  private final Configuration conf;
  private final Journal journal;
  private final @Nullable KeptSteps kept;
  private final List<Path> sideOutputs = new ArrayList<>();
  private final List<String> arguments;
  private final OutputMode overwrite;
  private final OutputFolder output;
  private final boolean replacesFiles;
  private final StepFolders folders;
  private final Set<String> pathsRead = new HashSet<>();
  private final Set<String> conditionsTaken = new HashSet<>();
  private final Set<String> fieldsRead = new LinkedHashSet<>();
  private final @Nullable NewFiles newFiles;
  private boolean readsArguments;
  private int started;
  private boolean finished;

  /** Refuses an input or an output that a step would. */
  WorkflowSteps(String name, Request request, Configuration site, Journal journal)
      throws IOException {
    if (request.paths.isEmpty()) {
      throw JobPlan.missingPaths();
    }
    this.name = name;
    this.request = request;
    this.site = site;
    this.journal = journal;
    conf = HadoopOptions.applied(request, site);
    arguments = request.paths.subList(0, request.paths.size() - 1);
    overwrite =
        request.overwrite(request.get(Flag.OVERWRITE).equals(Optional.of(OutputMode.PARTITIONS)));
    output = checkedOutput(request.paths.get(arguments.size()), overwrite);
    replacesFiles = output.wouldReplaceFiles();
    checkInput(arguments);
    newFiles = request.newFiles(output);
    journal.interruption.watch();
    Optional<String> keepIn = request.get(Flag.KEEP_STEPS);
    if (request.get(Flag.RESUME_AT).isPresent() && !keepIn.isPresent()) {
      throw new Refusal("--resume-at needs --keep-steps.");
    }
    kept =
        keepIn.isPresent()
            ? new KeptSteps(keepIn.get(), request.get(Flag.RESUME_AT).orElse(0), name, output, conf)
            : null;
    folders = new StepFolders(conf, output.path(), kept == null ? null : kept.home);
  }

  private OutputFolder checkedOutput(String path, OutputMode mode) throws IOException {
    OutputFolder folder = new OutputFolder(path, mode, null, conf);
    // Which step writes it is not known yet, but what is at stake is.
    if (request.get(Flag.OVERWRITE).equals(Optional.of(true)) && folder.holdsPartitions()) {
      throw Request.bareOverwrite();
    }
    return folder;
  }

  private void checkInput(List<String> paths) throws IOException {
    Listing.checkRoots(conf, paths, output.path());
  }

  @Override
  public <K, V> Input<K, V> input() {
    if (arguments.isEmpty()) {
      throw refusal(name, JobPlan.missingPaths());
    }
    return new Listed<>(arguments, true);
  }

  @Override
  public <K, V> Input<K, V> input(String path, String... more) {
    List<String> paths = new ArrayList<>(Collections.singletonList(path));
    Collections.addAll(paths, more);
    try {
      checkInput(paths);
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
    return execute(step, false, requireNonNull(path), input);
  }

  @Override
  public <A extends Input<?, ?>, B extends Input<?, ?>> JobResult save(
      Step2<A, B, ?, ?> step, A first, B second, String path) {
    return execute(step, false, requireNonNull(path), first, second);
  }

  @Override
  public <A extends Input<?, ?>, B extends Input<?, ?>, C extends Input<?, ?>> JobResult save(
      Step3<A, B, C, ?, ?> step, A first, B second, C third, String path) {
    return execute(step, false, requireNonNull(path), first, second, third);
  }

  @Override
  public JobResult save(StepN<?, ?> step, List<Input<?, ?>> inputs, String path) {
    return execute(step, false, requireNonNull(path), inputs.toArray(new Input<?, ?>[0]));
  }

  @Override
  public <A extends Input<?, ?>> JobResult finish(Step1<A, ?, ?> step, A input) {
    return execute(step, false, null, input);
  }

  @Override
  public <A extends Input<?, ?>, B extends Input<?, ?>> JobResult finish(
      Step2<A, B, ?, ?> step, A first, B second) {
    return execute(step, false, null, first, second);
  }

  @Override
  public <A extends Input<?, ?>, B extends Input<?, ?>, C extends Input<?, ?>> JobResult finish(
      Step3<A, B, C, ?, ?> step, A first, B second, C third) {
    return execute(step, false, null, first, second, third);
  }

  @Override
  public JobResult finish(StepN<?, ?> step, Input<?, ?>... inputs) {
    return execute(step, false, null, inputs);
  }

  private <K, V> Records<K, V> intermediate(Object step, Input<?, ?>... inputs) {
    return new StepOutput<>(execute(step, true, null, inputs), folders);
  }

  /** Takes the path of a further output, or null. */
  private synchronized RunResult execute(
      Object step, boolean intermediate, @Nullable String saveTo, Input<?, ?>... inputs) {
    JobDriver driver = (JobDriver) step;
    JobDefinition definition = driver.definition();
    int number = ++started;
    StepLinks links =
        new StepLinks(name + ", step " + number + " (" + definition.name + ")", intermediate);
    links.isLast = !intermediate && saveTo == null;
    links.kept = kept == null || links.isLast ? null : kept.new Step(number, driver.getConf());
    try {
      Observer observer = journal.observer();
      Request own = requestFor(definition, links, number, saveTo, inputs);
      RunResult result =
          new Execution(links.title, journal)
              .run(
                  driver.getClass(),
                  definition,
                  own,
                  driver.getConf() == null ? site : driver.getConf());
      if (result.ending == RunResult.Ending.NOTHING_NEW) {
        results.add(result);
        observer.stepSucceeded(Summary.of(result));
        throw new NothingNew();
      }
      if (intermediate) {
        sideOutputs.addAll(folders.setSideOutputsAside(result.output(), StepLinks.label(number)));
      }
      if (!links.isLast) {
        pathsRead.addAll(result.pathsRead);
        result.pathsRead = Collections.emptyList();
      }
      if (links.kept != null && result.ending != RunResult.Ending.REUSED) {
        links.kept.keep(result);
      }
      finished = links.isLast;
      results.add(result);
      observer.stepSucceeded(Summary.of(result));
      return result;
    } catch (IOException e) {
      throw refusal(links.title, e);
    } catch (JobException e) {
      if (links.kept != null) {
        IOUtils.closeStream(links.kept::failed);
      }
      throw e;
    }
  }

  private Request requestFor(
      JobDefinition definition,
      StepLinks links,
      int number,
      @Nullable String saveTo,
      Input<?, ?>[] inputs)
      throws IOException {
    if (finished) {
      throw new Refusal("No step can follow finish.");
    }
    if (inputs.length != definition.inputs.size()) {
      throw Refusal.of(
          "It takes %s, not %s.", Sizes.count(definition.inputs.size(), "input"), inputs.length);
    }
    Map<String, Object> values = options(definition, links.intermediate);
    List<String> paths = new ArrayList<>();
    for (int i = 0; i < inputs.length; i++) {
      List<String> read = pathsOf(inputs[i], i, links);
      if (definition.namesInputs()) {
        values.put(definition.inputs.get(i).spec.flag(), read);
      } else {
        paths.addAll(read);
      }
    }
    links.replacesFiles = replacesFiles;
    links.newFiles = newFiles;
    readsArguments |= !links.arguments.isEmpty();
    if (newFiles != null && !links.intermediate && !readsArguments) {
      throw new Refusal("--only-new chooses among the INPUT arguments, and no step reads those.");
    }
    links.conditionsTaken = conditionsTaken;
    links.fieldsRead = fieldsRead;
    links.reducers = request.get(Flag.REDUCERS).orElse(null);
    if (links.intermediate) {
      paths.add(folders.forStep(number).toString());
    } else if (saveTo != null) {
      values.put(Flag.OVERWRITE.name, checkFurtherOutput(saveTo, links));
      paths.add(saveTo);
    } else {
      paths.add(request.paths.get(arguments.size()));
      links.carried = sideOutputs;
    }
    links.readEarlier = links.intermediate ? Collections.emptyList() : pathsRead;
    return new Request(values, paths, links);
  }

  /** Returns how to write it. What an earlier try has saved there is the run's own to replace. */
  private OutputMode checkFurtherOutput(String typed, StepLinks links) throws IOException {
    if (newFiles != null) {
      throw new Refusal(
          "--only-new keeps its list with OUTPUT alone, so a further output could get a file's rows"
              + " twice. Use a @SideOutput.");
    }
    Path path = UserPaths.qualify(typed, conf);
    String identity = UserPaths.identity(path, conf);
    for (Path other :
        kept == null
            ? Collections.singletonList(output.path())
            : Arrays.asList(output.path(), kept.home)) {
      String its = UserPaths.identity(other, conf);
      if (UserPaths.isWithin(identity, its) || UserPaths.isWithin(its, identity)) {
        throw Refusal.of(
            "The further output %s overlaps %s.",
            UserPaths.display(path), UserPaths.display(other));
      }
    }
    Listing.checkRoots(conf, arguments, path);
    boolean isOwn =
        overwrite == OutputMode.CREATE
            && links.kept != null
            && links.kept.hasWritten(UserPaths.isLocal(identity) ? new Path(identity) : path);
    OutputMode mode = isOwn ? OutputMode.ALL : overwrite;
    links.replacesFiles = checkedOutput(typed, mode).wouldReplaceFiles() && !isOwn;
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

  private List<String> pathsOf(Input<?, ?> input, int index, StepLinks links) throws Refusal {
    if (input instanceof Listed) {
      if (((Listed<?, ?>) input).isArguments) {
        links.arguments.add(index);
      }
      return ((Listed<?, ?>) input).paths;
    }
    StepOutput<?, ?> records = (StepOutput<?, ?>) input;
    links.fed.put(index, requireNonNull(records.step.job.mainOutput().step));
    return Collections.singletonList(records.folder().toString());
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
