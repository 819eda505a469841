package dev.annoop.runtime.internal.plan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.input.InputSpec;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.input.source.InputFormatSource;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;

/** Where one input lies, by the command line and by Hadoop's own keys. */
public final class InputPaths {

  private final InputSpec input;
  private final JobContext job;
  private final List<String> listed;

  /** Refuses an input that needs paths and has none. */
  public InputPaths(InputSpec input, List<String> typed, JobContext base) throws IOException {
    this.input = input;
    // A format that lists by itself learns its paths from the configuration. A copy has the job's
    // own credentials.
    this.job =
        input.inputCount == 1
            ? base
            : Internals.jobContext(Classes.copy(base.getConfiguration()), null);

    InputFormatSource format =
        input.source() instanceof InputFormatSource ? (InputFormatSource) input.source() : null;
    List<String> paths = withConfigured(typed);
    if (paths.isEmpty() && (format == null || format.readsFiles())) {
      throw input.name.isEmpty()
          ? JobPlan.missingPaths()
          : new Refusal("Missing required option --" + input.name + ".");
    }
    if (input.maxSplitBytes() != Long.MAX_VALUE) {
      job.getConfiguration().setLong(FileInputFormat.SPLIT_MAXSIZE, input.maxSplitBytes());
    }
    this.listed = format == null || !format.makesOwnSplits() ? paths : tell(format, paths);
  }

  private List<String> withConfigured(List<String> typed) throws Refusal {
    List<String> paths = new ArrayList<>(typed);
    if (!input.source().isStepOutput()) {
      for (Path configured : FileInputFormat.getInputPaths(job)) {
        if (input.inputCount > 1) {
          throw new Refusal(
              "This job has several inputs, so give each path with its input's option.");
        }
        paths.add(configured.toString());
      }
    }
    return paths;
  }

  /** Gives the paths to a format that lists by itself. Returns those for Annoop to list. */
  private List<String> tell(InputFormatSource format, List<String> paths) throws IOException {
    Configuration conf = job.getConfiguration();
    String[] multipleInputs = conf.getStrings(MultipleInputs.DIR_FORMATS);
    if (multipleInputs != null) {
      if (!paths.isEmpty() || input.inputCount > 1) {
        throw new Refusal("MultipleInputs names this job's input, so give only the OUTPUT.");
      }
      return Arrays.stream(multipleInputs).map(entry -> entry.split(";", 2)[0]).collect(toList());
    }
    if (!paths.isEmpty()) {
      conf.set(
          FileInputFormat.INPUT_DIR,
          Listing.asGlobs(conf, paths).stream()
              .map(glob -> glob.replaceAll("[\\\\,]", "\\\\$0"))
              .collect(joining(",")));
      // Otherwise some formats drop the files in sub-folders without a word.
      conf.setBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, input.files.isRecursive());
    }
    return format.readsFiles() ? paths : Collections.emptyList();
  }

  /** Whether the input is files that the user has named. */
  boolean listsFiles() {
    return !listed.isEmpty() && !input.source().isStepOutput();
  }

  /** Whether a format that the user has named reads the input. */
  boolean hasNamedFormat() {
    return input.source() instanceof InputFormatSource && !input.source().isStepOutput();
  }

  /** Lists and splits the input, and gives the job the tokens for it. */
  public InputPlan plan(Engine engine, Path output) throws IOException, InterruptedException {
    return new InputPlan(job, input, listed, engine, output);
  }
}
