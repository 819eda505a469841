package dev.annoop.runtime.driver;

import static java.util.Objects.requireNonNull;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.Output;
import dev.annoop.runtime.fields.Option;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.sink.MergeRule;
import dev.annoop.runtime.rows.Aggregator;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.PathFilter;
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

  final JobDefinition definition;

  private JobSpec(String name) {
    definition = new JobDefinition(name);
  }

  /** Starts a job with the name that the command line knows it by. */
  public static JobSpec named(String name) {
    return new JobSpec(name);
  }

  /** The job's name. */
  public String name() {
    return definition.name;
  }

  /** The job's description, or "". */
  public String description() {
    return definition.description;
  }

  /** Sets the line for the list of jobs and for {@code --help}. */
  public JobSpec description(String text) {
    definition.description = text;
    return this;
  }

  /** Makes the job a workflow, which has nothing else but a description and parameters. */
  public <W> JobSpec workflow(Class<W> type, Steps<W> steps) {
    definition.workflow = new JobDefinition.Workflow(type, steps);
    return this;
  }

  /**
   * Starts one of several inputs, with an option of this name. The calls that follow give its
   * mapper and say how it is read.
   */
  public JobSpec input(String name) {
    if (definition.namesInputs()) {
      definition.inputs.add(new JobDefinition.Input());
    }
    definition.input().spec.name = name;
    return this;
  }

  /** Says that the mapper reads only the records of an earlier step of a workflow. */
  public JobSpec step() {
    definition.input().stepOnly = true;
    return this;
  }

  /** Sets the mapper, and the classes of the keys and values that it emits. */
  public JobSpec mapper(Class<?> mapper, Class<?> key, Class<?> value) {
    definition.input().spec.mapper = mapper;
    definition.input().emits = Arrays.asList(key, value);

    return this;
  }

  /**
   * Says what the mapper takes, where that is {@code Long}, {@code String} or {@code byte[]} in
   * place of a line's or a whole file's Writable.
   */
  public JobSpec takes(Class<?> key, Class<?> value) {
    definition.input().spec.plainKey = key == Long.class || key == String.class;
    definition.input().spec.plainValue = value == String.class || value == byte[].class;
    return this;
  }

  /** Reads the input as rows of this class. */
  public JobSpec inputRows(RowFormat format, Class<?> row) {
    definition.input().rows = new RowSpec(format, row);
    return this;
  }

  /** Reads the input as rows of this class. An empty delimiter is taken from each file's header. */
  public JobSpec inputRows(RowFormat format, Class<?> row, String delimiter, boolean header) {
    definition.input().rows = new RowSpec(format, row, delimiter, header);
    return this;
  }

  /** States the dialect of the input's delimited rows. */
  public JobSpec inputDialect(Dialect dialect) {
    definition.input().rows =
        requireNonNull(definition.input().rows, "Call inputRows first.").withDialect(dialect);
    return this;
  }

  /** States the text for null in the input's delimited rows. */
  public JobSpec inputNulls(String marker) {
    definition.input().rows =
        requireNonNull(definition.input().rows, "Call inputRows first.").withNulls(marker);
    return this;
  }

  /** Writes the output as rows of this class. */
  public JobSpec outputRows(RowFormat format, Class<?> row) {
    definition.output.rows = new RowSpec(format, row);
    return this;
  }

  /** Writes the output as rows of this class. An empty delimiter is the format's own. */
  public JobSpec outputRows(RowFormat format, Class<?> row, String delimiter, boolean header) {
    definition.output.rows = new RowSpec(format, row, delimiter, header);
    return this;
  }

  /** States the dialect of the output's delimited rows. */
  public JobSpec outputDialect(Dialect dialect) {
    definition.output.rows =
        requireNonNull(definition.output.rows, "Call outputRows first.").withDialect(dialect);
    return this;
  }

  /** States the text for null in the output's delimited rows. */
  public JobSpec outputNulls(String marker) {
    definition.output.rows =
        requireNonNull(definition.output.rows, "Call outputRows first.").withNulls(marker);
    return this;
  }

  /** Writes the rows into a folder for each value of these fields. */
  public JobSpec partitionBy(String... fields) {
    definition.output.partitionBy = Arrays.asList(fields.clone());
    return this;
  }

  /** Keeps one row for each value of these fields in an Iceberg table. */
  public JobSpec mergeBy(String... key) {
    definition.output.merge = new MergeRule(Arrays.asList(key), Collections.emptyList(), "");
    return this;
  }

  /** Lets the row with the greatest value of these fields win a merge. */
  public JobSpec latest(String... fields) {
    definition.output.merge = new MergeRule(merge().key, Arrays.asList(fields), merge().deleteIf);
    return this;
  }

  /** Has a row remove its key in a merge, if this field is true. */
  public JobSpec deleteIf(String field) {
    definition.output.merge = new MergeRule(merge().key, merge().latest, field);
    return this;
  }

  private MergeRule merge() {
    return requireNonNull(definition.output.merge, "Call mergeBy first.");
  }

  /** Adds a side output of text, which the setter gives to each instance of {@code owner}. */
  public <O, T> JobSpec sideOutput(
      Class<O> owner, String name, Class<T> type, BiConsumer<O, Output<T>> setter) {
    OutputSpec.Builder side = new OutputSpec.Builder();
    side.name = name;
    side.key = NullWritable.class;
    side.value = type;
    definition.sideOutputs.put(name, side);
    definition.outputFields.add(new JobDefinition.Injection<>(owner, name, setter));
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
    requireNonNull(definition.sideOutputs.get(name)).rows = new RowSpec(format, row);
    return this;
  }

  /** Makes delimited output safe to open in a spreadsheet. */
  public JobSpec spreadsheet() {
    definition.output.spreadsheet = true;
    return this;
  }

  /** Sorts each key's values by these fields, or as a whole. */
  public JobSpec sortValues(String... fields) {
    definition.shuffle.sortValues = Arrays.asList(fields.clone());
    return this;
  }

  /** Sets the combiner. */
  public JobSpec combiner(Class<?> combiner) {
    definition.shuffle.combiner = combiner;
    return this;
  }

  /** Sets the reducer, and the classes of the keys and values that it emits. */
  public JobSpec reducer(Class<?> reducer, Class<?> key, Class<?> value) {
    definition.shuffle.reducer = reducer;
    definition.outputKey = key;
    definition.outputValue = value;
    return this;
  }

  /** Sets the number of reduce tasks. */
  public JobSpec reducers(int count) {
    definition.shuffle.reducers = count;
    return this;
  }

  /** Sets the partitioner. */
  public JobSpec partitioner(Class<?> partitioner) {
    definition.shuffle.partitioner = partitioner;
    return this;
  }

  /** Sets the comparator that orders map output keys. */
  public JobSpec sortComparator(Class<?> comparator) {
    definition.shuffle.sortComparator = comparator;
    return this;
  }

  /** Sets the comparator that tells which keys share a call to reduce. */
  public JobSpec groupingComparator(Class<?> comparator) {
    definition.shuffle.groupingComparator = comparator;
    return this;
  }

  /** Sets the input format. */
  public JobSpec inputFormat(Class<?> format) {
    definition.input().format = format;
    return this;
  }

  /** Sets the output format. */
  public JobSpec outputFormat(Class<?> format) {
    definition.outputFormat = format;
    return this;
  }

  /** Packs the input into few splits. */
  public JobSpec combineSmallFiles() {
    definition.input().spec.combined = true;
    return this;
  }

  /** Limits the bytes of a split, as in {@code "64m"}. */
  public JobSpec maxSplitSize(String size) {
    definition.input().spec.maxSplitSize = size;
    return this;
  }

  /** Sets whether each file gets a new mapper. */
  public JobSpec mapperPerFile(boolean perFile) {
    definition.input().spec.mapperPerFile = perFile;
    return this;
  }

  /** Makes each file one record, of the types that {@link dev.annoop.WholeFile} allows. */
  public JobSpec wholeFile(Class<?> key, Class<?> value) {
    definition.input().wholeFile.pathAsKey = key != NullWritable.class;
    definition.input().wholeFile.textValue = value == String.class || value == Text.class;
    definition.input().readsWholeFiles = true;
    return this;
  }

  /** Limits the size of a whole file. */
  public JobSpec maxFileSize(String size) {
    definition.input().wholeFile.maxFileSize = size;
    return this;
  }

  /** Sets whether an archive gives a whole-file record for each of its members. */
  public JobSpec unpack(boolean unpack) {
    definition.input().wholeFile.unpack = unpack;
    return this;
  }

  /** Sets whether a whole file is decompressed. */
  public JobSpec decompress(boolean decompress) {
    definition.input().wholeFile.decompress = decompress;
    return this;
  }

  /** Sets whether a whole file's key is its path below the input argument. */
  public JobSpec relativePaths(boolean relative) {
    definition.input().wholeFile.relativePaths = relative;
    return this;
  }

  /** Reads only the files that match one of these globs. */
  public JobSpec include(String... globs) {
    definition.input().files.include = Arrays.asList(globs.clone());
    return this;
  }

  /** Skips the files that match one of these globs. */
  public JobSpec exclude(String... globs) {
    definition.input().files.exclude = Arrays.asList(globs.clone());
    return this;
  }

  /** Reads only the files in whose full path this is found. */
  public JobSpec regex(String expression) {
    definition.input().files.regex = Pattern.compile(expression);
    return this;
  }

  /** Reads only the files that this filter accepts. */
  public JobSpec filter(Class<? extends PathFilter> filter) {
    definition.input().files.filterClass = filter;
    return this;
  }

  /** Sets whether the folders below an input folder are read. */
  public JobSpec recursive(boolean recursive) {
    definition.input().files.recursive = recursive;
    return this;
  }

  /** Sets the charset of input text and side files, or {@code "raw"}. */
  public JobSpec charset(String charset) {
    definition.input().spec.charset = charset;
    return this;
  }

  /** Sorts across the part files. */
  public JobSpec totalOrder() {
    definition.shuffle.totalOrder = true;
    return this;
  }

  /** Sorts the rows that the job writes by these fields, across the part files. */
  public JobSpec totalOrder(String... by) {
    definition.shuffle.sortBy = Arrays.asList(by.clone());
    return totalOrder();
  }

  /** Keeps only the first rows of that order. */
  public JobSpec limit(int rows) {
    definition.shuffle.limit = rows;
    return this;
  }

  /**
   * Groups the mapper's rows into rows of the result, with the class that is generated for that.
   */
  public JobSpec aggregate(Class<?> result, Class<? extends Aggregator<?>> aggregator) {
    definition.shuffle.aggregator = aggregator;
    definition.outputKey = NullWritable.class;
    definition.outputValue = result;
    return this;
  }

  /** Sets how many keys the sample keeps. */
  public JobSpec samples(int keys) {
    definition.shuffle.samples = keys;
    return this;
  }

  /** Sorts across the part files, with the sort comparator reversed. */
  public JobSpec descending() {
    definition.shuffle.totalOrder = true;
    definition.shuffle.descending = true;
    return this;
  }

  /** Writes rows of fields with this text between them. */
  public JobSpec delimiter(String text) {
    definition.output.delimited = true;
    definition.output.delimiter = text;
    return this;
  }

  /** Sets the text after each row. */
  public JobSpec lineEnd(String text) {
    definition.output.lineEnd = text;
    return this;
  }

  /** Sets whether fields are quoted where a reader needs it. */
  public JobSpec quote(boolean quote) {
    definition.output.quote = quote;
    return this;
  }

  /** Opens each part file with these column names. */
  public JobSpec header(String... names) {
    definition.output.header = Arrays.asList(names.clone());
    return this;
  }

  /**
   * Adds an option, whose value the setter gives to each instance of {@code owner} before setup.
   */
  public <O, T> JobSpec field(Class<O> owner, Option<T> option, BiConsumer<O, T> setter) {
    definition.fields.add(new JobDefinition.Injection<>(owner, option.spec(), setter));
    return this;
  }

  /** Adds a step that sets anything else. */
  public JobSpec configure(Configurer configurer) {
    definition.configurers.add(configurer);
    return this;
  }
}
