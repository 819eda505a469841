package dev.annoop.runtime.internal.plan.resolve;

import dev.annoop.internal.SizeSyntax;
import dev.annoop.runtime.internal.format.RowSource;
import dev.annoop.runtime.internal.input.InputSpec;
import dev.annoop.runtime.internal.input.source.InputFormatSource;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.output.write.StepSource;
import dev.annoop.runtime.internal.plan.check.RowChecks;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.source.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;

/** Resolves a job's inputs, and chooses the source of each. */
final class InputResolver {
  private final JobDefinition definition;
  private final Request request;
  private final Configuration conf;
  private final Overrides overrides;

  /** Called before {@code -D} and {@code @Configure} apply. */
  InputResolver(JobDefinition definition, Request request, Configuration conf, Overrides overrides)
      throws Refusal {
    this.definition = definition;
    this.request = request;
    this.conf = conf;
    this.overrides = overrides;
    // Hadoop's keys have room for one input only.
    JobDefinition.Input only =
        definition.namesInputs() ? new JobDefinition.Input() : definition.input();
    overrides.watch(MRJobConfig.MAP_CLASS_ATTR, definition.namesInputs() ? null : only.spec.mapper);
    overrides.watch(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, only.format);
    overrides.watch(FileInputFormat.PATHFILTER_CLASS, only.spec.files.filterClass);
    overrides.watch(FileInputFormat.INPUT_DIR_RECURSIVE, only.spec.files.recursive);
    try {
      overrides.watch(
          FileInputFormat.SPLIT_MAXSIZE,
          only.spec.maxSplitSize == null ? null : SizeSyntax.parse(only.spec.maxSplitSize));
    } catch (IllegalArgumentException badSize) {
      throw new Refusal(String.valueOf(badSize.getMessage()), badSize);
    }
  }

  List<InputSpec> inputs() throws Refusal {
    if (definition.namesInputs() && overrides.has(MRJobConfig.MAP_CLASS_ATTR)) {
      throw Refusal.of(
          "This job has a mapper for each input, so it cannot set %s.", MRJobConfig.MAP_CLASS_ATTR);
    }
    List<InputSpec> inputs = new ArrayList<>();
    for (JobDefinition.Input declared : definition.inputs) {
      RecordType.Pair fed = request.step == null ? null : request.step.fed.get(inputs.size());
      InputSpec input = fed == null ? ofFiles(declared.spec) : ofRecords(ofFiles(declared.spec));
      if (fed == null && declared.stepOnly) {
        throw new Refusal(
            input.mapper.getName() + " is a @Step, and reads only an earlier step's records.");
      }
      input.index = inputs.size();
      input.inputCount = definition.inputs.size();
      try {
        inputs.add(input.readFrom(fed == null ? source(declared, input) : new StepSource(fed)));
      } catch (IllegalArgumentException badSizeOrGlob) {
        throw new Refusal(String.valueOf(badSizeOrGlob.getMessage()), badSizeOrGlob);
      }
    }
    for (String condition : request.get(Flag.WHERE).orElse(Collections.emptyList())) {
      addCondition(condition, inputs);
    }
    return inputs;
  }

  /** A workflow's step takes the conditions that its rows have the fields for. */
  private void addCondition(String condition, List<InputSpec> inputs) throws Refusal {
    boolean taken = false;
    for (InputSpec input : inputs) {
      String prefix = input.name + ".";
      String own =
          condition.trim().startsWith(prefix)
              ? condition.trim().substring(prefix.length())
              : definition.namesInputs() && request.step == null ? null : condition;
      taken |=
          own != null
              && input.source() instanceof RowSource
              && ((RowSource) input.source()).addCondition(own);
    }
    Set<String> fields = request.step == null ? new LinkedHashSet<>() : request.step.fieldsRead;
    for (InputSpec input : inputs) {
      if (input.source() instanceof RowSource) {
        String prefix = definition.namesInputs() ? input.name + "." : "";
        DataType.ofRow(((RowSource) input.source()).spec.type).fields.stream()
            .filter(field -> !field.type.kind.isNested())
            .forEach(field -> fields.add(prefix + field.javaName()));
      }
    }
    if (request.step != null && taken) {
      request.step.conditionsTaken.add(condition);
    }
    if (request.step == null
        ? !taken
        : !request.step.intermediate && !request.step.conditionsTaken.contains(condition)) {
      throw Refusal.of(
          "--where %s names no field of the input's rows. %s%s",
          Escapes.show(condition),
          fields.isEmpty()
              ? "It needs a mapper with @InputRows."
              : "Use one of " + String.join(", ", fields) + ".",
          definition.namesInputs() ? " Put the input's name before the field." : "");
    }
  }

