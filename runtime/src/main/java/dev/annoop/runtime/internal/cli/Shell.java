package dev.annoop.runtime.internal.cli;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.engine.Traces;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.report.Report;
import dev.annoop.runtime.internal.report.ReportFiles;
import dev.annoop.runtime.internal.report.RunResult;
import dev.annoop.runtime.internal.report.Summary;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.HadoopOptions;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.run.Execution;
import dev.annoop.runtime.internal.run.Interruption;
import dev.annoop.runtime.internal.run.Journal;
import dev.annoop.runtime.internal.run.Observer;
import dev.annoop.runtime.internal.settings.Destination.OutputMode;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.workflow.WorkflowRun;
import java.io.IOException;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;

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
      return start(request, new Journal(() -> new Observer() {}, interruption));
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
          Journal journal = new Journal(ProgressDisplay::new, interruption);
          String summary = Summary.of(start(request, journal));
          (request.isOn(Flag.DRY_RUN) || request.isOn(Flag.DETACH) ? System.out : System.err)
              .print(summary);
          ProgressDisplay.nameHotKeys(journal);
        }
        return 0;
      } catch (JobException e) {
        System.err.println(e.getMessage());
        return e.isRefusal() ? 2 : 1;
      }
    }
  }

  private RunResult start(Request request, Journal journal) {
    ReportFiles reports = refusing(() -> new ReportFiles(request, site));
    journal.wantsDetails = reports.areWanted();
    if (reports.areWanted()) {
      journal.interruption.watch();
    }
    try {
      RunResult result =
          refusing(() -> doneBefore(request))
              .orElseGet(
                  () ->
                      definition.workflow == null
                          ? new Execution(definition.name, journal)
                              .run(driver, definition, request, site)
                          : new WorkflowRun(definition, request, site, journal).run());
      reports.write(() -> Report.ofSuccess(result, journal));
      return result;
    } catch (JobException e) {
      reports.write(() -> Report.ofFailure(definition, e, journal));
      journal.notifyFailure(request, site);
      throw e;
    }
  }

  /** A run that replaces files takes {@code _SUCCESS} away first, and puts it back last. */
  private Optional<RunResult> doneBefore(Request request) throws IOException {
    if (!request.isOn(Flag.SKIP_IF_DONE) || request.paths.isEmpty()) {
      return Optional.empty();
    }
    if (request.isOn(Flag.APPEND)
        || request.isOn(Flag.ONLY_NEW)
        || request.get(Flag.OVERWRITE).equals(Optional.of(OutputMode.PARTITIONS))) {
      throw new Refusal(
          "A table that runs add to always looks complete, so --skip-if-done would skip them all."
              + " Leave it out.");
    }
    Configuration conf = HadoopOptions.applied(request, site);
    Path output = UserPaths.qualify(request.paths.get(request.paths.size() - 1), conf);
    return output
            .getFileSystem(conf)
            .exists(new Path(output, FileOutputCommitter.SUCCEEDED_FILE_NAME))
        ? Optional.of(new RunResult(definition.name, output))
        : Optional.empty();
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
    try {
      new ReportFiles(Arguments.reportsIn(definition, args), site)
          .write(
              () ->
                  Report.ofFailure(
                      definition,
                      general,
                      new Journal(() -> new Observer() {}, new Interruption(false))));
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
