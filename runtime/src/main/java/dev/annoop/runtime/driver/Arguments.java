package dev.annoop.runtime.driver;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.Suggestions;
import dev.annoop.runtime.common.UserPaths;
import dev.annoop.runtime.fields.Option;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** A job's command line: the options that it has, and the values that were typed. */
final class Arguments {
  private static final String SHIELD = "\0";

  private final CommandSpec command = CommandSpec.create();
  private final ParseResult parsed;

  Arguments(JobSpec job, String[] args) throws Refusal {
    for (String arg : args) {
      if (arg.indexOf('\uFFFD') >= 0 && !"UTF-8".equals(System.getProperty("sun.jnu.encoding"))) {
        throw new Refusal(UserPaths.localeProblem(arg));
      }
    }
    // Users' text stays text: no ${...}, no @file.
    command.name(job.name()).interpolateVariables(false).parser().expandAtFiles(false);
    command
        .usageMessage()
        .customSynopsis(literal(job.name()) + " [options] INPUT... OUTPUT")
        .description(literal(job.description()))
        .optionListHeading("%n")
        .sortOptions(false)
        .longOptionsMaxWidth(24);
    command.addPositional(
        PositionalParamSpec.builder().type(String[].class).arity("0..*").hidden(true).build());
    job.fields.options().forEach(this::addOwn);
    addBuiltIn(job);
    addHadoops();
    parsed = parse(args);
  }

  private void addOwn(Option<?> option) {
    if (option.label().isEmpty()) {
      command.addOption(
          describe(option.flag(), "true|false", option.help())
              .type(boolean.class)
              .arity("0..1")
              .build());
    } else {
      single(option.flag(), option.label(), option.help());
    }
  }

  private void addBuiltIn(JobSpec job) {
    single("--reducers", "N|auto", "Reduce tasks; auto goes by the input's size.");
    single(
        "--threads",
        "N|auto",
        "Tasks at once under the local runner. Default 1, because they share static fields.");
    repeated("--include", "GLOB", "Read only the files that match. Repeatable.");
    repeated("--exclude", "GLOB", "Skip the files that match. Repeatable.");
    single("--charset", "NAME", "Charset of input text and side files, or raw.");
    single("--compress", "CODEC", "Compress the output: gzip, bzip2, ... or none.");
    if (job.settings.containsKey(Keys.COMBINE)) {
      single("--max-split-size", "SIZE", "Most input for one map task, such as 64m.");
    }
    if (job.totalOrder) {
      single("--samples", "N", "Keys to choose the split points from.");
    }
    if (job.texts.containsKey(Keys.DELIMITER)) {
      single("--delimiter", "TEXT", "Text between fields; knows \\t, \\x1c and \\u0001.");
    }
    command.addOption(
        describe("--overwrite", "", "Replace an earlier output once this run has succeeded.")
            .build());
    command.addOption(
        describe("--detach", "", "Submit to YARN, print the job's id, and exit.").build());
    command.addOption(describe("--dry-run", "", "Print the plan, and write nothing.").build());
    command.addOption(
        describe("--help", "", "Show this help.").names("-h", "--help").usageHelp(true).build());
  }

  private void addHadoops() {
    for (String name : Keys.HADOOP_OPTIONS) {
      command.addOption(
          OptionSpec.builder(name)
              .paramLabel("VALUE")
              .type(String[].class)
              .arity("1")
              .hidden(true)
              .build());
    }
    command
        .usageMessage()
        .footer(
            "%nINPUT is a file, folder or glob. Hadoop's -D KEY=VALUE, -conf, -fs, -jt, -files,"
                + " -archives and -libjars work in any position.");
  }

  private void single(String name, String label, String help) {
    command.addOption(describe(name, label, help).type(String.class).build());
  }

  private void repeated(String name, String label, String help) {
    command.addOption(describe(name, label, help).type(String[].class).arity("1").build());
  }

  private static OptionSpec.Builder describe(String name, String label, String help) {
    OptionSpec.Builder option = OptionSpec.builder(name).description(help);
    return label.isEmpty() ? option : option.paramLabel(label);
  }

  /** picocli treats the command's own text as a format string. */
  private static String literal(String text) {
    return text.replace("%", "%%");
  }

  private ParseResult parse(String[] args) throws Refusal {
    try {
      return new CommandLine(command).parseArgs(shieldValues(args));
    } catch (UnmatchedArgumentException e) {
      String typed = e.getUnmatched().get(0).split("=", 2)[0];
      String switchedOff = typed.replaceFirst("^--no-", "--");
      String hint =
          command.optionsMap().containsKey(switchedOff)
                  && command.findOption(switchedOff).arity().toString().equals("0..1")
              ? "A switch is turned off with " + switchedOff + "=false. "
              : Suggestions.didYouMean(typed, command.optionsMap().keySet());
      throw new Refusal("Unknown option '" + typed + "'. " + hint + "See --help.", e);
    } catch (ParameterException e) {
      throw new Refusal(String.valueOf(e.getMessage()).replace(SHIELD, "") + ". See --help.", e);
    }
  }

  /**
   * picocli would take {@code --value=--help} or {@code --value --} for something other than a
   * value.
   */
  private String[] shieldValues(String[] args) {
    String[] shielded = args.clone();
    for (int i = 0; i < args.length && !args[i].equals("--"); i++) {
      String[] parts = args[i].split("=", 2);
      OptionSpec option = command.optionsMap().get(parts[0]);
      if (option == null || option.arity().min() == 0 || !parts[0].startsWith("--")) {
        continue;
      }
      if (parts.length == 2) {
        shielded[i] = parts[0] + "=" + SHIELD + parts[1];
      } else if (++i < args.length && !command.optionsMap().containsKey(args[i])) {
        shielded[i] = SHIELD + args[i];
      }
    }
    return shielded;
  }

  private static String unshield(String value) {
    return value.startsWith(SHIELD) ? value.substring(1) : value;
  }

  String help() {
    return command.commandLine().getUsageMessage(CommandLine.Help.Ansi.OFF);
  }

  boolean has(String option) {
    return parsed.hasMatchedOption(option);
  }

  /** Whether a switch is on. */
  boolean isOn(String option) {
    return parsed.matchedOptionValue(option, false);
  }

  @Nullable String value(String option) {
    return has(option)
        ? unshield(String.valueOf(parsed.matchedOption(option).<Object>getValue()))
        : null;
  }

  List<String> values(String option) {
    return Arrays.stream(parsed.matchedOptionValue(option, new String[0]))
        .map(Arguments::unshield)
        .collect(toList());
  }

  /** An option's whole number. */
  int number(String option, int least, int most) throws Refusal {
    String typed = String.valueOf(value(option));
    if (!typed.matches("[0-9]{1,9}")
        || Integer.parseInt(typed) < least
        || Integer.parseInt(typed) > most) {
      throw new Refusal(
          String.format(
              Locale.ROOT,
              "Invalid value '%s' for %s: expected a whole number from %d to %,d.",
              typed,
              option,
              least,
              most));
    }
    return Integer.parseInt(typed);
  }

  boolean isAuto(String option) {
    return "auto".equals(value(option));
  }

  List<String> inputs() throws Refusal {
    return paths().subList(0, paths().size() - 1);
  }

  String output() throws Refusal {
    return paths().get(paths().size() - 1);
  }

  private List<String> paths() throws Refusal {
    List<String> paths = Arrays.asList(parsed.matchedPositionalValue(0, new String[0]));
    if (paths.isEmpty()) {
      throw new Refusal("Give INPUT... and OUTPUT. See --help.");
    }
    return paths;
  }
}
