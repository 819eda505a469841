package dev.annoop.runtime.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.engine.Traces;
import dev.annoop.runtime.internal.engine.WiredJob;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.plan.JobPlan;
import dev.annoop.runtime.internal.plan.Wiring;
import dev.annoop.runtime.internal.report.JobRecord;
import dev.annoop.runtime.internal.report.RunResult;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.sample.HotKey;
import dev.annoop.runtime.internal.sample.Sampler;
import dev.annoop.runtime.internal.sample.SplitPoints;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.steps.StepLinks;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** One run of a driver, from its request to its result. */
public final class Execution {
  private final long started = System.nanoTime();
  private final String name;
  private final Observer observer;
  private final Interruption interruption;
  private final Journal journal;
  private JobRecord record;
  private boolean submitted;
  private boolean killedRemotely;
  private boolean leftRunning;
  private @Nullable RunResult result;

  /** What a run that did not succeed has left. */
  private String aftermath = "";

  public Execution(String name, Journal journal) {
    this.name = name;
    this.journal = journal;
    this.observer = journal.observer();
    this.interruption = journal.interruption;
    this.record = journal.begin(name);
  }

  /** Throws nothing but {@link JobException}. */
  public RunResult run(
      Class<?> driver, JobDefinition definition, Request request, Configuration site) {

    // -libjars replaces it.
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try (JobPlan plan = JobPlan.of(driver, definition, request, site, interruption::watch)) {
      record.result = RunResult.planned(plan);
      result =
          request.step == null || request.step.kept == null
              ? null
              : request.step.kept.reuse(plan, request);
      if (result == null) {
        result = carryOut(plan, request);
      }
      record.result = result.steps.isEmpty() ? result : record.result;
      if (request.step != null && !request.step.isLast) {
        result.pathsRead = plan.pathsRead().collect(toList());
      }
    } catch (JobFailed e) {
      throw failure(requireNonNull(e.getCause()));
    } catch (Exception | LinkageError e) {
      // Trouble with the clean-up does not undo a result.
      if (result == null) {
        throw isInterrupt(e)
            ? interrupted(e)
            : submitted ? failure(e) : JobException.refusal(name + ": " + Traces.condense(e), e);
      }
    } finally {
      record.ended = System.currentTimeMillis();
      Thread.currentThread().setContextClassLoader(loader);
    }
    return result;
  }

  private RunResult carryOut(JobPlan plan, Request request) throws Exception {
    if (request.isOn(Flag.DRY_RUN)) {
      return RunResult.dryRun(plan, sample(plan));
    }
    if (plan.hasNothingNew) {
      requireNonNull(plan.newFiles).logMoves();
      return RunResult.nothingNew(plan);
    }
    return plan.needsSecondPass() ? inTwoPasses(plan, request.step) : publish(plan, request.step);
  }

