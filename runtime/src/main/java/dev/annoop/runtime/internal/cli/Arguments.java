package dev.annoop.runtime.internal.cli;

import static java.util.stream.Collectors.joining;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.spec.Draft;
import dev.annoop.runtime.internal.spec.FieldSpec;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.OptionSpec;
import dev.annoop.runtime.internal.spec.Request;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.spec.SkipLimit;
import dev.annoop.runtime.internal.text.Escapes;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * A job's command line: the options that it has, and the request that typed arguments make of them.
 */
public final class Arguments {
  private static final String SHIELD = "\0";

  private final CommandSpec command = CommandSpec.create();
  private final boolean delimited;
  private final boolean partitioned;
  private final boolean workflow;

  /** Only for help are the job's classes created, to learn their fields' defaults. */
  Arguments(Draft job, boolean forHelp) {
    delimited = job.output.delimited;
    partitioned = !job.output.partitionBy.isEmpty();
    workflow = job.workflow != null;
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
            "%nINPUT is a file, folder or glob. Hadoop's -D KEY=VALUE, -conf, -fs, -jt, -files,"
                + " -archives and -libjars work in any position.");
    command.addPositional(
        PositionalParamSpec.builder().type(String[].class).arity("0..*").hidden(true).build());
    for (InputSpec.Builder input : job.inputs) {
      if (job.namesInputs()) {
        String help = "Required. What " + input.mapper.getSimpleName() + " reads. Repeatable.";
        command.addOption(repeated(option(input.flag(), "INPUT", help, "")).build());
      }
    }
    for (FieldSpec field : job.fields) {
      if (command.findOption(field.option.flag()) == null) {
        addOwn(
            field.option,
            forHelp && field.option.sideFile == null && !field.option.required
                ? Values.initial(field)
                : field.option.defaultPath);
      }
    }
    addBuiltIn(job);
    Request.HADOOP_OPTIONS.forEach(
        name -> command.addOption(repeated(option(name, "VALUE", "", "")).hidden(true).build()));
  }

  private static String inputsOf(Draft job) {
    return job.namesInputs()
        ? job.inputs.stream().map(input -> input.flag() + " INPUT").collect(joining(" "))
        : "INPUT...";
  }

  private void addOwn(OptionSpec own, String otherwise) {
    String label =
        own.sideFile == null
            ? Values.label(own.type)
            : own.sideFile.isArchive() ? "ARCHIVE" : "FILE";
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

  private void addBuiltIn(Draft job) {
    Integer reducers =
        job.shuffle.reducers != null ? job.shuffle.reducers : job.shuffle.impliedReducers();
    count(
        Request.REDUCERS,
        workflow
            ? "Reduce tasks of each step that states no number; or auto."
            : "Reduce tasks; auto goes by the input's size.",
        reducers == null || workflow
            ? "the site's, or 1"
            : reducers == ShuffleSpec.AUTO ? "auto" : reducers.toString());
    count(Request.THREADS, "Tasks at once under the local runner.", "auto");
    globs(
        Request.INCLUDE,
        "Read only the files that match. Repeatable.",
        shown(job, input -> input.include.isEmpty() ? "all" : String.join(" ", input.include)));
    globs(
        Request.EXCLUDE,
        "Skip the files that match. Repeatable.",
        shown(job, input -> input.exclude.isEmpty() ? "none" : String.join(" ", input.exclude)));
    text(
        Request.CHARSET,
        "NAME",
        "Charset of input text and side files, or raw.",
        shown(job, input -> input.charset));
    RowFormat format = job.output.rows == null ? RowFormat.CSV : job.output.rows.format;
    text(
        Request.COMPRESS,
        "CODEC",
        "Compress the output: "
            + (format == RowFormat.PARQUET
                ? "snappy, zstd, gzip, lz4"
                : format == RowFormat.AVRO ? "snappy, zstd, gzip, bzip2" : "gzip, zstd, bzip2, ...")
            + " or none.",
        workflow ? "the format's" : RowRules.isBinary(format) ? "snappy" : "none");
    limit(Request.SKIP_BAD_FILES, "Go on past so many damaged, unreadable or missing files.");
    limit(
        Request.SKIP_BAD_RECORDS,
        "Go on past so many records that cannot be decoded or are rejected.");
    if (job.inputs.stream().anyMatch(input -> input.combined)) {
      text(
          Request.MAX_SPLIT_SIZE,
          "SIZE",
          "Most input for one map task, such as 64m.",
          shown(job, input -> Objects.toString(input.maxSplitSize, "automatic")));
    }
    if (job.shuffle.totalOrder) {
      command.addOption(
          option(
                  Request.SAMPLES.name,
                  "N",
                  "Keys to choose the split points from.",
                  Objects.toString(job.shuffle.samples, "automatic"))
              .type(Integer.class)
              .build());
    }
    if (job.output.delimited) {
      text(
          Request.DELIMITER,
          "TEXT",
          "Text between fields; knows \\t, \\x1c and \\u0001.",
          Escapes.show(job.output.delimiter));
    }
    addOverwrite();
    unlessTaken(
        Request.ALLOW_EMPTY, "Let --overwrite replace an output though an input has no files.");
    unlessTaken(
        Request.BARE_FILES,
        "Read the files of a Delta, Iceberg, Hudi or like table without its log.");
    if (!workflow) {
      command.addOption(
          option(Request.DETACH.name, "", "Submit to YARN, print the job's id, and exit.", "")
              .build());
      command.addOption(
          option(Request.DRY_RUN.name, "", "Print the plan, and write nothing.", "").build());
    }
    command.addOption(
        option(Request.HELP.name, "", "Show this help.", "")
            .names("-h", Request.HELP.name)
            .usageHelp(true)
            .build());
  }

  /** A default that each input has for itself. */
  private static String shown(Draft job, Function<InputSpec.Builder, String> value) {
    return job.workflow != null
        ? "each step's"
        : job.inputs.stream().map(value).distinct().count() > 1
            ? "each input's"
            : value.apply(job.input());
  }

  private void addOverwrite() {
    String help = "Replace an earlier output once this run has succeeded.";
    if (!partitioned && !workflow) {
      command.addOption(option(Request.OVERWRITE.name, "", help, "").build());
      return;
    }
    help +=
        workflow
            ? " If it is partitioned, say which; otherwise give no value."
            : " Say which: only the partitions that it writes, or all.";
    command.addOption(
        option(Request.OVERWRITE.name, "partitions|all", help, "")
            .type(Object.class)
            .arity("1")
            .converters(Values::overwrite)
            .build());
  }

  private void unlessTaken(Request.Flag<Boolean> flag, String help) {
    if (command.findOption(flag.name) == null) {
      command.addOption(option(flag.name, "", help, "").userObject(flag.key).build());
    }
  }

  private void count(Request.Flag<Integer> flag, String help, String otherwise) {
    command.addOption(
        option(flag.name, "N|auto", help, otherwise)
            .type(Integer.class)
            .converters(text -> text.equals("auto") ? ShuffleSpec.AUTO : Integer.parseInt(text))
            .build());
  }

  private void limit(Request.Flag<SkipLimit> flag, String help) {
    command.addOption(
        option(flag.name, "N|N%", help, "0")
            .type(SkipLimit.class)
            .converters(SkipLimit::parse)
            .build());
  }

  private void globs(Request.Flag<List<String>> flag, String help, String otherwise) {
    command.addOption(repeated(option(flag.name, "GLOB", help, otherwise)).build());
  }

  private void text(Request.Flag<String> flag, String label, String help, String otherwise) {
    command.addOption(option(flag.name, label, help, otherwise).type(String.class).build());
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

  String help() {
    return new CommandLine(command).getUsageMessage(CommandLine.Help.Ansi.OFF);
  }

  /** What is typed wins over the presets; Hadoop's options add to them. */
  Request parse(String[] args, Map<String, Object> presets) throws Refusal {
    for (String arg : args) {
      if (arg.indexOf('\uFFFD') >= 0 && !"UTF-8".equals(System.getProperty("sun.jnu.encoding"))) {
        throw new Refusal(UserPaths.localeProblem(arg));
      }
    }
    ParseResult parsed = parse(args);
    Map<String, Object> values = new HashMap<>(presets);
    for (CommandLine.Model.OptionSpec option : parsed.matchedOptionsSet()) {
      String name =
          option.userObject() instanceof String
              ? (String) option.userObject()
              : option.longestName();
      Object value = option.getValue();
      if (Request.HADOOP_OPTIONS.contains(name)) {
        Request.append(values, name, (List<?>) value);
      } else {
        values.put(
            name,
            delimited && name.equals(Request.DELIMITER.name)
                ? Escapes.read((String) value)
                : value);
      }
    }
    return new Request(values, Arrays.asList(parsed.matchedPositionalValue(0, new String[0])));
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
              : didYouMean(typed, command.optionsMap().keySet());
      throw new Refusal("Unknown option '" + typed + "'. " + hint + "See --help.", e);
    } catch (ParameterException e) {
      throw new Refusal(
          String.valueOf(e.getMessage()).replace(SHIELD, "").split("\\R", 2)[0] + ". See --help.",
          e);
    }
  }

  /** A sentence with a space after it, or "" if no name is close. */
  public static String didYouMean(String typed, Collection<String> names) {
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

  /**
   * picocli would take {@code --value=--help} or {@code --value --} for something other than a
   * value.
   */
  private String[] shieldValues(String[] args) throws Refusal {
    String[] shielded = args.clone();
    for (int i = 0; i < args.length && !args[i].equals("--"); i++) {
      // Its value is optional, but the next argument is never it.
      if (args[i].equals(Request.OVERWRITE.name) && (partitioned || workflow)) {
        if (i + 1 < args.length && args[i + 1].matches("partitions|all")) {
          throw new Refusal(
              "Write --overwrite="
                  + args[i + 1]
                  + ". If that is a path, write ./"
                  + args[i + 1]
                  + ".");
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
