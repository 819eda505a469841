package dev.annoop.runtime.internal.cli;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.exec.Execution;
import dev.annoop.runtime.internal.exec.Interruption;
import dev.annoop.runtime.internal.exec.Observer;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.spec.Draft;
import dev.annoop.runtime.internal.spec.Request;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** The two ways into a run: from a command line, which prints, and from Java, which does not. */
public final class Shell {
  private final Class<?> driver;
  private final Draft draft;
  private final Map<String, Object> presets;
  private final Configuration site;

  /** The presets are the values of the driver's {@code with} methods. */
  public Shell(Class<?> driver, Draft draft, Map<String, Object> presets, Configuration site) {
    this.driver = driver;
    this.draft = draft;
    this.presets = presets;
    this.site = site;
  }

  public JobResult execute(String[] args) {
    Request request = parse(args);
    if (request.isOn(Request.HELP)) {
      throw JobException.refusal(
          new Arguments(draft, true).help(), new Refusal("--help runs no job."));
    }
    try (Interruption interruption = new Interruption(false)) {
      return new Execution(new Observer() {}, interruption).run(driver, draft, request, site);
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
          String summary =
              new Execution(new ProgressDisplay(), interruption)
                  .run(driver, draft, request, site)
                  .summary();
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

  private Request parse(String[] args) {
    try {
      return new Arguments(draft, false).parse(args, presets);
    } catch (Refusal e) {
      throw JobException.refusal(draft.name + ": " + e.getMessage(), e);
    }
  }
}
