package dev.annoop.runtime.internal.cli;

import static java.util.stream.Collectors.joining;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.JobStep;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.request.Values;
import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Defines a job's command line, and parses arguments into a {@link Request}. */
final class Arguments {
  private static final String SHIELD = "\0";

  private final CommandSpec command = CommandSpec.create();
  private final boolean delimited;
  private final boolean mayHavePartitions;

  /** How much of the help is wanted. */
  private enum Help {
    NONE,
    EVERYDAY,
    ALL
  }

  /** Null unless the request asks for help. */
  static @Nullable String help(JobDefinition job, Request request) {
    Help wanted =
        request.isOn(Flag.HELP_ALL)
            ? Help.ALL
            : request.isOn(Flag.HELP) ? Help.EVERYDAY : Help.NONE;
    return wanted == Help.NONE
        ? null
        : new CommandLine(new Arguments(job, wanted).command)
            .getUsageMessage(CommandLine.Help.Ansi.OFF);
  }

  /** Only for help are the job's classes created, to learn their fields' defaults. */
  private Arguments(JobDefinition job, Help wanted) {
    boolean forHelp = wanted != Help.NONE;
    delimited = job.output.delimited;
    mayHavePartitions = job.workflow != null || !job.output.partitionBy.isEmpty();
    // Users' text stays text: no ${...}, no @file.
    command
        .name(job.name)
        .interpolateVariables(false)
        .parser()
        .expandAtFiles(false)
        .toggleBooleanFlags(false);
    command
        .usageMessage()
        .customSynopsis(literal(job.name + " [options] " + inputsOf(job) + " OUTPUT"))
        .description(literal(job.description))
        .optionListHeading("%n")
        .sortOptions(false)
        .longOptionsMaxWidth(24)
        .footer(
            "%nINPUT is a file, folder or glob."
                + (wanted != Help.ALL
                    ? ""
                    : " Hadoop's -D KEY=VALUE, -conf, -fs, -jt, -files, -archives and -libjars work"
                        + " in any position."));
    command.addPositional(
        PositionalParamSpec.builder().type(String[].class).arity("0..*").hidden(true).build());
    for (JobDefinition.Input input : job.inputs) {
      if (job.namesInputs()) {
        String help = "Required. What " + input.spec.mapper.getSimpleName() + " reads. Repeatable.";
        command.addOption(repeated(option(input.spec.flag(), "INPUT", help, "")).build());
      }
    }
    for (JobDefinition.Injection<OptionSpec> field : job.fields) {
      if (command.findOption(field.source.flag()) == null) {
        addOwn(
            field.source,
            forHelp && field.source.sideFile == null && !field.source.required
                ? Values.initial(field)
                : field.source.defaultPath);
      }
    }
    for (Flag<?> flag : Flag.ALL) {
      if (flag.offered.test(job) && command.findOption(flag.name) == null) {
        addBuiltIn(flag, job, wanted);
      }
    }
    Flag.HADOOP_OPTIONS.forEach(
        name -> command.addOption(repeated(option(name, "VALUE", "", "")).hidden(true).build()));
  }

  private static String inputsOf(JobDefinition job) {
    return job.namesInputs()
        ? job.inputs.stream().map(input -> input.spec.flag() + " INPUT").collect(joining(" "))
        : "INPUT...";
  }

  private void addOwn(OptionSpec own, String otherwise) {
    String file = own.sideFile != null && own.sideFile.isArchive() ? "ARCHIVE" : "FILE";
    String label = own.sideFile == null ? Values.label(own.type) : file;
    String help = (own.required && own.defaultPath.isEmpty() ? "Required. " : "") + own.description;
    CommandLine.Model.OptionSpec.Builder option =
        option(own.flag(), label, help, otherwise).type(own.type);
    CommandLine.ITypeConverter<?> converter = Values.converter(own.type);
    if (own.type == Boolean.class) {
      option.arity("0..1").fallbackValue("true");
    } else if (converter != null) {
      option.converters(converter);
    }
    command.addOption(option.build());
  }

  private void addBuiltIn(Flag<?> flag, JobDefinition job, Help wanted) {
    // Any job takes --overwrite=all, but the help offers a value only where there is a choice.
    boolean toggle =
        flag.type == boolean.class
            || (flag == Flag.OVERWRITE && wanted != Help.NONE && !mayHavePartitions);
    CommandLine.Model.OptionSpec.Builder option =
        option(
                flag.name,
                toggle ? "" : flag.label,
                flag.help.apply(job),
                flag.shownDefault.apply(job))
            .userObject(flag.key())
            .hidden(wanted != Help.ALL && !Flag.EVERYDAY.contains(flag));
    if (flag == Flag.HELP) {
      option.names("-h", flag.name).usageHelp(true);
    } else if (flag.type == List.class) {
      repeated(option);
    } else if (!toggle) {
      option.type(flag.type).arity("1");
      if (flag.converter != null) {
        option.converters(flag.converter);
      }
    }
    command.addOption(option.build());
  }

  private static CommandLine.Model.OptionSpec.Builder option(
      String name, String label, String help, String otherwise) {
    String text = (help + (otherwise.isEmpty() ? "" : " (default: " + otherwise + ")")).trim();
    CommandLine.Model.OptionSpec.Builder option =
        CommandLine.Model.OptionSpec.builder(name).description(text);
    return label.isEmpty() ? option : option.paramLabel(label);
  }

  private static CommandLine.Model.OptionSpec.Builder repeated(
      CommandLine.Model.OptionSpec.Builder option) {
    return option.type(List.class).auxiliaryTypes(String.class).arity("1");
  }

  /** picocli treats the command's own text as a format string. */
  private static String literal(String text) {
    return text.replace("%", "%%");
  }

