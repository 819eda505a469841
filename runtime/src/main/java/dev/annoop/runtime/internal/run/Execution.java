package dev.annoop.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.internal.engine.Traces;
import dev.annoop.runtime.internal.engine.WiredJob;
import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.plan.JobPlan;
import dev.annoop.runtime.internal.plan.JobPlanner;
import dev.annoop.runtime.internal.plan.TwoPasses;
import dev.annoop.runtime.internal.plan.Wiring;
import dev.annoop.runtime.internal.report.RunRecord;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.sample.SplitPoints;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobContext;

/** One job of a run, from its request to its published output. */
public final class Execution {
  /** Is shown a job once it is planned, and may end its record in place of running it. */
  public interface Shortcut {
    Shortcut NONE = plan -> false;

    /** Returns whether it has. */
    boolean take(JobPlan plan) throws IOException;
  }

  private final RunRecord record;
  private final Observer observer;
  private final Interruption interruption;
  private final JobRunner runner;

  /** What a run that did not succeed has left. */
  private String aftermath = "";

  public Execution(RunRecord record, Observer observer, Interruption interruption) {
    this.record = record;
    this.observer = observer;
    this.interruption = interruption;
    this.runner = new JobRunner(observer, interruption);
  }

  /** Throws nothing but {@link JobException}. */
  public void run(
      Class<?> driver,
      JobDefinition definition,
      Request request,
      Configuration site,
      Shortcut shortcut) {
    // -libjars replaces it.
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    record.beginJob();
    observer.began();
    boolean done = false;
    try (JobPlanner planner = new JobPlanner(driver, definition, request, site)) {
      JobPlan plan = planner.plan(interruption::watch);
      record.job().planned(plan);
      if (!shortcut.take(plan)) {
        carryOut(planner, plan, request.isOn(Flag.DRY_RUN));
      }
      done = true;
    } catch (Exception | LinkageError e) {
      // Trouble with the clean-up does not undo a result.
      if (!done) {
        JobException failure = explain(e);
        record.fail(failure, RunRecord.Status.FAILED);
        throw failure;
      }
    } finally {
      Thread.currentThread().setContextClassLoader(loader);
    }
  }

  private void carryOut(JobPlanner planner, JobPlan plan, boolean dryRun) throws Exception {
    if (dryRun) {
      record.job().dryRun(plan, Sampling.of(plan, runner, interruption, record));
      record.end(RunRecord.Status.DRY_RUN, plan.output.path());
    } else if (planner.hasNothingNew()) {
      // A workflow has its own output log them, which a step's need not be.
      if (!plan.step.inWorkflow && requireNonNull(plan.newFiles).hasNotes()) {
        plan.output.commitAlone(requireNonNull(plan.newFiles).addition());
      }
      record.job().notRun(new Counters(), 0, 0);
      record.end(RunRecord.Status.NOTHING_NEW, plan.output.path());
    } else if (plan.needsSecondPass()) {
      TwoPasses passes = new TwoPasses(planner, plan);
      JobPlan first = passes.first();
      runPass(first, record.beginFirstPass());
      RunRecord second = record.beginStep(passes.secondTitle());
      second.beginJob();
      runPass(
          passes.second(
              first,
              StepFolders.setSideOutputsAside(
                  first.output.path(), name -> name, plan.base.getConfiguration())),
          second);
      record.endAfterSteps(plan.output.path());
    } else {
      publish(plan, record);
    }
  }

  private void runPass(JobPlan pass, RunRecord step) throws Exception {
    step.job().planned(pass);
    publish(pass, step);
    observer.stepSucceeded(step.summary());
  }

  private void publish(JobPlan plan, RunRecord step) throws Exception {
    JobContext ran = plan.base;
    boolean succeeded = false;
    try {
      Destination destination =
          plan.output.begin(
              Stream.concat(plan.pathsRead(), plan.step.readEarlier.stream()).iterator(),
              plan.step.carried,
              plan.newFiles == null || plan.step.isIntermediate() ? null : plan.newFiles.addition(),
              plan.engine);
      SplitPoints points = Sampling.of(plan, runner, interruption, step);
      String shipped = points == null ? null : Sampling.ship(points, plan.engine);
      try (WiredJob wired = new Wiring(plan, plan.input.splits).mainJob(destination, shipped)) {
        ran = wired.job;
        runner.run(wired, plan.engine, plan.detached, step);
      }
      if (plan.detached) {
        plan.engine.zone.leaveToJob();
      } else {
        step.job().sampled(points);
        step.job().commit(plan.output);
      }
      succeeded = true;
      step.end(
          plan.detached ? RunRecord.Status.SUBMITTED : RunRecord.Status.SUCCEEDED,
          plan.output.path());
    } finally {
      // Only the real job has an id, and only it can still publish, which it does for a folder.
      if (!succeeded
          && !(runner.leftRunning && ran.getJobID() != null && plan.output.folder() != null)) {
        aftermath = plan.output.abort(ran, runner.killedRemotely);
      }
    }
  }

  private JobException explain(Throwable thrown) {
    if (thrown instanceof JobRunner.JobFailed) {
      return failure(requireNonNull(thrown.getCause()));
    }
    if (!Interruption.isInterrupt(thrown)) {
      return runner.hasSubmitted
          ? failure(thrown)
          : JobException.refusal(record.name + ": " + Traces.condense(thrown), thrown);
    }
    interruption.noteKill();
    if (!interruption.isRequested()) {
      Thread.currentThread().interrupt();
    }
    String left = aftermath.isEmpty() ? "No output was written." : aftermath;
    return JobException.failure(
        String.join(" ", record.name, interruption.describe(), left), thrown, null);
  }

  private JobException failure(Throwable failure) {
    String report = Traces.condense(failure);
    String message =
        record.name
            + " failed: "
            + report
            + (report.contains(aftermath) ? "" : System.lineSeparator() + "  " + aftermath);
    Throwable cause = failure;
    String file = null;
    for (Throwable link = failure; link != null; link = link.getCause()) {
      if (link instanceof TaskFailure) {
        cause = requireNonNull(link.getCause());
        file = ((TaskFailure) link).file;
      }
    }
    return JobException.failure(message, cause, file == null ? null : Piece.asPath(file));
  }
}
