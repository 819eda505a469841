package dev.annoop.runtime.driver;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * Shows a job's progress: a bar that redraws itself on a terminal, and occasional lines elsewhere.
 */
final class ProgressDisplay implements AutoCloseable {
  private static final int WIDTH = 24;
  private static final long LINE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final PrintStream out;
  private final boolean terminal;
  private final String label;
  private final boolean reduces;
  private final long started = System.nanoTime();
  private long printed = started;
  private String shown = "";

  ProgressDisplay(PrintStream out, boolean terminal, String label, boolean reduces) {
    this.out = out;
    this.terminal = terminal;
    this.label = label;
    this.reduces = reduces;
  }

  static ProgressDisplay onStandardError(String label, boolean reduces) {
    return new ProgressDisplay(System.err, isStandardErrorATerminal(), label, reduces);
  }

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is newer than Java 8.
  private static boolean isStandardErrorATerminal() {
    if ("dumb".equals(System.getenv("TERM"))) {
      return false;
    }
    try {
      return Files.readSymbolicLink(Paths.get("/proc/self/fd/2"))
          .toString()
          .matches("/dev/(pts/|tty).*");
    } catch (IOException | UnsupportedOperationException e) {
      // Not Linux. The console is about the other two streams, but is all that Java tells.
      return System.console() != null;
    }
  }

  void update(float map, float reduce) {
    long now = System.nanoTime();
    String text = "map " + percent(map) + (reduces ? "  reduce " + percent(reduce) : "");
    if (terminal) {
      char[] bar = new char[WIDTH];
      Arrays.fill(bar, '.');
      Arrays.fill(
          bar, 0, Math.min(WIDTH, (int) (WIDTH * (reduces ? (map + reduce) / 2 : map))), '#');
      redraw(
          label
              + " ["
              + new String(bar)
              + "] "
              + text
              + "  "
              + TimeUnit.NANOSECONDS.toSeconds(now - started)
              + " s");
    } else if (!text.equals(shown) && now - printed >= LINE_NANOS) {
      out.println(label + ": " + text);
      shown = text;
      printed = now;
    }
  }

  private static String percent(float done) {
    return (int) (100 * done) + "%";
  }

  private void redraw(String line) {
    if (!line.equals(shown)) {
      // Wrapping is off while drawing, so that a narrow window still holds one line.
      out.print("\r\033[K\033[?7l" + line + "\033[?7h");
      out.flush();
      shown = line;
    }
  }

  @Override
  public void close() {
    if (terminal) {
      redraw("");
    }
  }
}
