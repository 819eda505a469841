package dev.annoop.runtime.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.JobRules;
import dev.annoop.runtime.JoinReducer;
import dev.annoop.runtime.internal.bytes.Codecs;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Settings;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.shuffle.StepOutputFormat;
import dev.annoop.runtime.internal.spec.Draft;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.spec.RecordType;
import dev.annoop.runtime.internal.spec.Request;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.spec.Spec;
import dev.annoop.runtime.internal.spec.StepRecords;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.jspecify.annotations.Nullable;

/**
 * Settles what wins: named options, then {@code -D}, {@code @Configure}, annotations and the site.
 * The three in the middle meet in Hadoop's keys, which are read back here, once.
 */
final class Settlement {
  /**
   * The source of a placeholder that hides a site's value. Unsetting would not last: Hadoop reloads
   * its files whenever another of its parts starts up.
   */
  private static final String OPEN = "left open by Annoop";

  private final Draft draft;
  private final Request request;
  private final Job job;
  private final Configuration conf;

  Settlement(Draft draft, Request request, Job job) {
    this.draft = draft;
    this.request = request;
    this.job = job;
    this.conf = job.getConfiguration();
  }

  /** Lays the annotations, {@code @Configure} and {@code -D} over the site's settings. */
  void layer(Class<?> driver, HadoopOptions hadoop) throws Exception {
    job.setJobName(request.step == null ? draft.name : request.step.title);
    job.setJarByClass(driver);
    declare();
    hadoop.define(conf);
    for (Draft.Step step : draft.steps) {
      step.apply(job);
    }
    hadoop.define(conf);
    Optional<Integer> threads = request.get(Request.THREADS);
    for (String key :
        Arrays.asList(LocalJobRunner.LOCAL_MAX_MAPS, LocalJobRunner.LOCAL_MAX_REDUCES)) {
      if (threads.equals(Optional.of(ShuffleSpec.AUTO))) {
        conf.unset(key);
      } else if (threads.isPresent()) {
        conf.setInt(key, within(Request.THREADS, threads.get(), 1, 1024));
      }
    }
  }

  private void declare() throws Refusal {
    // A site's number of reducers is meant for jobs that reduce, and its separator for plain text.
    if (draft.shuffle.impliedReducers() != null) {
      conf.set(MRJobConfig.NUM_REDUCES, "1", OPEN);
    }
    if (draft.output.delimited) {
      conf.set(Settings.TEXT_SEPARATOR, "\t", OPEN);
    }
    InputSettlement.declare(draft, conf);
    put(MRJobConfig.MAP_OUTPUT_KEY_CLASS, draft.shuffle.key);
    put(MRJobConfig.MAP_OUTPUT_VALUE_CLASS, draft.shuffle.value);
    put(MRJobConfig.COMBINE_CLASS_ATTR, draft.shuffle.combiner);
    put(MRJobConfig.REDUCE_CLASS_ATTR, draft.shuffle.reducer);
    put(MRJobConfig.PARTITIONER_CLASS_ATTR, draft.shuffle.partitioner);
    put(MRJobConfig.KEY_COMPARATOR, draft.shuffle.sortComparator);
    put(MRJobConfig.GROUP_COMPARATOR_CLASS, draft.shuffle.groupingComparator);
    put(MRJobConfig.NUM_REDUCES, draft.shuffle.reducers);
    put(
        MRJobConfig.OUTPUT_KEY_CLASS,
        draft.output.key == null ? draft.shuffle.key : draft.output.key);
    put(
        MRJobConfig.OUTPUT_VALUE_CLASS,
        draft.output.value == null ? draft.shuffle.value : draft.output.value);
    put(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, draft.output.format);
  }

  private void put(String key, @Nullable Object value) {
    if (value != null) {
      conf.set(key, value instanceof Class ? ((Class<?>) value).getName() : value.toString());
    }
  }

  Spec spec(Codecs codecs) throws Refusal {
    ShuffleSpec shuffle = shuffle();
    OutputSpec.Builder main = output(shuffle, codecs);
    List<OutputSpec> outputs = new ArrayList<>();
    outputs.add(
        request.step != null && request.step.intermediate ? forLaterSteps(main) : main.build());
    for (OutputSpec.Builder declared : draft.sideOutputs.values()) {
      OutputSpec.Builder side = declared.copy();
      side.rows = side.rows == null ? null : side.rows.settled(conf);
      side.codec = main.codec;
      outputs.add(side.build());
    }
    return new Spec(
        request.step == null ? draft.name : request.step.title,
        new InputSettlement(draft, request, conf).inputs(),
        shuffle,
        outputs);
  }

  private OutputSpec forLaterSteps(OutputSpec.Builder declared) {
    OutputSpec.Builder output = new OutputSpec.Builder();
    output.key = declared.key;
    output.value = declared.value;
    output.codec = declared.codec;
    output.format = StepOutputFormat.class;
    output.step =
        new StepRecords(typeOf(requireNonNull(output.key)), typeOf(requireNonNull(output.value)));
    return output.build();
  }

