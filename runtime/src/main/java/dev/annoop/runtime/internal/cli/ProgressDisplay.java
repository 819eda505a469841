package dev.annoop.runtime.internal.cli;

import dev.annoop.runtime.internal.engine.WiredJob;
import dev.annoop.runtime.internal.report.RunRecord;
import dev.annoop.runtime.internal.run.Observer;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.Console;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/** Shows a job's progress, as a bar on a terminal and as occasional lines elsewhere. */
final class ProgressDisplay implements Observer {
  private static final int WIDTH = 24;
  private static final long LINE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private long started;
  private final boolean terminal = isTerminal();
  private long printed;
  private String shown = "";

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is newer than Java 8.
  private static boolean isTerminal() {
    Console console = "dumb".equals(System.getenv("TERM")) ? null : System.console();
    Method newer = Classes.method(Console.class, "isTerminal");
    try {
      return console != null && (newer == null || Classes.call(newer, console).equals(true));
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Shows a person what a log must not hold. It goes to standard output, since standard error may
   * lead to a file even on a terminal.
   */
  static void nameHotKeys(RunRecord run) {
    if (isTerminal()) {
      for (RunRecord step : run.jobs()) {
        step.job().keysToReport().stream()
            .limit(1)
            .forEach(key -> System.out.println(step.name + ": " + key.named()));
      }
    }
  }

  @Override
  public void began() {
    started = printed = System.nanoTime();
    shown = "";
  }

  @Override
  public void submitted(Job job, String trackingUrl) {
    System.err.println(job.getJobName() + " is " + job.getJobID() + ": " + trackingUrl);
  }

  @Override
  public void progress(WiredJob wired, JobStatus status) {
    long now = System.nanoTime();
    if (!terminal && now - printed < LINE_NANOS) {
      return;
    }
    Job job = wired.job;
    int maps = job.getConfiguration().getInt(MRJobConfig.NUM_MAPS, 0);
    boolean reduces = job.getNumReduceTasks() > 0;
    float map = corrected(status.getMapProgress(), wired, TaskType.MAP, maps);
    float reduce =
        corrected(status.getReduceProgress(), wired, TaskType.REDUCE, job.getNumReduceTasks());
    String text = "map " + percent(map) + (reduces ? "  reduce " + percent(reduce) : "");
    if (terminal) {
      char[] bar = new char[WIDTH];
      Arrays.fill(bar, '.');
      Arrays.fill(
          bar, 0, Math.min(WIDTH, (int) (WIDTH * (reduces ? (map + reduce) / 2 : map))), '#');
      redraw(
          job.getJobName()
              + " ["
              + new String(bar)
              + "] "
              + text
              + "  "
              + TimeUnit.NANOSECONDS.toSeconds(now - started)
              + " s");
    } else if (!text.equals(shown)) {
      System.err.println(job.getJobName() + ": " + text);
      shown = text;
      printed = now;
    }
  }

  /** The local runner reports a whole phase as done each time that one of its tasks ends. */
  private static float corrected(float reported, WiredJob wired, TaskType type, int tasks) {
    // The tasks of a sampling job, which has no destination, do not note their end.
    boolean countable =
        wired.runtime.plan.placement.sharesJvm && wired.runtime.plan.destination != null;
    if (reported < 1 || tasks == 0 || !countable) {
      return reported;
    }
    long ended =
        wired.runtime.tasks().stream()
            .filter(task -> task.endedAt > 0 && task.attempt.getTaskType() == type)
            .count();
    return (float) ended / tasks;
  }

  private static String percent(float done) {
    return (int) (100 * done) + "%";
  }

  /** On standard output, which is the stream that Java knows to be the terminal. */
  private void redraw(String line) {
    if (!line.equals(shown)) {
      // Wrapping is off while drawing, so that a narrow window still holds one line.
      System.out.print("\r\033[K\033[?7l" + line + "\033[?7h");
      System.out.flush();
      shown = line;
    }
  }

  @Override
  public void stepSucceeded(String summary) {
    System.err.print(summary);
  }

  @Override
  public void ended() {
    if (terminal) {
      redraw("");
    }
  }
}
