package dev.annoop.runtime.internal.workflow;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.internal.engine.Traces;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.report.RunRecord;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.run.Interruption;
import dev.annoop.runtime.internal.run.Observer;
import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** One run of a workflow: checks its options, calls the user's method, and cleans up. */
public final class WorkflowRun {

  private final JobDefinition definition;
  private final Request request;
  private final Configuration site;

  public WorkflowRun(JobDefinition definition, Request request, Configuration site) {
    this.definition = definition;
    this.request = request;
    this.site = site;
  }

  /** Throws nothing but {@link JobException}. */
  public void run(RunRecord record, Observer observer, Interruption interruption) {
    // -libjars replaces it.
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    WorkflowSteps steps = null;
    try {
      Object workflow = create();
      steps = new WorkflowSteps(request, site, record, observer, interruption);
      try {
        requireNonNull(definition.workflow).steps.run(workflow, steps);
        if (!steps.isFinished()) {
          throw new Refusal("It ended without a call to finish, so it wrote no output.");
        }
      } catch (WorkflowSteps.NothingNew e) {
        // The last result says so.
      }
      steps.clearKept();
      record.endAfterSteps(steps.outputPath());
    } catch (Throwable e) {
      if (Interruption.isInterrupt(e) && !(e instanceof JobException)) {
        interruption.noteKill();
        Thread.currentThread().interrupt();
      }
      throw explain(e, steps, record.finishedSteps().isEmpty());
    } finally {
      if (steps != null) {
        steps.close();
      }
      Thread.currentThread().setContextClassLoader(loader);
    }
  }

  private Object create() throws IOException {
    if (request.isOn(Flag.DETACH) || request.isOn(Flag.DRY_RUN)) {
      throw new Refusal(
          "A workflow decides on the client what runs next, so it has no --detach or --dry-run.");
    }
    Object workflow = Classes.create(requireNonNull(definition.workflow).type);
    for (JobDefinition.Injection<OptionSpec> field : definition.fields) {
      Object value = request.get(field.source);
      if (field.source.sideFile != null) {
        throw new Refusal(
            "A workflow has no side files. Pass " + field.source.flag() + " to a step.");
      } else if (value != null) {
        field.setter.accept(workflow, value);
      } else if (field.source.required) {
        throw new Refusal("Missing required option " + field.source.flag() + ".");
      }
    }
    return workflow;
  }

  /** Only before any step has run is a mistake a refusal. */
  private JobException explain(
      Throwable failure, @Nullable WorkflowSteps steps, boolean untouched) {
    if (failure instanceof JobException) {
      JobException step = (JobException) failure;
      return untouched || !step.isRefusal()
          ? step
          : JobException.failure(
              String.valueOf(step.getMessage()), requireNonNull(step.getCause()), null);
    }

    String cause = Traces.condense(failure);
    if (steps == null || (untouched && failure instanceof Refusal)) {
      return JobException.refusal(definition.name + ": " + cause, failure);
    }
    String aftermath =
        steps.isFinished() ? System.lineSeparator() + "  Its output had been published." : "";
    return JobException.failure(definition.name + " failed: " + cause + aftermath, failure, null);
  }
}
