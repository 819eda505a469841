package dev.annoop.runtime.internal.plan.resolve;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.format.RowDecoder;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.source.Decoder;
import dev.annoop.runtime.internal.input.source.FileSource;
import dev.annoop.runtime.internal.input.source.InputFormatDecoder;
import dev.annoop.runtime.internal.input.source.WholeFileDecoder;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.plan.check.RowChecks;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.table.Connector;
import dev.annoop.runtime.internal.steps.StepDecoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;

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
    overrides.watch(FileInputFormat.PATHFILTER_CLASS, only.files.filterClass);
    overrides.watch(FileInputFormat.INPUT_DIR_RECURSIVE, only.files.recursive);
    try {
      overrides.watch(
          FileInputFormat.SPLIT_MAXSIZE,
          only.spec.maxSplitSize == null ? null : Sizes.parse(only.spec.maxSplitSize));
    } catch (IllegalArgumentException badSize) {
      throw new Refusal(String.valueOf(badSize.getMessage()), badSize);
    }
  }

  List<InputSpec> inputs() throws IOException {
    if (definition.namesInputs() && overrides.has(MRJobConfig.MAP_CLASS_ATTR)) {
      throw Refusal.of(
          "This job has a mapper for each input, so it cannot set %s.", MRJobConfig.MAP_CLASS_ATTR);
    }
    List<InputSpec> inputs = new ArrayList<>();
    for (JobDefinition.Input declared : definition.inputs) {
      InputSpec.Builder input = settings(declared.spec);
      input.index = inputs.size();
      input.fed = request.step.fed.get(input.index);
      try {
        inputs.add(input.fed == null ? ofLocations(declared, input) : StepDecoder.input(input));
      } catch (IllegalArgumentException badSizeOrGlob) {
        throw new Refusal(String.valueOf(badSizeOrGlob.getMessage()), badSizeOrGlob);
      }
    }
    if (!request.step.isIntermediate()) {
      request.step.conditions.checkAllTaken(conditions(), definition.namesInputs());
    }
    for (InputSpec input : inputs) {
      if (MultithreadedMapper.class.isAssignableFrom(input.mapper) && input.givesPlainTypes()) {
        throw new Refusal(
            "MultithreadedMapper cannot copy rows or plain types to its threads. Take Writables, or"
                + " run more tasks with a smaller split size.");
      }
    }
    return inputs;
  }

  private List<String> conditions() {
    return request.get(Flag.WHERE).orElse(Collections.emptyList());
  }

  private InputSpec.Builder settings(InputSpec.Builder declared) throws Refusal {
    InputSpec.Builder input = declared.copy();
    input.mapper =
        overrides.valueOf(
            MRJobConfig.MAP_CLASS_ATTR,
            declared.mapper,
            () -> conf.getClass(MRJobConfig.MAP_CLASS_ATTR, Mapper.class));
    if (declared.maxSplitSize == null || overrides.has(FileInputFormat.SPLIT_MAXSIZE)) {
      input.splitAsIn(conf);
    }
    // Without its annotation, the option's name is free for one of the job's own fields.
    if (input.combined) {
      request.get(Flag.MAX_SPLIT_SIZE).ifPresent(size -> input.maxSplitSize = size);
    }
    input.charset = request.get(Flag.CHARSET).orElse(input.charset).trim();
    input.badFiles = request.get(Flag.SKIP_BAD_FILES).orElse(SkipLimit.NONE);
    input.badRecords = request.get(Flag.SKIP_BAD_RECORDS).orElse(SkipLimit.NONE);
    TextEncoding.of(input.charset);
    return input;
  }

  private FileFilter filter(FileFilter.Builder declared, InputSpec.Builder input) {
    FileFilter.Builder files = declared.copy();
    files.filterClass = overrides.classOrNull(FileInputFormat.PATHFILTER_CLASS, files.filterClass);
    files.recursive =
        overrides.valueOf(
            FileInputFormat.INPUT_DIR_RECURSIVE,
            files.recursive,
            () -> conf.getBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, true));
    files.include = request.get(Flag.INCLUDE).orElse(files.include);
    files.exclude = request.get(Flag.EXCLUDE).orElse(files.exclude);
    files.bareFiles = request.isOn(Flag.BARE_FILES);
    files.skipsBadFiles = input.badFiles.isOn();
    return files.build();
  }

  private InputSpec ofLocations(JobDefinition.Input declared, InputSpec.Builder input)
      throws IOException {
    if (declared.stepOnly) {
      throw new Refusal(
          input.mapper.getName() + " is a @Step, and reads only an earlier step's records.");
    }
    boolean takesText =
        input.plainValue && (!declared.readsWholeFiles || declared.wholeFile.textValue);
    if ((declared.rows != null || takesText) && input.charset.equalsIgnoreCase("raw")) {
      throw new Refusal(
          "The mapper takes Strings, which cannot hold raw bytes. Name the input's charset.");
    }
    FileFilter filter = filter(declared.files, input);
    Class<?> named = overrides.classOrNull(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, declared.format);
    Class<?> format = named == null ? TextInputFormat.class : named;
    Optional<Decoder> lines = Decoder.inPlaceOf(format, input.charset, conf);
    boolean plainLines = lines.isPresent() && lines.get().keyOfLines() == LongWritable.class;
    Optional<Connector> connector =
        connectorOf(request.locationsOf(input.name), declared.rows != null);
    if (declared.rows != null) {
      if (!plainLines || declared.readsWholeFiles) {
        throw new Refusal(
            "@InputRows reads the input, so the job cannot have an input format or @WholeFile.");
      }
      RowChecks.layout(declared.rows);
      Query query =
          new Query(
              RowDecoder.inCharset(declared.rows, input.charset, conf),
              request.step.conditions.take(
                  conditions(),
                  DataType.ofRow(declared.rows.type),
                  input.name,
                  request.step.inWorkflow));
      input.hasRows = true;
      input.emptyMayBeNull =
          RowRules.isDelimited(declared.rows.format)
              && declared.rows.dialect == null
              && declared.rows.nulls == null;
      if (connector.isPresent()) {
        readsNoFiles(input);
      }
      return input.build(
          connector.isPresent()
              ? connector.get().source(query, conf)
              : new FileSource(new RowDecoder(query, conf), filter));
    }
    if (!lines.isPresent()) {
      InputFormatDecoder decoder = new InputFormatDecoder(format);
      InputChecks.namedFormat(decoder, input, filter, definition);
      input.hasNamedFormat = true;
      return input.build(decoder.source(filter));
    }
    Decoder decoder =
        plainLines && declared.readsWholeFiles
            ? new WholeFileDecoder(declared.wholeFile, input.charset)
            : lines.get();
    InputChecks.takesLines(input, decoder.keyOfLines());
    return input.build(new FileSource(decoder, filter));
  }

  /** Which files hold a connector's rows is its own affair, so they are always combined. */
  private void readsNoFiles(InputSpec.Builder input) throws Refusal {
    if (input.badFiles.isOn()
        || request.get(Flag.INCLUDE).isPresent()
        || request.get(Flag.EXCLUDE).isPresent()) {
      if (request.step.inWorkflow || definition.inputs.size() > 1) {
        input.badFiles = SkipLimit.NONE;
      } else {
        throw new Refusal(
            "A table is read whole, so --include, --exclude and --skip-bad-files cannot leave out"
                + " its files. Use --where.");
      }
    }
    input.combined = true;
  }

  /** Empty for an input of files. */
  private Optional<Connector> connectorOf(List<String> locations, boolean takesRows)
      throws Refusal {
    for (String location : locations) {
      Optional<Connector> connector = request.step.connectors.of(location, conf);
      if (connector.isPresent()) {
        String scheme = connector.get().scheme() + ":";
        if (!takesRows) {
          throw Refusal.of("Input %s holds rows, so its mapper needs @InputRows.", location);
        }
        if (!locations.stream().allMatch(other -> other.startsWith(scheme))) {
          throw Refusal.of(
              "One input cannot have both %s and a location of another kind.", location);
        }
        return connector;
      }
    }
    return Optional.empty();
  }
}