  public static boolean isInterrupt(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof InterruptedException || isInterrupt(failure.getCause()));
  }

  private JobException interrupted(Throwable cause) {
    journal.killed = !interruption.isExitCall();
    if (!interruption.isRequested()) {
      Thread.currentThread().interrupt();
    }
    return JobException.failure(
        name
            + " "
            + interruption.describe()
            + " "
            + (aftermath.isEmpty() ? "No output was written." : aftermath),
        cause,
        null);
  }

  private JobException failure(Throwable failure) {
    String report = Traces.condense(failure);
    String message =
        name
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
    return JobException.failure(message, cause, file == null ? null : new Path(file));
  }

  private RunResult inTwoPasses(JobPlan plan, @Nullable StepLinks step) throws Exception {
    try (TwoPasses passes = new TwoPasses(plan)) {
      RunResult first = publish(passes.first(), step);
      observer.stepSucceeded(first.summary());
      record.ended = System.currentTimeMillis();
      record = journal.begin(name + " (sorting)");
      StepLinks links = passes.links(step);
      JobPlan sorting = passes.second();
      record.result = RunResult.planned(sorting);
      RunResult second = publish(sorting, links);
      observer.stepSucceeded(second.summary());
      return new RunResult(
          plan.spec.name,
          Arrays.asList(first, second),
          plan.output.path(),
          Duration.ofNanos(System.nanoTime() - started));
    }
  }

  private RunResult publish(JobPlan plan, @Nullable StepLinks step) throws Exception {
    JobContext ran = plan.base;
    boolean succeeded = false;
    try {
      Stream<String> readEarlier = step == null ? Stream.empty() : step.readEarlier.stream();

      Destination destination =
          plan.output.open(
              Stream.concat(plan.pathsRead(), readEarlier).iterator(),
              plan.detached ? plan.engine.zone.path() : null);
      if (plan.engine.isLocal()) {
        plan.output.holdWork();
      }
      if (plan.newFiles != null && (step == null || !step.intermediate)) {
        plan.output.note(plan.newFiles);
      }
      for (Path folder : step == null ? Collections.<Path>emptyList() : step.carried) {
        plan.output.carry(folder);
      }
      SplitPoints points = sample(plan);
      try (WiredJob wired =
          plan.job(destination, points == null ? null : ship(points, plan.engine))) {
        ran = wired.job;
        if (step != null && !step.isLast) {
          Wiring.expectAnotherJob(wired.job.getConfiguration());
        }
        submit(wired, plan.engine, plan.detached);
        succeeded = true;
        if (plan.detached) {
          plan.engine.zone.leaveToJob();
        }
        RunResult done =
            plan.detached
                ? RunResult.detached(plan, wired.job)
                : RunResult.finished(
                    plan, wired.job, points, Duration.ofNanos(System.nanoTime() - started));
        done.hotKey =
            done.hotKey != null || record.hotKeys.isEmpty()
                ? done.hotKey
                : record.hotKeys.get(0).toString();
        record.result = done;
        return done;
      }
    } finally {
      // Only the real job has an id, and only it can still be working in the output.
      if (!succeeded && !(leftRunning && ran.getJobID() != null)) {
        aftermath = plan.output.abandon(ran, killedRemotely);
      }
    }
  }

  private @Nullable SplitPoints sample(JobPlan plan) throws Exception {
    if (!plan.spec.shuffle.totalOrder || plan.reducers == 1) {
      return null;
    }
    record.sampled = System.currentTimeMillis();
    Sampler sampler = new Sampler(plan.spec.shuffle, plan.reducers, plan.input);
    boolean local = plan.engine.isLocal();
    if (plan.input.splits.isEmpty()
        || (plan.canMapOnClient() && sampler.fitsClient(local, plan.base.getConfiguration()))) {
      try (WiredJob sampling = plan.samplingJob(sampler.splits(), true)) {
        Optional<SplitPoints> points =
            sampler.runOnClient(sampling.job, sampling.runtime, local, interruption::isRequested);
        if (points.isPresent()) {
          return points.get();
        }
      }
    }
    try (WiredJob sampling = plan.samplingJob(sampler.splits(), false)) {
      submit(sampling, plan.engine, false);
      return sampler.points(sampling.job);
    }
  }

  private static String ship(SplitPoints points, Engine engine) throws IOException {
    File file = new File(engine.workspace.local(), "split-points");
    points.save(file);
    return engine.ship(UserPaths.fromFile(file), null);
  }

  private void submit(WiredJob wired, Engine engine, boolean detach) throws Exception {
    Job job = wired.job;
    interruption.check();
    boolean isReal = wired.runtime.plan.destination != null;
    record.submitted = isReal ? System.currentTimeMillis() : 0;
    try (Engine.Submission submission = engine.submit(job, wired.runtime)) {
      submitted |= isReal;
      record.jobId = job.getJobID().toString();
      record.notifies = job.getConfiguration().get(MRJobConfig.MR_JOB_END_NOTIFICATION_URL) != null;
      if (!engine.isLocal()) {
        observer.submitted(job, job.getTrackingURL());
      }
      JobStatus status = detach ? null : await(wired, engine.isLocal() ? 5 : 100);
      if (status != null) {
        takeStock(wired, status.getState() == JobStatus.State.SUCCEEDED);
      }
      if (status != null && status.getState() != JobStatus.State.SUCCEEDED) {
        journal.killed = status.getState() == JobStatus.State.KILLED;
        throw new JobFailed(
            status.getState() == JobStatus.State.KILLED
                ? new IOException(job.getJobID() + " was killed.")
                : submission.failure(status));
      }
    }
  }

  /** Notes what the job has done, while Hadoop still knows. */
  private void takeStock(WiredJob wired, boolean succeeded) {
    if (wired.runtime.plan.destination == null || !(succeeded || journal.wantsDetails)) {
      return;
    }
    record.hotKeys =
        wired.runtime.plan.reducers == 0 ? record.hotKeys : HotKey.of(wired.job, wired.runtime);
    if (journal.wantsDetails) {
      record.fetchDetails(wired);
    }
    if (!succeeded) {
      requireNonNull(record.result).fetchCounters(wired.job);
    }
  }

  private JobStatus await(WiredJob wired, long pollMillis)
      throws IOException, InterruptedException, JobFailed {
    Job job = wired.job;
    try {
      JobStatus status;
      for (status = poll(wired); !status.isJobComplete(); status = poll(wired)) {
        Thread.sleep(pollMillis);
        interruption.check();
      }
      return status;
    } catch (InterruptedException e) {
      kill(wired);
      throw e;
    } catch (IOException e) {
      if (isInterrupt(e)) {
        kill(wired);
        throw e;
      }
      leftRunning = true;
      throw new JobFailed(
          new IOException(
              "Lost track of " + job.getJobID() + ", which may still finish and publish", e));
    } finally {
      observer.ended();
    }
  }

  private JobStatus poll(WiredJob wired) throws IOException, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        JobStatus status = wired.job.getStatus();
        if (!status.isJobComplete()) {
          observer.progress(wired, status);
        }
        return status;
      } catch (OutOfMemoryError e) {
        // A local task has filled the heap that we share. It is about to fail and say where.
        if (!wired.runtime.plan.placement.sharesJvm || attempt == 50) {
          throw e;
        }
        Thread.sleep(100);
      }
    }
  }

  private void kill(WiredJob wired) throws JobFailed {
    wired.runtime.stop();
    killedRemotely = !wired.runtime.plan.placement.sharesJvm;
    // The caller restores the flag. While it is set, Hadoop's client makes no call.
    boolean unused = Thread.interrupted();
    takeStock(wired, false);
    try {
      wired.job.killJob();
    } catch (IOException e) {
      leftRunning = true;
      throw new JobFailed(
          new IOException(
              "Cannot kill " + wired.job.getJobID() + ", which may still finish and publish", e));
    }
  }

  /** A job that was submitted, and did not succeed for this cause. */
  private static final class JobFailed extends Exception {
    private static final long serialVersionUID = 1L;

    JobFailed(Throwable cause) {
      super(cause);
    }
  }
}
