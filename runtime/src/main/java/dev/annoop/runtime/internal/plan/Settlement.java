package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.bytes.Codecs;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Settings;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.Draft;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.spec.Request;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.spec.SkipLimit;
import dev.annoop.runtime.internal.spec.Spec;
import dev.annoop.runtime.internal.text.TextEncoding;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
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
    job.setJobName(draft.name);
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
    put(MRJobConfig.MAP_CLASS_ATTR, draft.input.mapper);
    put(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, draft.input.format);
    put(FileInputFormat.PATHFILTER_CLASS, draft.input.filter);
    put(FileInputFormat.INPUT_DIR_RECURSIVE, draft.input.recursive);
    put(
        FileInputFormat.SPLIT_MAXSIZE,
        draft.input.maxSplitSize == null ? null : build(draft.input).maxSplitSize);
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
    return new Spec(
        draft.name,
        Collections.singletonList(input()),
        shuffle,
        Collections.singletonList(output(shuffle, codecs)));
  }

  private InputSpec input() throws Refusal {
    InputSpec.Builder input = draft.input.copy().adopt(conf);
    input.mapper = conf.getClass(MRJobConfig.MAP_CLASS_ATTR, Mapper.class);
    input.format = conf.getClass(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, null);
    input.include = request.get(Request.INCLUDE).orElse(input.include);
    input.exclude = request.get(Request.EXCLUDE).orElse(input.exclude);
    input.charset = request.get(Request.CHARSET).orElse(input.charset).trim();
    // Without their annotations, the names of three options are free for the job's own fields.
    if (input.combined) {
      request.get(Request.MAX_SPLIT_SIZE).ifPresent(size -> input.maxSplitSize = size);
    }
    input.badFiles = request.get(Request.SKIP_BAD_FILES).orElse(SkipLimit.NONE);
    input.badRecords = request.get(Request.SKIP_BAD_RECORDS).orElse(SkipLimit.NONE);
    input.rows = input.rows == null ? null : input.rows.settled(conf);
    TextEncoding.of(input.charset);
    return build(input);
  }

  private static InputSpec build(InputSpec.Builder input) throws Refusal {
    try {
      return input.build();
    } catch (IllegalArgumentException badSize) {
      throw new Refusal(String.valueOf(badSize.getMessage()), badSize);
    }
  }

  private ShuffleSpec shuffle() throws Refusal {
    ShuffleSpec.Builder shuffle = draft.shuffle.copy();
    shuffle.key = job.getMapOutputKeyClass();
    shuffle.value = job.getMapOutputValueClass();
    shuffle.plainKey = isPlain(shuffle.key);
    shuffle.plainValue = isPlain(shuffle.value);
    shuffle.combiner = conf.getClass(MRJobConfig.COMBINE_CLASS_ATTR, null);
    shuffle.reducer = conf.getClass(MRJobConfig.REDUCE_CLASS_ATTR, null);
    shuffle.partitioner = conf.getClass(MRJobConfig.PARTITIONER_CLASS_ATTR, null);
    shuffle.sortComparator = conf.getClass(MRJobConfig.KEY_COMPARATOR, null);
    shuffle.groupingComparator = conf.getClass(MRJobConfig.GROUP_COMPARATOR_CLASS, null);
    Integer implied = isOpen(MRJobConfig.NUM_REDUCES) ? shuffle.impliedReducers() : null;
    int reducers =
        request.get(Request.REDUCERS).orElse(implied != null ? implied : job.getNumReduceTasks());
    shuffle.reducers =
        reducers == ShuffleSpec.AUTO ? reducers : within(Request.REDUCERS, reducers, 0, 100_000);
    if (shuffle.totalOrder) {
      request.get(Request.SAMPLES).ifPresent(samples -> shuffle.samples = samples);
    }
    if (shuffle.samples != null) {
      within(Request.SAMPLES, shuffle.samples, 1, 1_000_000);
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

  private OutputSpec output(ShuffleSpec shuffle, Codecs codecs) throws Refusal {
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
    return output.build();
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
