package dev.annoop.runtime.internal.cli;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.engine.Traces;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.output.JobOutput;
import dev.annoop.runtime.internal.report.JobRecord;
import dev.annoop.runtime.internal.report.ReportFiles;
import dev.annoop.runtime.internal.report.RunRecord;
import dev.annoop.runtime.internal.report.Summary;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.HadoopOptions;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.run.Execution;
import dev.annoop.runtime.internal.run.Interruption;
import dev.annoop.runtime.internal.run.Observer;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.table.Connectors;
import dev.annoop.runtime.internal.workflow.WorkflowRun;
import java.io.IOException;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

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
    String help = Arguments.help(definition, request);
    if (help != null) {
      throw JobException.refusal(help, new Refusal("--help runs no job."));
    }
    try (Interruption interruption = new Interruption(false)) {
      return start(request, new Observer() {}, interruption);
    }
  }

  /** Returns the exit code. */
  public int run(String[] args) {
    // Closed last, so that Ctrl-C waits for the message.
    try (Interruption interruption =
        new Interruption(Thread.currentThread().getName().equals("main"))) {
      try {
        Request request = parse(args);
        String help = Arguments.help(definition, request);
        if (help != null) {
          System.out.print(help);
        } else {
          RunRecord record = start(request, new ProgressDisplay(), interruption);
          (request.isOn(Flag.DRY_RUN) || request.isOn(Flag.DETACH) ? System.out : System.err)
              .print(Summary.of(record));
          ProgressDisplay.nameHotKeys(record);
        }
        return 0;
      } catch (JobException e) {
        System.err.println(e.getMessage());
        return e.isRefusal() ? 2 : 1;
      }
    }
  }

  private RunRecord start(Request request, Observer observer, Interruption interruption) {
    ReportFiles reports = refusing(() -> new ReportFiles(request, site));
    RunRecord record =
        new RunRecord(definition.name, definition.workflow != null, reports.areWanted());
    if (reports.areWanted()) {
      interruption.watch();
    }
    try {
      Optional<Path> complete = refusing(() -> doneBefore(request));
      if (complete.isPresent()) {
        record = new RunRecord(definition.name, false, false);
        record.end(RunRecord.Status.DONE_BEFORE, complete.get());
      } else if (definition.workflow == null) {
        new Execution(record, observer, interruption)
            .run(driver, definition, request, site, Execution.Shortcut.NONE);
      } else {
        new WorkflowRun(definition, request, site).run(record, observer, interruption);
      }
      reports.write(record);
      return record;
    } catch (JobException e) {
      record.fail(e, interruption.statusOf(e));
      reports.write(record);
      JobRecord.unnotified(record).ifPresent(id -> notifyFailure(request, id));
      throw e;
    }
  }

  /** Only a run's last job sends the end notification, so a run that fails before that one must. */
  private void notifyFailure(Request request, String jobId) {
    try {
      Internals.notifyFailure(HadoopOptions.applied(request, site), jobId);
    } catch (IOException | RuntimeException | LinkageError e) {
      LoggerFactory.getLogger(getClass()).warn("Cannot send the end notification", e);
    }
  }

  /** Which job ends a workflow is not known before it runs. */
  private boolean mayMerge(Request request) throws IOException {
    return definition.workflow == null
        ? definition.output.merge != null
        : Connectors.names(request.output(), site);
  }

  /** The output, if {@code --skip-if-done} finds it complete. */
  private Optional<Path> doneBefore(Request request) throws IOException {
    if (!request.isOn(Flag.SKIP_IF_DONE)) {
      return Optional.empty();
    }
    if (request.isOn(Flag.APPEND)
        || request.isOn(Flag.ONLY_NEW)
        || request.isOn(Flag.ONLY_CHANGED)
        || mayMerge(request)
        || request.get(Flag.OVERWRITE).equals(Optional.of(OutputMode.PARTITIONS))) {
      throw new Refusal(
          "A table that runs add to always looks complete, so --skip-if-done would skip them all."
              + " Leave it out.");
    }
    return JobOutput.ifComplete(request.output(), HadoopOptions.applied(request, site));
  }

  private Request parse(String[] args) {
    try {
      return refusing(() -> Arguments.parse(definition, args));
    } catch (JobException e) {
      reportBadArguments(args, e);
      throw e;
    }
  }

  /** The parser's message may repeat a value, which may be secret. */
  private void reportBadArguments(String[] args, JobException refusal) {
    Matcher option =
        Pattern.compile("--[a-z][a-z0-9-]*").matcher(String.valueOf(refusal.getMessage()));
    JobException general =
        JobException.refusal(
            definition.name
                + ": The command line is wrong"
                + (option.find() ? " at " + option.group() + "." : "."),
            refusal);
    RunRecord record = new RunRecord(definition.name, definition.workflow != null, false);
    record.fail(general, RunRecord.Status.REFUSED);
    try {
      new ReportFiles(Arguments.reportsIn(definition, args), site).write(record);
    } catch (IOException | RuntimeException e) {
      refusal.addSuppressed(e);
    }
  }

  private <T> T refusing(Callable<T> check) {
    try {
      return check.call();
    } catch (Exception e) {
      throw JobException.refusal(definition.name + ": " + Traces.condense(e), e);
    }
  }

  /** A sentence with a space after it, or "" if no name is close. */
  public static String didYouMean(String typed, Collection<String> names) {
    return Arguments.didYouMean(typed, names);
  }
}
