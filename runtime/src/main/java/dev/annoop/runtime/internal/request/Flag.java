package dev.annoop.runtime.internal.request;

import dev.annoop.RowFormat;
import dev.annoop.internal.JobRules;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/**
 * A built-in option: how it is typed, which jobs have it, and what the help says. To add one, add
 * it here and to {@code TypedDriver}, and read it from the {@link Request} where it is needed.
 *
 * @param <T> the type of its value
 */
public final class Flag<T> {
  /** In the order of the help. */
  public static final List<Flag<?>> ALL = new ArrayList<>();

  public static final Flag<Integer> REDUCERS =
      count("--reducers")
          .help(
              job ->
                  job.workflow != null
                      ? "Reduce tasks of each step that states no number; or auto."
                      : "Reduce tasks; auto goes by the input's size.")
          .shownDefault(Flag::defaultReducers);
  public static final Flag<Integer> THREADS =
      count("--threads")
          .help("Tasks at once under the local runner.")
          .shownDefault(job -> "auto")
          .forSteps();
  public static final Flag<List<String>> INCLUDE =
      globs("--include")
          .help("Read only the files that match. Repeatable.")
          .ofEachInput(
              input ->
                  input.files.include.isEmpty() ? "all" : String.join(" ", input.files.include))
          .forSteps();
  public static final Flag<List<String>> EXCLUDE =
      globs("--exclude")
          .help("Skip the files that match. Repeatable.")
          .ofEachInput(
              input ->
                  input.files.exclude.isEmpty() ? "none" : String.join(" ", input.files.exclude))
          .forSteps();
  public static final Flag<List<String>> WHERE =
      new Flag<List<String>>("--where", "CONDITION", List.class, null)
          .help("Read only the rows that match, such as 'day >= 2027-01-01'. Repeatable.")
          .onlyIf(
              "a job with @InputRows",
              job ->
                  job.workflow != null || job.inputs.stream().anyMatch(input -> input.rows != null))
          .forSteps();

  public static final Flag<String> CHARSET =
      text("--charset", "NAME")
          .help("Charset of input text and side files, or raw.")
          .ofEachInput(input -> input.spec.charset)
          .forSteps();
  public static final Flag<String> COMPRESS =
      text("--compress", "CODEC")
          .help(job -> "Compress the output: " + codecs(job) + " or none.")
          .shownDefault(Flag::defaultCodec)
          .forSteps();
  public static final Flag<SkipLimit> SKIP_BAD_FILES =
      limit("--skip-bad-files").help("Go on past so many damaged, unreadable or missing files.");
  public static final Flag<SkipLimit> SKIP_BAD_RECORDS =
      limit("--skip-bad-records")
          .help("Go on past so many records that cannot be decoded or are rejected.");
  public static final Flag<String> MAX_SPLIT_SIZE =
      text("--max-split-size", "SIZE")
          .help("Most input for one map task, such as 64m.")
          .ofEachInput(input -> Objects.toString(input.spec.maxSplitSize, "automatic"))
          .onlyIf(
              "a job that combines small files",
              job -> job.inputs.stream().anyMatch(input -> input.spec.combined));
  public static final Flag<Integer> SAMPLES =
      new Flag<Integer>("--samples", "N", Integer.class, null)
          .help("Keys to choose the split points from.")
          .shownDefault(job -> Objects.toString(job.shuffle.samples, "automatic"))
          .onlyIf("a job with @TotalOrder", job -> job.shuffle.totalOrder);
  public static final Flag<String> DELIMITER =
      text("--delimiter", "TEXT")
          .help("Text between fields; knows \\t, \\x1c and \\u0001.")
          .shownDefault(job -> Escapes.show(job.output.delimiter))
          .onlyIf("a job that writes delimited text", job -> job.output.delimited);

  /** True or false, or for a partitioned job an {@link OutputMode}. */
  public static final Flag<Object> OVERWRITE =
      new Flag<Object>("--overwrite", "partitions|all", Object.class, Values::overwrite)
          .help(Flag::overwriteHelp)
          .wholeRun();

