package dev.annoop.runtime.internal.exec;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.fault.Traces;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.spec.Draft;
import dev.annoop.runtime.internal.spec.FieldSpec;
import dev.annoop.runtime.internal.spec.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * One run of a workflow: checks what it can, runs the user's method, and cleans up however that
 * ends.
 */
public final class WorkflowRun {
  private final long started = System.nanoTime();
  private final Draft draft;
  private final Request request;
  private final Configuration site;
  private final Supplier<Observer> observers;
  private final Interruption interruption;

  public WorkflowRun(
      Draft draft,
      Request request,
      Configuration site,
      Supplier<Observer> observers,
      Interruption interruption) {
    this.draft = draft;
    this.request = request;
    this.site = site;
    this.observers = observers;
    this.interruption = interruption;
  }

  /** Throws nothing but {@link JobException}. */
  public Ended run() {
    // -libjars replaces it.
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    Steps steps = null;
    try {
      Object workflow = create();
      steps = new Steps(draft.name, request, site, observers, interruption);
      requireNonNull(draft.workflow).steps.run(workflow, steps);
      if (!steps.isFinished()) {
        throw new Refusal("It ended without a call to finish, so it wrote no output.");
      }
      return new WorkflowOutcome(
          draft.name, steps.outcomes, Duration.ofNanos(System.nanoTime() - started));
    } catch (Throwable e) {
      throw explain(e, steps);
    } finally {
      if (steps != null) {
        steps.close();
      }
      Thread.currentThread().setContextClassLoader(loader);
    }
  }

  private Object create() throws IOException {
    if (request.isOn(Request.DETACH) || request.isOn(Request.DRY_RUN)) {
      throw new Refusal(
          "A workflow decides on the client what runs next, so it has no --detach or --dry-run.");
    }
    Object workflow = Classes.create(requireNonNull(draft.workflow).type);
    for (FieldSpec field : draft.fields) {
      Object value = request.get(field.option);
      if (field.option.sideFile != null) {
        throw new Refusal(
            "A workflow has no side files. Pass " + field.option.flag() + " to a step.");
      } else if (value != null) {
        field.setter.accept(workflow, value);
      } else if (field.option.required) {
        throw new Refusal("Missing required option " + field.option.flag() + ".");
      }
    }
    return workflow;
  }

  /** Only before any step has run is a mistake a refusal. */
  private JobException explain(Throwable failure, @Nullable Steps steps) {
    boolean untouched = steps == null || steps.outcomes.isEmpty();
    if (failure instanceof JobException) {
      JobException step = (JobException) failure;
      return untouched || !step.isRefusal()
          ? step
          : JobException.failure(
              String.valueOf(step.getMessage()), requireNonNull(step.getCause()), null);
    }
    if (Execution.isInterrupt(failure)) {
      Thread.currentThread().interrupt();
    }
    String cause = Traces.condense(failure);
    if (steps == null || (untouched && failure instanceof Refusal)) {
      return JobException.refusal(draft.name + ": " + cause, failure);
    }
    String aftermath =
        steps.isFinished() ? System.lineSeparator() + "  Its output had been published." : "";
    return JobException.failure(draft.name + " failed: " + cause + aftermath, failure, null);
  }
}
