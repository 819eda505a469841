package dev.annoop.runtime.internal.cli;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.exec.Ended;
import dev.annoop.runtime.internal.exec.Execution;
import dev.annoop.runtime.internal.exec.Interruption;
import dev.annoop.runtime.internal.exec.Observer;
import dev.annoop.runtime.internal.exec.WorkflowRun;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.spec.Draft;
import dev.annoop.runtime.internal.spec.Request;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** The two ways into a run: from a command line, which prints, and from Java, which does not. */
public final class Shell {
  private final Class<?> driver;
  private final Draft draft;

  private final Configuration site;

  public Shell(Class<?> driver, Draft draft, Configuration site) {
    this.driver = driver;
    this.draft = draft;

    this.site = site;
  }

  public JobResult execute(String[] args) {
    Request request = parse(args);
    if (request.isOn(Request.HELP)) {
      throw JobException.refusal(
          new Arguments(draft, true).help(), new Refusal("--help runs no job."));
    }
    try (Interruption interruption = new Interruption(false)) {
      return start(request, () -> new Observer() {}, interruption);
    }
  }

  /** Returns the exit code. */
  public int run(String[] args) {

    // Closed last, so that Ctrl-C waits for the message.
    try (Interruption interruption =
        new Interruption(Thread.currentThread().getName().equals("main"))) {
      try {
        Request request = parse(args);
        if (request.isOn(Request.HELP)) {
          System.out.print(new Arguments(draft, true).help());
        } else {
          String summary = start(request, ProgressDisplay::new, interruption).unprinted();
          (request.isOn(Request.DRY_RUN) || request.isOn(Request.DETACH) ? System.out : System.err)
              .print(summary);
        }
        return 0;
      } catch (JobException e) {
        System.err.println(e.getMessage());
        return e.isRefusal() ? 2 : 1;
      }
    }
  }

  private Ended start(Request request, Supplier<Observer> observers, Interruption interruption) {
    return draft.workflow == null
        ? new Execution(observers.get(), interruption).run(driver, draft, request, site)
        : new WorkflowRun(draft, request, site, observers, interruption).run();
  }

  private Request parse(String[] args) {
    try {
      return new Arguments(draft, false).parse(args, draft.presets);
    } catch (Refusal e) {
      throw JobException.refusal(draft.name + ": " + e.getMessage(), e);
    }
  }
}
