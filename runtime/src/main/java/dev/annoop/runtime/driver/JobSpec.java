package dev.annoop.runtime.driver;

import static java.util.Objects.requireNonNull;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.Output;
import dev.annoop.runtime.fields.Option;
import dev.annoop.runtime.internal.spec.Draft;
import dev.annoop.runtime.internal.spec.FieldSpec;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.OutputField;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.spec.RowSpec;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;

/**
 * The wiring of a job. Most methods stand for the annotation attribute of the same name. Mappers,
 * combiners, reducers, partitioners and input formats may be of either Hadoop API.
 */
public final class JobSpec {
  /** Sets anything else on the job, as a {@code @Configure} method does. */
  public interface Configurer {
    /** Runs after the wiring, before listing and sampling. */
    void configure(Job job) throws Exception;
  }

  /**
   * The method of a workflow that runs its steps.
   *
   * @param <W> the workflow's class
   */
  public interface Steps<W> {
    /** Runs on the client, once the fields are filled. */
    void run(W workflow, Flow flow) throws Throwable;
  }

  final Draft draft;

  private JobSpec(String name) {
    draft = new Draft(name);
  }

  /** Starts a job with the name that the command line knows it by. */
  public static JobSpec named(String name) {
    return new JobSpec(name);
  }

  /** The job's name. */
  public String name() {
    return draft.name;
  }

  /** The job's description, or "". */
  public String description() {
    return draft.description;
  }

  /** Sets the line for the list of jobs and for {@code --help}. */
  public JobSpec description(String text) {
    draft.description = text;
    return this;
  }

  /** Makes the job a workflow, which has nothing else but a description and parameters. */
  public <W> JobSpec workflow(Class<W> type, Steps<W> steps) {
    draft.workflow = new Draft.Workflow(type, steps);
    return this;
  }

  /**
   * Starts one of several inputs, with an option of this name. The calls that follow give its
   * mapper and say how it is read.
   */
  public JobSpec input(String name) {
    if (draft.namesInputs()) {
      draft.inputs.add(new InputSpec.Builder());
    }
    draft.input().name = name;
    return this;
  }

  /** Says that the mapper reads only the records of an earlier step of a workflow. */
  public JobSpec step() {
    draft.input().stepOnly = true;
    return this;
  }

  /** Sets the mapper, and the classes of the keys and values that it emits. */
  public JobSpec mapper(Class<?> mapper, Class<?> key, Class<?> value) {
    draft.input().mapper = mapper;
    draft.input().emits = Arrays.asList(key, value);
    draft.shuffle.key = key;
    draft.shuffle.value = value;
    return this;
  }

  /**
   * Says what the mapper takes, where that is {@code Long}, {@code String} or {@code byte[]} in
   * place of a line's or a whole file's Writable.
   */
  public JobSpec takes(Class<?> key, Class<?> value) {
    draft.input().plainKey = key == Long.class || key == String.class;
    draft.input().plainValue = value == String.class || value == byte[].class;
    return this;
  }

  /** Reads the input as rows of this class. */
  public JobSpec inputRows(RowFormat format, Class<?> row) {
    draft.input().rows = new RowSpec(format, row);
    return this;
  }

  /** Reads the input as rows of this class. An empty delimiter is taken from each file's header. */
  public JobSpec inputRows(RowFormat format, Class<?> row, String delimiter, boolean header) {
    draft.input().rows = new RowSpec(format, row, delimiter, header);
    return this;
  }

  /** States the dialect of the input's delimited rows. */
  public JobSpec inputDialect(Dialect dialect) {
    draft.input().rows =
        requireNonNull(draft.input().rows, "Call inputRows first.").withDialect(dialect);
    return this;
  }

  /** States the text for null in the input's delimited rows. */
  public JobSpec inputNulls(String marker) {
    draft.input().rows =
        requireNonNull(draft.input().rows, "Call inputRows first.").withNulls(marker);
    return this;
  }