  private RecordType typeOf(Class<?> type) {
    return new RecordType(type, isPlain(type));
  }

  /** The first mapper's values, if the job is a join. */
  private @Nullable RecordType held(@Nullable Class<?> reducer) throws Refusal {
    boolean join = reducer != null && JoinReducer.class.isAssignableFrom(reducer);
    if (join && draft.inputs.size() != 2) {
      throw new Refusal("A JoinReducer takes two mappers, not " + draft.inputs.size() + ".");
    }
    int alike = join ? 1 : 2;
    for (InputSpec.Builder input : draft.inputs) {
      if (draft.namesInputs()
          && (input.emits.isEmpty()
              || !input
                  .emits
                  .subList(0, alike)
                  .equals(draft.inputs.get(0).emits.subList(0, alike)))) {
        throw new Refusal(
            "Each input needs a mapper, and all must emit the same "
                + (join ? "keys." : "keys and values."));
      }
    }
    return join ? typeOf(draft.inputs.get(0).emits.get(1)) : null;
  }

  private ShuffleSpec shuffle() throws Refusal {
    ShuffleSpec.Builder shuffle = draft.shuffle.copy();
    shuffle.key = job.getMapOutputKeyClass();
    shuffle.value = job.getMapOutputValueClass();
    shuffle.plainKey = isPlain(shuffle.key);
    shuffle.plainValue = isPlain(shuffle.value);
    shuffle.combiner = conf.getClass(MRJobConfig.COMBINE_CLASS_ATTR, null);
    shuffle.reducer = conf.getClass(MRJobConfig.REDUCE_CLASS_ATTR, null);
    shuffle.held = held(shuffle.reducer);
    shuffle.partitioner = conf.getClass(MRJobConfig.PARTITIONER_CLASS_ATTR, null);
    shuffle.sortComparator = conf.getClass(MRJobConfig.KEY_COMPARATOR, null);
    shuffle.groupingComparator = conf.getClass(MRJobConfig.GROUP_COMPARATOR_CLASS, null);
    Integer implied = isOpen(MRJobConfig.NUM_REDUCES) ? shuffle.impliedReducers() : null;
    int reducers = implied != null ? implied : job.getNumReduceTasks();
    if (request.step != null
        && request.step.reducers != null
        && draft.shuffle.reducers == null
        && reducers != 0) {
      reducers = request.step.reducers;
    }
    reducers = request.get(Request.REDUCERS).orElse(reducers);
    shuffle.reducers =
        reducers == ShuffleSpec.AUTO
            ? reducers
            : within(Request.REDUCERS, reducers, 0, JobRules.MOST_REDUCERS);
    if (shuffle.totalOrder) {
      request.get(Request.SAMPLES).ifPresent(samples -> shuffle.samples = samples);
    }
    if (shuffle.samples != null) {
      within(Request.SAMPLES, shuffle.samples, 1, JobRules.MOST_SAMPLES);
    }
    return shuffle.build();
  }

  private boolean isPlain(Class<?> type) {
    return !Writable.class.isAssignableFrom(type)
        && Shape.of(type).isPresent()
        && new SerializationFactory(conf).getSerialization(type) == null;
  }

  /** Whether nothing but the lack of a reducer says how many there are. */
  boolean isReducerCountOpen() {
    return isOpen(MRJobConfig.NUM_REDUCES) && !request.get(Request.REDUCERS).isPresent();
  }

  private OutputSpec.Builder output(ShuffleSpec shuffle, Codecs codecs) throws Refusal {
    OutputSpec.Builder output = draft.output.copy();
    boolean reducerLeftOut = shuffle.reducers == 0 && !ShuffleSpec.isIdentity(shuffle.reducer);
    output.key = reducerLeftOut ? shuffle.key : job.getOutputKeyClass();
    output.value = reducerLeftOut ? shuffle.value : job.getOutputValueClass();
    output.lazy =
        conf.getClass(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, null) == LazyOutputFormat.class;
    output.format =
        conf.getClass(
            output.lazy ? LazyOutputFormat.OUTPUT_FORMAT : MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR,
            null);
    output.delimiter =
        isOpen(Settings.TEXT_SEPARATOR) ? output.delimiter : conf.get(Settings.TEXT_SEPARATOR);
    if (output.delimited) {
      output.delimiter = request.get(Request.DELIMITER).orElse(output.delimiter);
    }
    output.rows = output.rows == null ? null : output.rows.settled(conf);
    String codec = request.get(Request.COMPRESS).orElse(null);
    if (codec != null) {
      output.codec = codec.equals("none") ? "" : codecs.className(codec);
    }
    return output;
  }

  private boolean isOpen(String key) {
    return conf.getRaw(key) == null
        || Arrays.equals(conf.getPropertySources(key), new String[] {OPEN});
  }

  private static int within(Request.Flag<Integer> flag, int value, int least, int most)
      throws Refusal {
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
