package dev.annoop.runtime.internal.plan.resolve;

import static java.util.stream.Collectors.toList;

import dev.annoop.internal.JobRules;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.JoinReducer;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.compression.Codecs;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.plan.check.RowChecks;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.HadoopOptions;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.steps.StepOutputFormat;
import dev.annoop.runtime.rows.Aggregator;
import dev.annoop.runtime.rows.Term;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.jspecify.annotations.Nullable;

/** Resolves settings: options win over -D, then Configure methods, annotations and the site. */
public final class JobResolver {

  private final JobDefinition definition;
  private final Request request;
  private final Job job;
  private final JobConf conf;
  private final Overrides overrides;
  private final InputResolver inputs;

  public JobResolver(JobDefinition definition, Request request, Job job) throws Refusal {
    this.definition = definition;
    this.request = request;
    this.job = job;
    this.conf = (JobConf) job.getConfiguration();
    this.overrides = new Overrides(conf);
    this.inputs = new InputResolver(definition, request, conf, overrides);
  }

  /** Lays the annotations, {@code @Configure} and {@code -D} over the site's settings. */
  public void layer(Class<?> driver, HadoopOptions hadoop) throws Exception {
    job.setJobName(request.step.title);
    job.setJarByClass(driver);
    declare();
    hadoop.define(conf);
    for (JobSpec.Configurer configurer : definition.configurers) {
      configurer.configure(job);
    }
    hadoop.define(conf);
    Optional<Integer> threads = request.get(Flag.THREADS);
    for (String key :
        Arrays.asList(LocalJobRunner.LOCAL_MAX_MAPS, LocalJobRunner.LOCAL_MAX_REDUCES)) {
      if (threads.equals(Optional.of(ShuffleSpec.AUTO))) {
        conf.unset(key);
      } else if (threads.isPresent()) {
        conf.setInt(key, within(Flag.THREADS, threads.get(), 1, 1024));
      }
    }
  }

  private void declare() {
    overrides.watch(HadoopKeys.TEXT_SEPARATOR, null);
    overrides.watch(MRJobConfig.MAP_OUTPUT_KEY_CLASS, emitted(0));
    overrides.watch(MRJobConfig.MAP_OUTPUT_VALUE_CLASS, emitted(1));
    overrides.watch(MRJobConfig.COMBINE_CLASS_ATTR, definition.shuffle.combiner);
    overrides.watch(MRJobConfig.REDUCE_CLASS_ATTR, definition.shuffle.reducer);
    overrides.watch(MRJobConfig.PARTITIONER_CLASS_ATTR, definition.shuffle.partitioner);
    overrides.watch(MRJobConfig.KEY_COMPARATOR, definition.shuffle.sortComparator);
    overrides.watch(MRJobConfig.GROUP_COMPARATOR_CLASS, definition.shuffle.groupingComparator);
    overrides.watch(MRJobConfig.NUM_REDUCES, definition.shuffle.reducers);
    overrides.watch(
        MRJobConfig.OUTPUT_KEY_CLASS,
        definition.outputKey == null ? emitted(0) : definition.outputKey);
    overrides.watch(
        MRJobConfig.OUTPUT_VALUE_CLASS,
        definition.outputValue == null ? emitted(1) : definition.outputValue);
    overrides.watch(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, definition.outputFormat);
  }

  /** The last mapper's key at 0, and its value at 1. Null if the driver names no mapper. */
  private @Nullable Class<?> emitted(int index) {
    return definition.input().emits.isEmpty() ? null : definition.input().emits.get(index);
  }

  public ResolvedJob spec(Codecs codecs) throws IOException {
    ShuffleSpec shuffle = shuffle();
    OutputSpec main = output(shuffle, codecs);
    if (shuffle.sortsResult()) {
      RowChecks.emitsRows(main.key, main.value, shuffle.sortBy);
    }
    List<OutputSpec> outputs = new ArrayList<>();
    outputs.add(
        request.step.isIntermediate()
            ? StepOutputFormat.inPlaceOf(
                main, new RecordType.Pair(typeOf(main.key), typeOf(main.value)))
            : main);
    for (OutputSpec.Builder declared : definition.sideOutputs.values()) {
      OutputSpec.Builder side = declared.copy();

      side.codec = main.codec;
      outputs.add(side.build());
    }
    return new ResolvedJob(request.step.title, inputs.inputs(), shuffle, outputs);
  }

