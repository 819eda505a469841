package dev.annoop.runtime.driver;

import dev.annoop.runtime.common.Codecs;
import dev.annoop.runtime.common.ConfText;
import dev.annoop.runtime.common.Escapes;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.Runner;
import dev.annoop.runtime.common.Sizes;
import dev.annoop.runtime.common.TextEncoding;
import dev.annoop.runtime.fields.Option;
import dev.annoop.runtime.input.InputPlan;
import dev.annoop.runtime.listing.Selection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/**
 * Settles a job's configuration: annotations, then {@code @Configure}, {@code -D} and named
 * options.
 */
final class Wiring {
  private static final long INPUT_PER_REDUCER = 256 * Sizes.MB;
  private static final int MOST_AUTOMATIC_REDUCERS = 1000;
  private static final int MOST_SAMPLES = 1_000_000;

  /**
   * The source of a placeholder that hides a site's value. Unsetting would not last: Hadoop reloads
   * its files whenever another of its parts starts up.
   */
  private static final String OPEN = "left open by Annoop";

  private final JobSpec spec;
  private final Arguments arguments;
  private final Job job;
  private final Configuration conf;

  Wiring(JobSpec spec, Arguments arguments, Job job) {
    this.spec = spec;
    this.arguments = arguments;
    this.job = job;
    this.conf = job.getConfiguration();
  }

  void apply(Class<?> driver, HadoopOptions hadoop) throws Exception {
    job.setJobName(spec.name());
    job.setJarByClass(driver);
    if (!spec.fields.options().isEmpty()) {
      conf.set(Keys.DRIVER, driver.getName());
    }
    // A site's number of reducers is meant for jobs that reduce, and its separator for plain text.
    if (isIdentity(spec.settings.get(MRJobConfig.REDUCE_CLASS_ATTR))) {
      conf.set(MRJobConfig.NUM_REDUCES, "1", OPEN);
    }
    if (spec.texts.containsKey(Keys.DELIMITER)) {
      conf.set(Keys.TEXT_SEPARATOR, "\t", OPEN);
    }
    spec.settings.forEach(conf::set);
    conf.setBoolean(Keys.SIDE_TEXT, spec.fields.options().stream().anyMatch(Option::readsText));
    spec.texts.forEach((key, text) -> ConfText.set(conf, key, text));

    hadoop.define(conf);
    makeSplitSizeNumeric();
    for (JobSpec.Configurer configurer : spec.configurers) {
      configurer.configure(job);
    }
    hadoop.define(conf);
    makeSplitSizeNumeric();
    if (spec.texts.containsKey(Keys.DELIMITER) && !isOpen(Keys.TEXT_SEPARATOR)) {
      ConfText.set(conf, Keys.DELIMITER, conf.get(Keys.TEXT_SEPARATOR));
    }
    applyNamedOptions();

    int samples = conf.getInt(Keys.SAMPLES, 1);
    if (samples < 1 || samples > MOST_SAMPLES) {
      throw new Refusal("The number of samples must be from 1 to 1,000,000, not " + samples + ".");
    }
    conf.set(
        Keys.INPUT_FORMAT,
        conf.get(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, TextInputFormat.class.getName()));
  }

  /** Hadoop's own code reads this key as a number. */
  private void makeSplitSizeNumeric() throws Refusal {
    if (conf.get(FileInputFormat.SPLIT_MAXSIZE) != null
        && InputPlan.maxSplitSize(conf) != Long.MAX_VALUE) {
      conf.setLong(FileInputFormat.SPLIT_MAXSIZE, InputPlan.maxSplitSize(conf));
    }
  }

  private boolean isOpen(String key) {
    return conf.getRaw(key) == null
        || Arrays.equals(conf.getPropertySources(key), new String[] {OPEN});
  }

