package dev.annoop.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.util.Tool;

/** One tool: its options, its one path and its exit code. */
abstract class Command extends Configured implements Tool {
  final String name;
  final String purpose;

  private final String argument;

  /** Each option as the help shows it: its name, any value's, two spaces, and what it does. */
  private final List<String> options;

  private final Map<String, List<String>> given = new HashMap<>();

  Command(String name, String argument, String purpose, String... options) {
    this.name = name;
    this.argument = argument;
    this.purpose = purpose;
    this.options = Arrays.asList(options);
  }

  abstract void run(String path, PrintStream out) throws IOException;

  @Override
  public final int run(String[] args) throws IOException {
    PrintStream out = new PrintStream(System.out, true, UTF_8.name());
    if (Arrays.asList(args).contains("--help")) {
      out.printf("Usage: %s [options] %s%n%s%n%n", name, argument, purpose);
      options.forEach(option -> out.printf("  %-21s%s%n", (Object[]) option.split("  ", 2)));
      out.printf("%nHadoop's -D KEY=VALUE, -conf, -fs and -jt go before these.%n");
      return 0;
    }
    try {
      run(parse(new ArrayDeque<>(Arrays.asList(args))), out);
      return 0;
    } catch (JobException e) {
      System.err.println(e.getMessage());
      return e.isRefusal() ? 2 : 1;
    } catch (IOException | IllegalArgumentException e) {
      System.err.println(Escapes.harmless(name + causes(e)));
      return e instanceof Refusal || e instanceof IllegalArgumentException ? 2 : 1;
    }
  }

  /** The messages of a failure and of its causes, each after a colon. */
  static String causes(Throwable failure) {
    StringBuilder messages = new StringBuilder();
    for (Throwable link = failure;
        link != null;
        link = link instanceof Refusal ? null : link.getCause()) {
      messages.append(": ").append(link.getMessage() == null ? link : link.getMessage());
    }
    return messages.toString();
  }

  private String parse(Deque<String> args) throws Refusal {
    List<String> paths = new ArrayList<>();
    while (!args.isEmpty()) {
      String[] parts = args.remove().split("(?<=^--[a-z-]{1,20})=", 2);
      if (!parts[0].startsWith("-")) {
        paths.add(parts[0]);
        continue;
      }
      String[] form =
          options.stream()
              .map(option -> option.split("  ", 2)[0].split("[ =]", 2))
              .filter(each -> each[0].equals(parts[0]))
              .findFirst()
              .orElseThrow(() -> new Refusal("Cannot use '" + parts[0] + "'. See --help."));
      String value = parts.length > 1 ? parts[1] : "";
      if (parts.length == 1 && form.length > 1) {
        value = args.poll();
      }
      if (value == null
          || (form.length == 1 && parts.length > 1)
          || (form.length > 1 && form[1].contains("|") && !value.matches(form[1]))) {
        throw new Refusal(
            parts[0] + " takes " + (form.length > 1 ? form[1] : "no value") + ". See --help.");
      }
      given.computeIfAbsent(parts[0], option -> new ArrayList<>()).add(value);
    }
    if (paths.size() != 1) {
      throw new Refusal("Give one " + argument + ". See --help.");
    }
    return paths.get(0);
  }

  final List<String> all(String option) {
    return given.getOrDefault(option, Collections.emptyList());
  }

  /** The last value that was given. */
  final Optional<String> option(String option) {
    return all(option).stream().reduce((earlier, later) -> later);
  }

  final boolean has(String option) {
    return given.containsKey(option);
  }
}