  /** Writes the output as rows of this class. */
  public JobSpec outputRows(RowFormat format, Class<?> row) {
    draft.output.rows = new RowSpec(format, row);
    return this;
  }

  /** Writes the output as rows of this class. An empty delimiter is the format's own. */
  public JobSpec outputRows(RowFormat format, Class<?> row, String delimiter, boolean header) {
    draft.output.rows = new RowSpec(format, row, delimiter, header);
    return this;
  }

  /** States the dialect of the output's delimited rows. */
  public JobSpec outputDialect(Dialect dialect) {
    draft.output.rows =
        requireNonNull(draft.output.rows, "Call outputRows first.").withDialect(dialect);
    return this;
  }

  /** States the text for null in the output's delimited rows. */
  public JobSpec outputNulls(String marker) {
    draft.output.rows =
        requireNonNull(draft.output.rows, "Call outputRows first.").withNulls(marker);
    return this;
  }

  /** Writes the rows into a folder for each value of these fields. */
  public JobSpec partitionBy(String... fields) {
    draft.output.partitionBy = Arrays.asList(fields.clone());
    return this;
  }

  /** Adds a side output of text, which the setter gives to each instance of {@code owner}. */
  public <O, T> JobSpec sideOutput(
      Class<O> owner, String name, Class<T> type, BiConsumer<O, Output<T>> setter) {
    OutputSpec.Builder side = new OutputSpec.Builder();
    side.name = name;
    side.key = NullWritable.class;
    side.value = type;
    draft.sideOutputs.put(name, side);
    draft.outputFields.add(new OutputField(owner, name, setter));
    return this;
  }

  /** Adds a side output of rows, which the setter gives to each instance of {@code owner}. */
  public <O, R> JobSpec sideOutput(
      Class<O> owner,
      String name,
      RowFormat format,
      Class<R> row,
      BiConsumer<O, Output<R>> setter) {
    sideOutput(owner, name, row, setter);
    requireNonNull(draft.sideOutputs.get(name)).rows = new RowSpec(format, row);
    return this;
  }

  /** Makes delimited output safe to open in a spreadsheet. */
  public JobSpec spreadsheet() {
    draft.output.spreadsheet = true;
    return this;
  }

  /** Sorts each key's values by these fields, or as a whole. */
  public JobSpec sortValues(String... fields) {
    draft.shuffle.sortValues = Arrays.asList(fields.clone());
    return this;
  }

  /** Sets the combiner. */
  public JobSpec combiner(Class<?> combiner) {
    draft.shuffle.combiner = combiner;
    return this;
  }

  /** Sets the reducer, and the classes of the keys and values that it emits. */
  public JobSpec reducer(Class<?> reducer, Class<?> key, Class<?> value) {
    draft.shuffle.reducer = reducer;
    draft.output.key = key;
    draft.output.value = value;
    return this;
  }

  /** Sets the number of reduce tasks. */
  public JobSpec reducers(int count) {
    draft.shuffle.reducers = count;
    return this;
  }

  /** Sets the partitioner. */
  public JobSpec partitioner(Class<?> partitioner) {
    draft.shuffle.partitioner = partitioner;
    return this;
  }

  /** Sets the comparator that orders map output keys. */
  public JobSpec sortComparator(Class<?> comparator) {
    draft.shuffle.sortComparator = comparator;
    return this;
  }

  /** Sets the comparator that tells which keys share a call to reduce. */
  public JobSpec groupingComparator(Class<?> comparator) {
    draft.shuffle.groupingComparator = comparator;
    return this;
  }

  /** Sets the input format. */
  public JobSpec inputFormat(Class<?> format) {
    draft.input().format = format;
    return this;
  }

  /** Sets the output format. */
  public JobSpec outputFormat(Class<?> format) {
    draft.output.format = format;
    return this;
  }

  /** Packs the input into few splits. */
  public JobSpec combineSmallFiles() {
    draft.input().combined = true;
    return this;
  }