  private RecordType typeOf(Class<?> type) {
    return new RecordType(type, isPlain(type));
  }

  /** The first mapper's values, if the job is a join. */
  private @Nullable RecordType held(@Nullable Class<?> reducer) throws Refusal {
    boolean join = reducer != null && JoinReducer.class.isAssignableFrom(reducer);
    if (join && definition.inputs.size() != 2) {
      throw new Refusal("A JoinReducer takes two mappers, not " + definition.inputs.size() + ".");
    }
    int alike = join ? 1 : 2;
    for (JobDefinition.Input input : definition.inputs) {
      if (definition.namesInputs()
          && (input.emits.isEmpty()
              || !input
                  .emits
                  .subList(0, alike)
                  .equals(definition.inputs.get(0).emits.subList(0, alike)))) {
        throw new Refusal(
            "Each input needs a mapper, and all must emit the same "
                + (join ? "keys." : "keys and values."));
      }
    }
    return join ? typeOf(definition.inputs.get(0).emits.get(1)) : null;
  }

  private ShuffleSpec shuffle() throws Refusal {
    ShuffleSpec.Builder shuffle = definition.shuffle.copy();
    shuffle.key =
        overrides.valueOf(MRJobConfig.MAP_OUTPUT_KEY_CLASS, emitted(0), conf::getMapOutputKeyClass);
    shuffle.value =
        overrides.valueOf(
            MRJobConfig.MAP_OUTPUT_VALUE_CLASS, emitted(1), conf::getMapOutputValueClass);
    shuffle.plainKey = isPlain(shuffle.key);
    shuffle.plainValue = isPlain(shuffle.value);
    shuffle.combiner = overrides.classOrNull(MRJobConfig.COMBINE_CLASS_ATTR, shuffle.combiner);
    shuffle.reducer = overrides.classOrNull(MRJobConfig.REDUCE_CLASS_ATTR, shuffle.reducer);
    shuffle.held = held(shuffle.reducer);
    shuffle.partitioner =
        overrides.classOrNull(MRJobConfig.PARTITIONER_CLASS_ATTR, shuffle.partitioner);
    shuffle.sortComparator =
        overrides.classOrNull(MRJobConfig.KEY_COMPARATOR, shuffle.sortComparator);
    shuffle.groupingComparator =
        overrides.classOrNull(MRJobConfig.GROUP_COMPARATOR_CLASS, shuffle.groupingComparator);
    // A site's number of reducers is meant for jobs that reduce.
    int reducers =
        overrides.valueOf(
            MRJobConfig.NUM_REDUCES,
            shuffle.reducers != null ? shuffle.reducers : implied(shuffle.build()),
            conf::getNumReduceTasks);
    if (request.step.reducers != null && definition.shuffle.reducers == null && reducers != 0) {
      reducers = request.step.reducers;
    }
    reducers = request.get(Flag.REDUCERS).orElse(reducers);
    shuffle.reducers =
        reducers == ShuffleSpec.AUTO
            ? reducers
            : within(Flag.REDUCERS, reducers, 0, JobRules.MOST_REDUCERS);
    if (shuffle.totalOrder) {
      request.get(Flag.SAMPLES).ifPresent(samples -> shuffle.samples = samples);
    }
    if (shuffle.samples != null) {
      within(Flag.SAMPLES, shuffle.samples, 1, JobRules.MOST_SAMPLES);
    }
    chooseKey(shuffle);
    return shuffle.build();
  }

