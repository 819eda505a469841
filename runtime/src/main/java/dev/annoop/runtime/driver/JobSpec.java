package dev.annoop.runtime.driver;

import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.fields.Fields;
import dev.annoop.runtime.fields.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.jspecify.annotations.Nullable;

/**
 * The wiring of a job. Each method stands for the annotation attribute of the same name. Mappers,
 * combiners, reducers, partitioners and input formats may be of either Hadoop API.
 */
public final class JobSpec {
  /** Sets anything else on the job, as a {@code @Configure} method does. */
  public interface Configurer {
    /** Runs after the wiring, before listing and sampling. */
    void configure(Job job) throws Exception;
  }

  final Map<String, String> settings = new LinkedHashMap<>();
  final Map<String, String> texts = new LinkedHashMap<>();
  final List<Configurer> configurers = new ArrayList<>();
  final Fields fields = new Fields();
  List<String> include = Collections.emptyList();
  List<String> exclude = Collections.emptyList();
  @Nullable Pattern regex;
  boolean totalOrder;
  boolean descending;

  private final String name;
  private String description = "";

  private JobSpec(String name) {
    this.name = name;
  }

  /** Starts a job with the name that the command line knows it by. */
  public static JobSpec named(String name) {
    return new JobSpec(name);
  }

  /** The job's name. */
  public String name() {
    return name;
  }

  /** The job's description, or "". */
  public String description() {
    return description;
  }

  /** Sets the line for the list of jobs and for {@code --help}. */
  public JobSpec description(String text) {
    description = text;
    return this;
  }

  /** Sets the mapper, and the classes of the keys and values that it emits. */
  public JobSpec mapper(Class<?> mapper, Class<?> key, Class<?> value) {
    settings.putIfAbsent(MRJobConfig.OUTPUT_KEY_CLASS, key.getName());
    settings.putIfAbsent(MRJobConfig.OUTPUT_VALUE_CLASS, value.getName());
    return set(MRJobConfig.MAP_CLASS_ATTR, mapper)
        .set(MRJobConfig.MAP_OUTPUT_KEY_CLASS, key)
        .set(MRJobConfig.MAP_OUTPUT_VALUE_CLASS, value);
  }

  /** Sets the combiner. */
  public JobSpec combiner(Class<?> combiner) {
    return set(MRJobConfig.COMBINE_CLASS_ATTR, combiner);
  }

  /** Sets the reducer, and the classes of the keys and values that it emits. */
  public JobSpec reducer(Class<?> reducer, Class<?> key, Class<?> value) {
    return set(MRJobConfig.REDUCE_CLASS_ATTR, reducer)
        .set(MRJobConfig.OUTPUT_KEY_CLASS, key)
        .set(MRJobConfig.OUTPUT_VALUE_CLASS, value);
  }

  /** Sets the number of reduce tasks. */
  public JobSpec reducers(int count) {
    return set(MRJobConfig.NUM_REDUCES, count);
  }

  /** Sets the partitioner. */
  public JobSpec partitioner(Class<?> partitioner) {
    return set(MRJobConfig.PARTITIONER_CLASS_ATTR, partitioner);
  }

  /** Sets the comparator that orders map output keys. */
  public JobSpec sortComparator(Class<?> comparator) {
    return set(MRJobConfig.KEY_COMPARATOR, comparator);
  }

  /** Sets the comparator that tells which keys share a call to reduce. */
  public JobSpec groupingComparator(Class<?> comparator) {
    return set(MRJobConfig.GROUP_COMPARATOR_CLASS, comparator);
  }

  /** Sets the input format. */
  public JobSpec inputFormat(Class<?> format) {
    return set(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, format);
  }

  /** Sets the output format. */
  public JobSpec outputFormat(Class<?> format) {
    return set(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, format);
  }

  /** Packs the input into few splits. */
  public JobSpec combineSmallFiles() {
    return set(Keys.COMBINE, true);
  }

  /** Limits the bytes of a split, as in {@code "64m"}. */
  public JobSpec maxSplitSize(String size) {
    return set(FileInputFormat.SPLIT_MAXSIZE, size);
  }

  /** Sets whether each file gets a new mapper. */
  public JobSpec mapperPerFile(boolean perFile) {
    return set(Keys.MAPPER_PER_FILE, perFile);
  }

  /**
   * Makes each file one record: {@code Text} or {@code NullWritable}, and {@code BytesWritable} or
   * {@code Text}.
   */
  public JobSpec wholeFile(Class<?> key, Class<?> value) {
    settings.putIfAbsent(Keys.WHOLE_FILE_LIMIT, "256m");
    return set(Keys.WHOLE_FILE_KEY, key).set(Keys.WHOLE_FILE_VALUE, value);
  }

  /** Limits the size of a whole file. */
  public JobSpec maxFileSize(String size) {
    return set(Keys.WHOLE_FILE_LIMIT, size);
  }

  /** Reads only the files that match one of these globs. */
  public JobSpec include(String... globs) {
    include = Arrays.asList(globs.clone());
    return this;
  }

  /** Skips the files that match one of these globs. */
  public JobSpec exclude(String... globs) {
    exclude = Arrays.asList(globs.clone());
    return this;
  }

  /** Reads only the files in whose full path this is found. */
  public JobSpec regex(String expression) {
    regex = Pattern.compile(expression);
    return this;
  }

  /** Reads only the files that this filter accepts. */
  public JobSpec filter(Class<? extends PathFilter> filter) {
    return set(FileInputFormat.PATHFILTER_CLASS, filter);
  }

  /** Sets whether the folders below an input folder are read. */
  public JobSpec recursive(boolean recursive) {
    return set(FileInputFormat.INPUT_DIR_RECURSIVE, recursive);
  }

  /** Sets the charset of input text and side files, or {@code "raw"}. */
  public JobSpec charset(String charset) {
    return set(Keys.CHARSET, charset);
  }

  /** Sorts across the part files. */
  public JobSpec totalOrder() {
    totalOrder = true;
    return this;
  }

  /** Sets how many keys the sample keeps. */
  public JobSpec samples(int keys) {
    return set(Keys.SAMPLES, keys);
  }

  /** Sorts across the part files, with the sort comparator reversed. */
  public JobSpec descending() {
    totalOrder = true;
    descending = true;
    return this;
  }

  /** Writes rows of fields with this text between them. */
  public JobSpec delimiter(String text) {
    texts.put(Keys.DELIMITER, text);
    return this;
  }

  /** Sets the text after each row. */
  public JobSpec lineEnd(String text) {
    texts.put(Keys.LINE_END, text);
    return this;
  }

  /** Sets whether fields are quoted where a reader needs it. */
  public JobSpec quote(boolean quote) {
    return set(Keys.QUOTE, quote);
  }

  /** Opens each part file with these column names. */
  public JobSpec header(String... names) {
    for (int i = 0; i < names.length; i++) {
      texts.put(Keys.HEADER_PREFIX + i, names[i]);
    }
    return this;
  }

  /**
   * Adds an option, whose value the setter gives to each instance of {@code owner} before setup.
   */
  public <O, T> JobSpec field(Class<O> owner, Option<T> option, BiConsumer<O, T> setter) {
    fields.add(owner, option, setter);
    return this;
  }

  /** Adds a step that sets anything else. */
  public JobSpec configure(Configurer configurer) {
    configurers.add(configurer);
    return this;
  }

  private JobSpec set(String key, Object value) {
    settings.put(key, value instanceof Class ? ((Class<?>) value).getName() : value.toString());
    return this;
  }
}