  public static final Flag<Boolean> APPEND =
      toggle("--append").help("Add this run's files to OUTPUT.").wholeRun();
  public static final Flag<Boolean> ONLY_NEW =
      toggle("--only-new").help("Append only what no such run has read before.").wholeRun();
  public static final Flag<Boolean> ONLY_CHANGED =
      toggle("--only-changed")
          .help("Replace the partitions whose input has changed.")
          .onlyIf("a single job with @PartitionBy", job -> !job.output.partitionBy.isEmpty())
          .wholeRun();
  public static final Flag<Duration> MIN_AGE =
      new Flag<Duration>("--min-age", "TIME", Duration.class, Values::age)
          .help("With --only-new, leave younger files for later, such as 5m.")
          .shownDefault(job -> "0");
  public static final Flag<NewFiles.OnChanged> ON_CHANGED =
      new Flag<NewFiles.OnChanged>(
              "--on-changed", "stop|skip|again", NewFiles.OnChanged.class, Values::onChanged)
          .help("With --only-new, what to do with a file that was read and has changed.")
          .shownDefault(job -> "stop");
  public static final Flag<Boolean> ALLOW_EMPTY =
      toggle("--allow-empty")
          .help("Let --overwrite replace an output though an input has no files.")
          .forSteps();
  public static final Flag<Boolean> BARE_FILES =
      toggle("--bare-files")
          .help("Read the files of a Delta, Iceberg, Hudi or like table without its log.")
          .forSteps();
  public static final Flag<Boolean> SKIP_IF_DONE =
      toggle("--skip-if-done").help("Exit 0 at once if OUTPUT is complete.").wholeRun();
  public static final Flag<List<String>> REPORT =
      new Flag<List<String>>("--report", "FILE", List.class, null)
          .help(
              "Write how the run went, as JSON, or as a page if FILE ends in .html."
                  + " Repeatable.")
          .wholeRun();
  public static final Flag<String> KEEP_STEPS =
      text("--keep-steps", "DIR")
          .help("Keep finished steps there after a failure, and reuse those of an earlier try.")
          .onlyIf("a workflow", job -> job.workflow != null);
  public static final Flag<Integer> RESUME_AT =
      new Flag<Integer>("--resume-at", "N", Integer.class, null)
          .help("With --keep-steps, reuse the steps before N though the code has changed.")
          .onlyIf("a workflow", job -> job.workflow != null);
  public static final Flag<Boolean> DETACH =
      toggle("--detach")
          .help("Submit to YARN, print the job's id, and exit.")
          .onlyIf("a single job", job -> job.workflow == null)
          .wholeRun();
  public static final Flag<Boolean> DRY_RUN =
      toggle("--dry-run")
          .help("Print the plan, and write nothing.")
          .onlyIf("a single job", job -> job.workflow == null)
          .wholeRun();
  public static final Flag<Boolean> HELP = toggle("--help").help("Show the everyday options.");
  public static final Flag<Boolean> HELP_ALL =
      toggle("--help-all").help("Show all options, and Hadoop's.");

  /** Those that {@code --help} shows, so that it fits one screen. */
  public static final List<Flag<?>> EVERYDAY =
      Collections.unmodifiableList(
          Arrays.asList(
              REDUCERS,
              WHERE,
              OVERWRITE,
              APPEND,
              ONLY_NEW,
              ONLY_CHANGED,
              KEEP_STEPS,
              DRY_RUN,
              HELP_ALL));

  /** Hadoop's generic options. Each takes a value, and may be repeated. */
  public static final List<String> HADOOP_OPTIONS =
      Collections.unmodifiableList(
          Arrays.asList("-D", "-conf", "-fs", "-jt", "-files", "-archives", "-libjars"));

  public final String name;
  public final String label;
  public final Class<?> type;

  /** Null leaves the type to picocli. */
  public final CommandLine.@Nullable ITypeConverter<T> converter;