  /** An aggregate, and a sort of rows by their fields, make the key from the row. */
  private static void chooseKey(ShuffleSpec.Builder shuffle) throws Refusal {
    ShuffleSpec stated = shuffle.build();
    Refusal.ifPresent("%s", RowRules.orderFault(shuffle.sortBy, shuffle.limit, shuffle.descending));
    shuffle.totalOrder &= !stated.sortsResult();
    if (shuffle.aggregator == null && !stated.sortsRows()) {
      return;
    }
    RowChecks.emitsRows(
        shuffle.key,
        shuffle.value,
        shuffle.aggregator == null ? shuffle.sortBy : Collections.emptyList());
    List<String> fields = shuffle.aggregator == null ? shuffle.sortBy : groupOf(shuffle.aggregator);
    shuffle.keyBy(fields);
    boolean onePart = fields.isEmpty() || (stated.sortsRows() && shuffle.limit >= 0);
    shuffle.reducers =
        onePart && !Objects.equals(shuffle.reducers, 0) ? (Integer) 1 : shuffle.reducers;
  }

  private static List<String> groupOf(Class<?> aggregator) throws Refusal {
    try {
      return ((Aggregator<?>) Classes.create(aggregator))
          .terms().stream()
              .filter(term -> term.function == Term.Function.GROUP)
              .map(term -> term.source)
              .collect(toList());
    } catch (IOException e) {
      throw new Refusal("Cannot create " + aggregator.getName() + ".", e);
    }
  }

  private @Nullable Integer implied(ShuffleSpec resolved) {
    return definition.shuffle.build().impliedReducers() == null ? null : resolved.impliedReducers();
  }

  private boolean isPlain(Class<?> type) {
    return !Writable.class.isAssignableFrom(type)
        && DataType.of(type).isPresent()
        && SerDe.find(conf, type) == null;
  }

  /** Whether nothing but the lack of a reducer says how many there are. */
  public boolean isReducerCountOpen() {
    return definition.shuffle.reducers == null
        && definition.shuffle.build().impliedReducers() != null
        && !overrides.has(MRJobConfig.NUM_REDUCES)
        && !request.get(Flag.REDUCERS).isPresent();
  }

  private OutputSpec output(ShuffleSpec shuffle, Codecs codecs) throws Refusal {
    OutputSpec.Builder output = definition.output.copy();
    boolean reducerLeftOut =
        Objects.equals(shuffle.reducers, 0) && !ShuffleSpec.isIdentity(shuffle.reducer);
    output.key =
        reducerLeftOut
            ? shuffle.key
            : overrides.valueOf(
                MRJobConfig.OUTPUT_KEY_CLASS, definition.outputKey, conf::getOutputKeyClass);
    output.value =
        reducerLeftOut
            ? shuffle.value
            : overrides.valueOf(
                MRJobConfig.OUTPUT_VALUE_CLASS, definition.outputValue, conf::getOutputValueClass);
    Class<?> format =
        overrides.classOrNull(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, definition.outputFormat);
    output.lazy = format == LazyOutputFormat.class;
    format = output.lazy ? conf.getClass(LazyOutputFormat.OUTPUT_FORMAT, null) : format;
    output.format = format == null ? TextOutputFormat.class : format;
    // A site's separator is meant for plain text.
    output.delimiter =
        overrides.valueOf(
            HadoopKeys.TEXT_SEPARATOR,
            output.delimited ? output.delimiter : null,
            () -> conf.get(HadoopKeys.TEXT_SEPARATOR, "\t"));
    if (output.delimited) {
      output.delimiter = request.get(Flag.DELIMITER).orElse(output.delimiter);
    }
    output.rows = output.rows == null ? null : output.rows.withSpreadsheet(output.spreadsheet);
    String codec = request.get(Flag.COMPRESS).orElse(null);
    if (codec != null) {
      output.codec = codec.equals("none") ? "" : codecs.className(codec);
    }
    return output.build();
  }

  private static int within(Flag<Integer> flag, int value, int least, int most) throws Refusal {
    if (value < least || value > most) {
      throw new Refusal(
          String.format(
              Locale.ROOT,
              "Invalid value '%d' for %s: expected a whole number from %d to %,d.",
              value,
              flag.name,
              least,
              most));
    }
    return value;
  }
}