  private void applyNamedOptions() throws IOException {
    if (arguments.has("--reducers") && !arguments.isAuto("--reducers")) {
      job.setNumReduceTasks(arguments.number("--reducers", 0, 100_000));
    }
    if (arguments.has("--threads")) {
      int threads =
          arguments.isAuto("--threads")
              ? Runtime.getRuntime().availableProcessors()
              : arguments.number("--threads", 1, 1024);
      conf.setInt(Runner.LOCAL_MAPS, threads);
      conf.setInt(Runner.LOCAL_REDUCES, threads);
    }
    if (arguments.has("--samples")) {
      conf.setInt(Keys.SAMPLES, arguments.number("--samples", 1, MOST_SAMPLES));
    }
    String size = arguments.value("--max-split-size");
    if (size != null) {
      conf.setLong(FileInputFormat.SPLIT_MAXSIZE, Sizes.parse(size));
    }
    String charset = arguments.value("--charset");
    if (charset != null) {
      conf.set(Keys.CHARSET, charset);
    }
    TextEncoding.of(conf);
    String delimiter = arguments.value("--delimiter");
    if (delimiter != null) {
      ConfText.set(conf, Keys.DELIMITER, Escapes.read(delimiter));
    }
    String codec = arguments.value("--compress");
    if ("none".equals(codec)) {
      FileOutputFormat.setCompressOutput(job, false);
    } else if (codec != null) {
      FileOutputFormat.setCompressOutput(job, true);
      conf.set(FileOutputFormat.COMPRESS_CODEC, new Codecs(conf).className(codec));
      if (!ConfText.isSetByUser(conf, FileOutputFormat.COMPRESS_TYPE)) {
        conf.set(FileOutputFormat.COMPRESS_TYPE, SequenceFile.CompressionType.BLOCK.name());
      }
    }
  }

  /** The paths on the command line, and any that {@code @Configure} added. */
  List<String> inputs() throws Refusal {
    List<String> inputs = new ArrayList<>(arguments.inputs());
    for (Path path : FileInputFormat.getInputPaths(job)) {
      inputs.add(path.toString());
    }
    return inputs;
  }

  /** An option replaces the annotation's globs of its own kind. */
  Selection selection() throws Refusal {
    return new Selection(
        conf,
        arguments.has("--include") ? arguments.values("--include") : spec.include,
        arguments.has("--exclude") ? arguments.values("--exclude") : spec.exclude,
        spec.regex);
  }

  /** Whether the reducer passes records through, so that equal keys need not meet. */
  boolean isPlainSort() {
    return isIdentity(conf.get(MRJobConfig.REDUCE_CLASS_ATTR))
        && conf.get(MRJobConfig.GROUP_COMPARATOR_CLASS) == null;
  }

  private static boolean isIdentity(@Nullable String reducer) {
    return reducer == null
        || reducer.equals(Reducer.class.getName())
        || reducer.equals("org.apache.hadoop.mapred.lib.IdentityReducer");
  }

  void settleReducers(InputPlan plan, JobChecks checks) throws IOException {
    String reducer = conf.get(MRJobConfig.REDUCE_CLASS_ATTR);
    boolean open = isOpen(MRJobConfig.NUM_REDUCES);
    if (arguments.isAuto("--reducers")
        || (open && isIdentity(reducer) && (spec.totalOrder || reducer != null))) {
      long count = Sizes.divideUp(plan.expandedBytes(), INPUT_PER_REDUCER);
      job.setNumReduceTasks((int) Math.max(1, Math.min(MOST_AUTOMATIC_REDUCERS, count)));
    } else if (open && reducer == null) {
      job.setNumReduceTasks(0);
      checks.checkNothingNeedsShuffle();
    }
    plan.checkReducers(job.getNumReduceTasks(), conf);
    if (job.getNumReduceTasks() > 0) {
      checks.checkShuffle();
    } else if (spec.totalOrder) {
      throw new Refusal("@TotalOrder needs at least one reducer.");
    } else if (!isIdentity(reducer)) {
      job.setOutputKeyClass(job.getMapOutputKeyClass());
      job.setOutputValueClass(job.getMapOutputValueClass());
    }
  }
}
