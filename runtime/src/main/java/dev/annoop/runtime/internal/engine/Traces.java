package dev.annoop.runtime.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.annoop.internal.Glob;
import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Cuts a stack trace down to the lines that say what went wrong, and where in the user's code. */
public final class Traces {
  private static final Pattern OTHERS_FRAME =
      Pattern.compile(
          "at (.*/)?(java|javax|jdk|sun|org\\.apache\\.(hadoop|commons)|dev\\.annoop\\.runtime)\\..*");
  private static final Pattern NOISE =
      Pattern.compile(
          "^(Error: |Caused by:"
              + " |(java\\.io\\.IOException|java\\.lang\\.Exception|dev\\.annoop\\.runtime\\.internal\\.(spi|hadoop|input\\.bytes)\\.\\w+):"
              + " )+");
  private static final Pattern EXPLAINED =
      Pattern.compile(
          "(?:" + FatalException.class.getName() + "|" + Refusal.class.getName() + "): (.*)");
  private static final int MOST_MESSAGES = 6;
  private static final int MOST_FRAMES = 3;
  private static final int LONGEST_LINE = 600;

  private Traces() {}

  public static String condense(Throwable failure) {
    if (failure instanceof UncheckedIOException && failure.getCause() instanceof FatalException) {
      return condense(failure.getCause());
    }
    // Hadoop's own I/O errors, such as a denied permission, speak for themselves too.
    boolean plain =
        failure instanceof FatalException
            || failure instanceof Glob.Malformed
            || (failure.getClass().getName().startsWith("org.apache.hadoop.")
                && failure.getCause() == null);
    if (plain && failure.getMessage() != null) {
      return failure.getMessage().split("\n\tat ", 2)[0].trim();
    }
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return condense(trace.toString());
  }

  public static String condense(String trace) {
    // Whatever wraps Annoop's own failure adds nothing.
    int own = trace.lastIndexOf(TaskFailure.class.getName() + ": ");
    Matcher explained = EXPLAINED.matcher(trace);
    if (own < 0 && explained.find()) {
      return explained.group(1);
    }
    List<String> messages = new ArrayList<>();
    List<String> frames = new ArrayList<>();
    boolean newCause = true;
    for (String line : trace.substring(Math.max(0, own)).split("\r?\n", -1)) {
      String text = NOISE.matcher(line.trim()).replaceFirst("");
      if (!line.startsWith("\t") && !text.isEmpty()) {
        // An exception made from its cause alone repeats the cause's message.
        messages.removeIf(earlier -> earlier.endsWith(text));
        messages.add(text);
        newCause = true;
      } else if (line.startsWith("\tat ") && !OTHERS_FRAME.matcher(text).matches()) {
        if (newCause) {
          frames.clear();
          newCause = false;
        }
        // A generic method's bridge shows as a second frame of the same method.
        String method = "  " + text.substring(0, text.indexOf('(') + 1);
        if (frames.stream().noneMatch(frame -> frame.startsWith(method))) {
          frames.add("  " + text);
        }
      }
    }
    if (messages.size() > MOST_MESSAGES) {
      messages.subList(MOST_MESSAGES / 2, messages.size() - MOST_MESSAGES / 2).clear();
    }
    return Stream.concat(messages.stream(), frames.stream().limit(MOST_FRAMES))
        .map(line -> line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line)
        .collect(joining(System.lineSeparator() + "  "));
  }
}