  private InputSpec ofFiles(InputSpec declared) throws Refusal {
    InputSpec input = declared.withSettings(conf);
    input.mapper =
        overrides.classOr(
            MRJobConfig.MAP_CLASS_ATTR,
            declared.mapper,
            () -> conf.getClass(MRJobConfig.MAP_CLASS_ATTR, Mapper.class));
    input.files.filterClass =
        overrides.classOrNull(FileInputFormat.PATHFILTER_CLASS, declared.files.filterClass);
    if (declared.files.recursive != null && !overrides.has(FileInputFormat.INPUT_DIR_RECURSIVE)) {
      input.files.recursive = declared.files.recursive;
    }
    if (declared.maxSplitSize != null && !overrides.has(FileInputFormat.SPLIT_MAXSIZE)) {
      input.maxSplitSize = declared.maxSplitSize;
    }
    // Without its annotation, the option's name is free for one of the job's own fields.
    if (input.combined) {
      request.get(Flag.MAX_SPLIT_SIZE).ifPresent(size -> input.maxSplitSize = size);
    }
    input.files.include = request.get(Flag.INCLUDE).orElse(input.files.include);
    input.files.exclude = request.get(Flag.EXCLUDE).orElse(input.files.exclude);
    input.charset = request.get(Flag.CHARSET).orElse(input.charset).trim();
    input.files.bareFiles = request.isOn(Flag.BARE_FILES);
    input.badFiles = request.get(Flag.SKIP_BAD_FILES).orElse(SkipLimit.NONE);
    input.badRecords = request.get(Flag.SKIP_BAD_RECORDS).orElse(SkipLimit.NONE);
    TextEncoding.of(input.charset);
    return input;
  }

  /** An earlier step's files are never filtered, parsed as text, or skipped. */
  private static InputSpec ofRecords(InputSpec files) {
    InputSpec input = new InputSpec();
    input.files.bareFiles = true;
    input.name = files.name;
    input.mapper = files.mapper;
    input.combined = files.combined;
    input.mapperPerFile = files.mapperPerFile;
    input.maxSplitSize = files.maxSplitSize;
    input.charset = files.charset;
    input.badRecords = files.badRecords;
    return input;
  }

  private Source source(JobDefinition.Input declared, InputSpec input) throws Refusal {
    Class<?> format = overrides.classOrNull(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, declared.format);
    Source named = Source.of(format == null ? TextInputFormat.class : format, input.charset, conf);
    boolean lines = named.keyOfLines() == LongWritable.class;
    boolean takesText =
        input.plainValue && (!declared.readsWholeFiles || declared.wholeFile.textValue);
    if ((declared.rows != null || takesText) && input.charset.equalsIgnoreCase("raw")) {
      throw new Refusal(
          "The mapper takes Strings, which cannot hold raw bytes. Name the input's charset.");
    }
    if (declared.rows != null) {
      if (!lines || declared.readsWholeFiles) {
        throw new Refusal(
            "@InputRows reads the input, so the job cannot have an input format or @WholeFile.");
      }
      RowChecks.layout(declared.rows);
      return new RowSource(declared.rows, input.charset, conf);
    }
    if ((input.plainKey || input.plainValue) && named instanceof InputFormatSource) {
      throw new Refusal(named + " gives its own types, so the mapper must take those.");
    }
    return lines && declared.readsWholeFiles
        ? declared.wholeFile.withCharset(input.charset)
        : named;
  }
}