  /** What is typed wins over the presets; Hadoop's options add to them. */
  static Request parse(JobDefinition job, String[] args) throws Refusal {
    for (String arg : args) {
      if (arg.indexOf('\uFFFD') >= 0 && !"UTF-8".equals(System.getProperty("sun.jnu.encoding"))) {
        throw new Refusal(UserPaths.localeProblem(arg));
      }
    }
    // Loading the parser is a tenth of a tiny job's time.
    return Arrays.stream(args).noneMatch(arg -> arg.startsWith("-"))
        ? new Request(job.presets, Arrays.asList(args), JobStep.alone(job.name))
        : new Arguments(job, Help.NONE).request(args, job.presets);
  }

  /** Of a command line that cannot be parsed, only its reports. */
  static Request reportsIn(JobDefinition job, String[] args) {
    Map<String, Object> values = new HashMap<>(job.presets);
    for (int i = 0;
        i < args.length
            && job.options().stream().noneMatch(own -> own.flag().equals(Flag.REPORT.name));
        i++) {
      String[] parts = args[i].split("=", 2);
      if (parts[0].equals(Flag.REPORT.name)
          && (parts.length > 1 || (i + 1 < args.length && !args[i + 1].startsWith("-")))) {
        Request.append(
            values,
            Flag.REPORT.key(),
            Collections.singletonList(parts.length > 1 ? parts[1] : args[i + 1]));
      }
    }
    return new Request(values, Collections.emptyList(), JobStep.alone(job.name));
  }

  private Request request(String[] args, Map<String, Object> presets) throws Refusal {
    ParseResult parsed = parse(args);
    Map<String, Object> values = new HashMap<>(presets);
    for (CommandLine.Model.OptionSpec option : parsed.matchedOptionsSet()) {
      String name =
          option.userObject() instanceof String
              ? (String) option.userObject()
              : option.longestName();
      Object value = option.getValue();
      if (Flag.HADOOP_OPTIONS.contains(name)) {
        Request.append(values, name, (List<?>) value);
      } else {
        values.put(
            name,
            delimited && name.equals(Flag.DELIMITER.name) ? Escapes.read((String) value) : value);
      }
    }
    return new Request(
        values,
        Arrays.asList(parsed.matchedPositionalValue(0, new String[0])),
        JobStep.alone(command.name()));
  }

  private ParseResult parse(String[] args) throws Refusal {
    try {
      return new CommandLine(command)
          .registerConverter(String.class, Arguments::unshield)
          .registerConverter(Pattern.class, text -> Pattern.compile(unshield(text)))
          .parseArgs(shieldValues(args));
    } catch (UnmatchedArgumentException e) {
      String typed = e.getUnmatched().get(0).split("=", 2)[0];
      CommandLine.Model.OptionSpec switchedOff =
          command.optionsMap().get(typed.replaceFirst("^--no-", "--"));
      String hint =
          switchedOff != null && switchedOff.type() == Boolean.class
              ? "A switch is turned off with " + switchedOff.longestName() + "=false. "
              : Flag.ALL.stream()
                  .filter(flag -> flag.name.equals(typed))
                  .map(flag -> "It is for " + flag.needs + ". ")
                  .findFirst()
                  .orElseGet(() -> didYouMean(typed, command.optionsMap().keySet()));
      throw new Refusal("Unknown option '" + typed + "'. " + hint + "See --help.", e);
    } catch (ParameterException e) {
      throw new Refusal(
          String.valueOf(e.getMessage()).replace(SHIELD, "").split("\\R", 2)[0] + ". See --help.",
          e);
    }
  }

  /** A sentence with a space after it, or "" if no name is close. */
  static String didYouMean(String typed, Collection<String> names) {
    // picocli ranks commands by likeness, but options only by their first letters.
    CommandSpec choices = CommandSpec.create().interpolateVariables(false);
    names.stream().distinct().forEach(name -> choices.addSubcommand(name, CommandSpec.create()));
    List<String> close =
        new UnmatchedArgumentException(
                new CommandLine(choices), Collections.singletonList(typed.replaceFirst("^-+", "")))
            .getSuggestions();
    return close.isEmpty() || !resembles(typed.replaceFirst("^-+", ""), close.get(0))
        ? ""
        : "Did you mean '" + close.get(0) + "'? ";
  }

  /** picocli suggests a name that shares a single pair of letters. This asks for two in five. */
  private static boolean resembles(String typed, String name) {
    int shared = 0;
    for (int i = 0; i + 1 < typed.length(); i++) {
      shared += name.contains(typed.substring(i, i + 2).toLowerCase(Locale.ROOT)) ? 1 : 0;
    }
    return name.contains(typed)
        || 5 * shared >= typed.length() + name.replaceFirst("^-+", "").length() - 2;
  }

  /** Marks values so that picocli does not take one such as {@code --help} for an option. */
  private String[] shieldValues(String[] args) throws Refusal {
    String[] shielded = args.clone();
    for (int i = 0; i < args.length && !args[i].equals("--"); i++) {
      // Its value is optional, but the next argument is never it.
      if (args[i].equals(Flag.OVERWRITE.name)) {
        if (mayHavePartitions && i + 1 < args.length && args[i + 1].matches("partitions|all")) {
          throw Refusal.of(
              "Write --overwrite=%s. If that is a path, write ./%s.", args[i + 1], args[i + 1]);
        }
        shielded[i] += "=true";
      }
      String[] parts = args[i].split("=", 2);
      CommandLine.Model.OptionSpec option = command.optionsMap().get(parts[0]);
      if (option == null
          || !parts[0].startsWith("--")
          || !Arrays.asList(String.class, Pattern.class, List.class).contains(option.type())) {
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
}