  public Function<JobDefinition, String> help = job -> "";
  public Function<JobDefinition, String> shownDefault = job -> "";
  public Predicate<JobDefinition> offered = job -> true;

  /** What a job must be or have to be offered it. */
  public String needs = "";

  /** Whether a workflow passes it on to each of its steps. */
  public boolean forSteps;

  /** Whether it is about the whole run, so that a workflow's step cannot set it for itself. */
  public boolean wholeRun;

  private Flag(
      String name, String label, Class<?> type, CommandLine.@Nullable ITypeConverter<T> converter) {
    this.name = name;
    this.label = label;
    this.type = type;
    this.converter = converter;
    ALL.add(this);
  }

  /**
   * Its key among a run's values. An option whose name the compiler does not reserve leaves that
   * name to a job's own field, so adding one breaks no job.
   */
  public String key() {
    return JobRules.isBuiltIn(name.substring(2))
            || JobRules.annotationOf(name.substring(2)).isPresent()
        ? name
        : "built-in " + name;
  }

  private static Flag<Boolean> toggle(String name) {
    return new Flag<>(name, "", boolean.class, null);
  }

  private static Flag<String> text(String name, String label) {
    return new Flag<>(name, label, String.class, null);
  }

  private static Flag<List<String>> globs(String name) {
    return new Flag<>(name, "GLOB", List.class, null);
  }

  private static Flag<Integer> count(String name) {
    return new Flag<>(
        name,
        "N|auto",
        Integer.class,
        text -> text.equals("auto") ? ShuffleSpec.AUTO : Integer.parseInt(text));
  }

  private static Flag<SkipLimit> limit(String name) {
    return new Flag<SkipLimit>(name, "N|N%", SkipLimit.class, SkipLimit::parse)
        .shownDefault(job -> "0")
        .forSteps();
  }

  private Flag<T> help(Function<JobDefinition, String> text) {
    help = text;
    return this;
  }

  private Flag<T> help(String text) {
    return help(job -> text);
  }

  private Flag<T> shownDefault(Function<JobDefinition, String> defaultValue) {
    shownDefault = defaultValue;
    return this;
  }

  /** For a default that each input has for itself. */
  private Flag<T> ofEachInput(Function<JobDefinition.Input, String> value) {
    return shownDefault(
        job -> {
          if (job.workflow != null) {
            return "each step's";
          }
          return job.inputs.stream().map(value).distinct().count() > 1
              ? "each input's"
              : value.apply(job.input());
        });
  }

  private Flag<T> onlyIf(String what, Predicate<JobDefinition> condition) {
    needs = what;
    offered = condition;
    return this;
  }

  private Flag<T> wholeRun() {
    wholeRun = true;
    return this;
  }

  private Flag<T> forSteps() {
    forSteps = true;
    return this;
  }

  private static String defaultReducers(JobDefinition job) {
    Integer reducers =
        job.shuffle.reducers != null ? job.shuffle.reducers : job.shuffle.build().impliedReducers();
    if (reducers == null || job.workflow != null) {
      return "the site's, or 1";
    }
    return reducers == ShuffleSpec.AUTO ? "auto" : reducers.toString();
  }

  private static String defaultCodec(JobDefinition job) {
    if (job.workflow != null) {
      return "the format's";
    }
    return job.output.rows != null && job.output.rows.isBinary() ? "snappy" : "none";
  }

  private static String overwriteHelp(JobDefinition job) {
    String help = "Replace an earlier output once this run has succeeded.";
    if (job.workflow != null) {
      return help + " If it is partitioned, say which; otherwise give no value.";
    }
    return job.output.partitionBy.isEmpty()
        ? help
        : help + " Say which: only the partitions that it writes, or all.";
  }

  private static String codecs(JobDefinition job) {
    RowFormat format = job.output.rows == null ? RowFormat.CSV : job.output.rows.format;
    if (format == RowFormat.AVRO) {
      return "snappy, zstd, gzip, bzip2";
    }
    return RowRules.isBinary(format) ? "snappy, zstd, gzip, lz4" : "gzip, zstd, bzip2, ...";
  }
}
