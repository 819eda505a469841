package dev.annoop.tools.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.Dialect;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.table.Connector;
import dev.annoop.runtime.internal.spi.table.Connectors;
import dev.annoop.runtime.internal.spi.table.ReadOptions;
import dev.annoop.runtime.internal.spi.table.Services;
import dev.annoop.runtime.internal.spi.table.Table;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.util.Tool;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** One tool, which works on one table. Picocli fills the fields that are its options. */
public abstract class Subcommand extends Configured implements Tool {
  public final String name;
  public final String purpose;

  /** What the help calls the table, and any argument after it. */
  private final String argument;

  final Connectors connectors = new Connectors();

  @Parameters(hidden = true)
  List<String> locations = new ArrayList<>();

  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      description = "The dialect of delimited text: rfc4180, spark, copy, hive or unquoted.")
  private @Nullable String dialect;

  Subcommand(String name, String argument, String purpose) {
    this.name = name;
    this.argument = argument;
    this.purpose = purpose;
  }

  public static List<Subcommand> all() {
    return Arrays.asList(new Compact(), new Delete(), new Head(), new Import(), new Schema());
  }

  abstract ReadOptions readOptions(@Nullable Dialect stated) throws Refusal;

  abstract void run(Table table, PrintStream out) throws IOException;

  @Override
  public final int run(String[] args) throws IOException {
    PrintStream out = new PrintStream(System.out, true, UTF_8.name());
    if (Arrays.asList(args).contains("--help")) {
      parser().usage(out, CommandLine.Help.Ansi.OFF);
      return 0;
    }
    try (Connectors open = connectors) {
      parse(args);
      Optional<Connector> connector = open.of(locations.get(0), getConf());
      ReadOptions options = readOptions(dialect());
      run(
          connector.isPresent()
              ? connector.get().table(locations.get(0), getConf())
              : Services.get().folder(locations.get(0), options, getConf()),
          out);
      return 0;
    } catch (JobException e) {
      System.err.println(e.getMessage());
      return e.isRefusal() ? 2 : 1;
    } catch (IOException | IllegalArgumentException e) {
      System.err.println(Escapes.harmless(name + causes(e)));
      return e instanceof Refusal || e instanceof IllegalArgumentException ? 2 : 1;
    }
  }

  private void parse(String[] args) throws Refusal {
    try {
      // Loading the parser takes a tenth of a second.
      if (Arrays.stream(args).noneMatch(arg -> arg.startsWith("-"))) {
        locations = Arrays.asList(args);
      } else {
        parser().parseArgs(args);
      }
    } catch (ParameterException e) {
      throw new Refusal(e.getMessage() + ". See --help.", e);
    }
    if (locations.size() != argument.split(" ", -1).length) {
      throw new Refusal(
          "Give "
              + (argument.contains(" ") ? argument.replace(" ", " and ") : "one " + argument)
              + ". See --help.");
    }
  }

  private CommandLine parser() {
    CommandSpec command = CommandSpec.forAnnotatedObjectLenient(this);
    command
        .usageMessage()
        .customSynopsis(name + " [options] " + argument)
        .description(purpose)
        .optionListHeading("%n")
        .sortOptions(false)
        .footer("%nHadoop's -D KEY=VALUE, -conf, -fs and -jt go before these.");
    // Users' text stays text: no ${...}, no @file.
    return new CommandLine(command)
        .setInterpolateVariables(false)
        .setExpandAtFiles(false)
        .setAllowOptionsAsOptionParameters(true)
        .setOverwrittenOptionsAllowed(true);
  }

  /** Reads {@code --header}. As a Boolean of picocli's, an empty value would pass for false. */
  static @Nullable Boolean parseHeader(@Nullable String typed) throws Refusal {
    if (typed != null && !typed.matches("true|false")) {
      throw new Refusal("--header takes true|false. See --help.");
    }
    return typed == null ? null : Boolean.valueOf(typed);
  }

  private @Nullable Dialect dialect() throws Refusal {
    try {
      return dialect == null ? null : Dialect.valueOf(dialect.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new Refusal(Escapes.show(dialect) + " is no dialect. See --help.", e);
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
}
