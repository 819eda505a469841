package dev.annoop.runtime.driver;

import dev.annoop.runtime.commit.OutputFolder;
import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.LocalDisk;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.Runner;
import dev.annoop.runtime.common.ShippedFiles;
import dev.annoop.runtime.common.Workspace;
import dev.annoop.runtime.fields.Option;
import dev.annoop.runtime.input.InputPlan;
import dev.annoop.runtime.input.PlannedJob;
import dev.annoop.runtime.output.OutputFormats;
import dev.annoop.runtime.sort.Sampler;
import dev.annoop.runtime.sort.ShuffleOrder;
import dev.annoop.runtime.sort.SplitPoints;
import dev.annoop.runtime.task.Tasks;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/** One run of a driver, from its arguments to its exit code. */
final class Launch {
  private static final int SUCCEEDED = 0;
  private static final int FAILED = 1;
  private static final int REFUSED = 2;

  private final long started = System.nanoTime();
  private final Interruption interruption = new Interruption();
  private final Class<?> driver;
  private final JobSpec spec;
  private final Configuration conf;
  private boolean published;

  /** What a run that did not succeed has left. */
  private String aftermath = "";

  Launch(Class<?> driver, JobSpec spec, Configuration base) {
    this.driver = driver;
    this.spec = spec;
    this.conf = Classes.copy(base);
  }

  int run(String[] args) {
    // -libjars replaces it.
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try {
      Arguments arguments = new Arguments(spec, args);
      if (arguments.has("--help")) {
        System.out.print(arguments.help());
      } else {
        prepareAndRun(arguments);
      }
      return SUCCEEDED;
    } catch (InterruptedException e) {
      System.err.println(
          spec.name()
              + " "
              + interruption.describe()
              + " "
              + (aftermath.isEmpty() ? "No output was written." : aftermath));
      if (!interruption.isRequested()) {
        Thread.currentThread().interrupt();
      }
      return FAILED;
    } catch (JobFailure e) {
      String report = String.valueOf(e.getMessage());
      System.err.println(
          spec.name()
              + " failed: "
              + report
              + (report.contains(aftermath) ? "" : System.lineSeparator() + "  " + aftermath));
      return FAILED;
    } catch (Exception | LinkageError e) {
      System.err.println(spec.name() + ": " + Traces.condense(e));
      // Trouble with the summary or the clean-up does not undo a result.
      return published ? SUCCEEDED : REFUSED;
    } finally {
      Thread.currentThread().setContextClassLoader(loader);
      interruption.close();
    }
  }

  private void prepareAndRun(Arguments arguments) throws Exception {
    HadoopOptions hadoop = new HadoopOptions(arguments, conf);
    PlannedJob job = new PlannedJob(conf);
    Configuration settings = job.getConfiguration();
    Wiring wiring = new Wiring(spec, arguments, job);
    wiring.apply(driver, hadoop);
    boolean local = Runner.isLocal(settings);
    if (local) {
      if (arguments.isOn("--detach")) {
        throw new Refusal("--detach needs YARN: the local runner's tasks end with this process.");
      }
      LocalDisk.install(settings);
      HadoopOptions.checkLocalLinks(settings);
    } else {
      ShippedFiles.shipJarOf(JobDriver.class, job);
    }
    JobChecks checks = new JobChecks(spec, job);
    checks.checkMapperTakesLines();

    if (wiring.inputs().isEmpty() && InputPlan.needsPaths(settings)) {
      throw new Refusal("Give INPUT... and OUTPUT. See --help.");
    }
    OutputFolder output =
        new OutputFolder(arguments.output(), arguments.isOn("--overwrite"), settings);
    InputPlan plan = InputPlan.of(job, wiring.inputs(), wiring.selection(), output.path());
    job.setSplits(plan.splits());
    wiring.settleReducers(plan, checks);
    boolean plainSort = wiring.isPlainSort();
    if (spec.totalOrder) {
      ShuffleOrder.install(job, spec.descending);
    }
    OutputFormats.install(job);
    checks.checkWritable();

    interruption.watch();
    try (Workspace workspace = new Workspace(settings)) {
      List<Path> needed = hadoop.filesRead(job);
      for (Option<?> option : spec.fields.options()) {
        option.apply(arguments.value(option.flag()), job, workspace, needed);
      }
      for (Path file : needed) {
        output.checkApart(file);
      }
      checks.checkFieldsAreFilled();
      Tasks.install(job);
      if (local) {
        LocalTuning.apply(settings, plan, plainSort, workspace);
      }
      if (arguments.isOn("--dry-run")) {
        System.out.print(Report.plan(job, plan, sample(job, plan, plainSort, workspace), output));
        return;
      }
      SplitPoints points;
      boolean abandoned = true;
      try {
        output.open(
            job, Stream.concat(plan.paths(), needed.stream().map(Path::toString)).iterator());
        points = sample(job, plan, plainSort, workspace);
        output.install(job);
        if (arguments.isOn("--detach")) {
          new JobWatcher(job, interruption).detach();
          abandoned = false;
          System.out.println(job.getJobID());
          return;
        }
        new JobWatcher(job, interruption).run();
        abandoned = false;
      } catch (JobFailure e) {
        abandoned = e.ended || job.getJobID() == null;
        throw e;
      } finally {
        aftermath = abandoned ? output.abandon(job) : "";
      }
      published = true;
      System.err.print(Report.summary(job, plan, points, output, System.nanoTime() - started));
    }
  }

  private @Nullable SplitPoints sample(
      Job job, InputPlan plan, boolean plainSort, Workspace workspace)
      throws IOException, InterruptedException {
    return spec.totalOrder && job.getNumReduceTasks() > 1
        ? Sampler.install(
            job,
            plan,
            plainSort,
            workspace,
            sampling -> new JobWatcher(sampling, interruption).run())
        : null;
  }
}