  /** Limits the bytes of a split, as in {@code "64m"}. */
  public JobSpec maxSplitSize(String size) {
    draft.input().maxSplitSize = size;
    return this;
  }

  /** Sets whether each file gets a new mapper. */
  public JobSpec mapperPerFile(boolean perFile) {
    draft.input().mapperPerFile = perFile;
    return this;
  }

  /** Makes each file one record, of the types that {@link dev.annoop.WholeFile} allows. */
  public JobSpec wholeFile(Class<?> key, Class<?> value) {
    draft.input().wholeFilePath = key != NullWritable.class;
    draft.input().wholeFileValue =
        value == String.class ? Text.class : value == byte[].class ? BytesWritable.class : value;
    return this;
  }

  /** Limits the size of a whole file. */
  public JobSpec maxFileSize(String size) {
    draft.input().maxFileSize = size;
    return this;
  }

  /** Sets whether an archive gives a whole-file record for each of its members. */
  public JobSpec unpack(boolean unpack) {
    draft.input().unpack = unpack;
    return this;
  }

  /** Sets whether a whole file is decompressed. */
  public JobSpec decompress(boolean decompress) {
    draft.input().decompress = decompress;
    return this;
  }

  /** Sets whether a whole file's key is its path below the input argument. */
  public JobSpec relativePaths(boolean relative) {
    draft.input().relativePaths = relative;
    return this;
  }

  /** Reads only the files that match one of these globs. */
  public JobSpec include(String... globs) {
    draft.input().include = Arrays.asList(globs.clone());
    return this;
  }

  /** Skips the files that match one of these globs. */
  public JobSpec exclude(String... globs) {
    draft.input().exclude = Arrays.asList(globs.clone());
    return this;
  }

  /** Reads only the files in whose full path this is found. */
  public JobSpec regex(String expression) {
    draft.input().regex = Pattern.compile(expression);
    return this;
  }

  /** Reads only the files that this filter accepts. */
  public JobSpec filter(Class<? extends PathFilter> filter) {
    draft.input().filter = filter;
    return this;
  }

  /** Sets whether the folders below an input folder are read. */
  public JobSpec recursive(boolean recursive) {
    draft.input().recursive = recursive;
    return this;
  }

  /** Sets the charset of input text and side files, or {@code "raw"}. */
  public JobSpec charset(String charset) {
    draft.input().charset = charset;
    return this;
  }

  /** Sorts across the part files. */
  public JobSpec totalOrder() {
    draft.shuffle.totalOrder = true;
    return this;
  }

  /** Sets how many keys the sample keeps. */
  public JobSpec samples(int keys) {
    draft.shuffle.samples = keys;
    return this;
  }

  /** Sorts across the part files, with the sort comparator reversed. */
  public JobSpec descending() {
    draft.shuffle.totalOrder = true;
    draft.shuffle.descending = true;
    return this;
  }

  /** Writes rows of fields with this text between them. */
  public JobSpec delimiter(String text) {
    draft.output.delimited = true;
    draft.output.delimiter = text;
    return this;
  }

  /** Sets the text after each row. */
  public JobSpec lineEnd(String text) {
    draft.output.lineEnd = text;
    return this;
  }

  /** Sets whether fields are quoted where a reader needs it. */
  public JobSpec quote(boolean quote) {
    draft.output.quote = quote;
    return this;
  }

  /** Opens each part file with these column names. */
  public JobSpec header(String... names) {
    draft.output.header = Arrays.asList(names.clone());
    return this;
  }

  /**
   * Adds an option, whose value the setter gives to each instance of {@code owner} before setup.
   */
  public <O, T> JobSpec field(Class<O> owner, Option<T> option, BiConsumer<O, T> setter) {
    draft.fields.add(new FieldSpec(owner, option.spec(), setter));
    return this;
  }

  /** Adds a step that sets anything else. */
  public JobSpec configure(Configurer configurer) {
    draft.steps.add(configurer::configure);
    return this;
  }
}
