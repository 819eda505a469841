package dev.annoop.runtime.internal.client;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.model.Refusal;
import java.util.Collection;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** The two ways into a run: from a command line, which prints, and from Java, which does not. */
public final class Shell {
  private final Class<?> driver;
  private final JobDefinition definition;

  private final Configuration site;

  public Shell(Class<?> driver, JobDefinition definition, Configuration site) {
    this.driver = driver;
    this.definition = definition;

    this.site = site;
  }

  public JobResult execute(String[] args) {
    Request request = parse(args);
    if (request.isOn(Flag.HELP)) {
      throw JobException.refusal(
          new Arguments(definition, true).help(), new Refusal("--help runs no job."));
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
        if (request.isOn(Flag.HELP)) {
          System.out.print(new Arguments(definition, true).help());
        } else {
          String summary = Summary.of(start(request, ProgressDisplay::new, interruption));
          (request.isOn(Flag.DRY_RUN) || request.isOn(Flag.DETACH) ? System.out : System.err)
              .print(summary);
        }
        return 0;
      } catch (JobException e) {
        System.err.println(e.getMessage());
        return e.isRefusal() ? 2 : 1;
      }
    }
  }

  private RunResult start(
      Request request, Supplier<Observer> observers, Interruption interruption) {
    return definition.workflow == null
        ? new Execution(observers.get(), interruption).run(driver, definition, request, site)
        : new WorkflowRun(definition, request, site, observers, interruption).run();
  }

  private Request parse(String[] args) {
    try {
      return Arguments.parse(definition, args);
    } catch (Refusal e) {
      throw JobException.refusal(definition.name + ": " + e.getMessage(), e);
    }
  }

  /** A sentence with a space after it, or "" if no name is close. */
  public static String didYouMean(String typed, Collection<String> names) {
    return Arguments.didYouMean(typed, names);
  }
}
