package dev.annoop.runtime.driver;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.Runner;
import dev.annoop.runtime.common.Workspace;
import dev.annoop.runtime.fields.Option;
import dev.annoop.runtime.input.InputPlan;
import dev.annoop.runtime.input.PlannedJob;
import dev.annoop.runtime.output.OutputFolder;
import dev.annoop.runtime.output.OutputFormats;
import dev.annoop.runtime.sort.Sampler;
import dev.annoop.runtime.sort.ShuffleOrder;
import dev.annoop.runtime.sort.SplitPoints;
import dev.annoop.runtime.task.Tasks;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counters;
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
      System.err.println(spec.name() + " was interrupted. No output was written.");
      if (!interruption.isRequested()) {
        Thread.currentThread().interrupt();
      }
      return FAILED;
    } catch (JobFailure e) {
      System.err.println(spec.name() + " failed: " + e.getMessage());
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
      LocalDisk.install(settings);
      HadoopOptions.checkLocalLinks(settings);
    }

    if (wiring.inputs().isEmpty() && InputPlan.needsPaths(settings)) {
      throw new Refusal("Give INPUT... and OUTPUT. See --help.");
    }
    OutputFolder output =
        new OutputFolder(arguments.output(), arguments.isOn("--overwrite"), settings);
    InputPlan plan = InputPlan.of(job, wiring.inputs(), wiring.selection(), output.path());
    job.setSplits(plan.splits());
    wiring.settleReducers(plan);
    boolean plainSort = wiring.isPlainSort();
    if (spec.totalOrder) {
      ShuffleOrder.install(job, spec.descending);
    }
    OutputFormats.install(job);
    Tasks.install(job);
    wiring.checkWritable();

    interruption.watch();
    try (Workspace workspace = new Workspace(settings, output.path())) {
      List<Path> needed = hadoop.filesRead(job);
      for (Option<?> option : spec.fields.options()) {
        option.apply(arguments.value(option.flag()), job, workspace, needed);
      }
      for (Path file : needed) {
        output.checkApart(file);
      }
      if (local) {
        LocalTuning.apply(settings, plan, workspace);
      }
      boolean dryRun = arguments.isOn("--dry-run");
      if (!dryRun) {
        output.assign(job, workspace);
      }
      SplitPoints points = null;
      if (spec.totalOrder && job.getNumReduceTasks() > 1) {
        points =
            Sampler.install(
                job,
                plan,
                plainSort,
                workspace,
                sampling -> new JobWatcher(sampling, interruption).run());
      }
      if (dryRun) {
        System.out.print(Report.plan(job, plan, points, output));
        return;
      }
      try {
        new JobWatcher(job, interruption).run();
      } catch (JobFailure | InterruptedException e) {
        output.abandon();
        throw e;
      }
      Counters counters = counters(job);
      publish(output, workspace);
      System.err.print(
          Report.summary(job, plan, points, output, counters, System.nanoTime() - started));
    }
  }

  private void publish(OutputFolder output, Workspace workspace)
      throws JobFailure, InterruptedException {
    interruption.check();
    try {
      output.publish(workspace);
      published = true;
    } catch (IOException e) {
      throw new JobFailure(Traces.condense(e));
    }
  }

  private static @Nullable Counters counters(Job job) {
    try {
      return job.getCounters();
    } catch (IOException e) {
      // The application master is gone, and there is no history server. The result stands.
      return null;
    }
  }
}
