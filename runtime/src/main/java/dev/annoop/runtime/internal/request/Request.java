package dev.annoop.runtime.internal.request;

import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.output.JobOutput;
import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** What one run asks for, on the command line or through a driver's {@code with} methods. */
public final class Request {

  /** The inputs, and then the output. */
  public final List<String> paths;

  public final JobStep step;

  private final Map<String, Object> values;

  /**
   * @param values by the name that is typed, or for a built-in option by its {@link Flag#key}
   */
  public Request(Map<String, Object> values, List<String> paths, JobStep step) {
    this.step = step;
    this.values = new HashMap<>(values);
    this.paths = Collections.unmodifiableList(new ArrayList<>(paths));
  }

  public static Refusal missingPaths() {
    return new Refusal("Give INPUT... and OUTPUT. See --help.");
  }

  /** As it is typed. */
  public String output() throws Refusal {
    if (paths.isEmpty()) {
      throw missingPaths();
    }
    return paths.get(paths.size() - 1);
  }

  /** What is typed for the input with this option, or for "" as arguments. */
  public List<String> locationsOf(String input) {
    return input.isEmpty() ? paths.subList(0, Math.max(0, paths.size() - 1)) : all("--" + input);
  }

  /** By the option's name, in order. */
  public Map<String, Object> values() {
    return new TreeMap<>(values);
  }

  public <T> Optional<T> get(Flag<T> flag) {
    return Classes.erased(Optional.ofNullable(values.get(flag.key())));
  }

  public boolean isOn(Flag<Boolean> flag) {
    return get(flag).orElse(false);
  }

  public @Nullable Object get(OptionSpec option) {
    return values.get(option.flag());
  }

  public OutputMode overwrite(boolean partitioned) throws Refusal {
    Object asked = get(Flag.OVERWRITE).orElse(false);
    if (isOn(Flag.APPEND) && !asked.equals(false)) {
      throw new Refusal("--append keeps what --overwrite would replace. Give one of them.");
    }
    if (isOn(Flag.ONLY_NEW) && asked == OutputMode.PARTITIONS) {
      throw new Refusal(
          "With --only-new, --overwrite=partitions would let one late file delete its day's rows."
              + " Leave it out, or rebuild with --overwrite=all.");
    }
    if (!isOn(Flag.ONLY_NEW)
        && (get(Flag.MIN_AGE).isPresent() || get(Flag.ON_CHANGED).isPresent())) {
      throw new Refusal("--min-age and --on-changed need --only-new.");
    }
    if (isOn(Flag.ONLY_CHANGED) && (!partitioned || isOn(Flag.ONLY_NEW))) {
      throw new Refusal(
          partitioned
              ? "--only-changed replaces partitions, so leave out --only-new."
              : "--only-changed needs a job with @PartitionBy, and no workflow.");
    }
    if (asked.equals(false) && isOn(Flag.ONLY_CHANGED)) {
      return OutputMode.PARTITIONS;
    }
    if (asked.equals(false) && (isOn(Flag.APPEND) || isOn(Flag.ONLY_NEW))) {
      return OutputMode.APPEND;
    }
    if (asked.equals(true) && partitioned) {
      throw bareOverwrite();
    }
    if (asked == OutputMode.PARTITIONS && !partitioned) {
      throw new Refusal("--overwrite=partitions needs a job with @PartitionBy.");
    }
    if (asked instanceof OutputMode) {
      return (OutputMode) asked;
    }
    return asked.equals(true) ? OutputMode.ALL : OutputMode.CREATE;
  }

  /**
   * Null without {@code --only-new} or {@code --only-changed}. A workflow's steps share their
   * workflow's.
   */
  public @Nullable NewFiles newFiles(JobOutput output, OutputMode mode, Configuration conf)
      throws IOException {
    if (!isOn(Flag.ONLY_NEW) && !isOn(Flag.ONLY_CHANGED)) {
      return step.newFiles;
    }
    return new NewFiles(
        output.checkpoint(!isOn(Flag.DRY_RUN)),
        mode == OutputMode.ALL,
        isOn(Flag.ONLY_CHANGED),
        get(Flag.MIN_AGE).orElse(Duration.ZERO),
        get(Flag.ON_CHANGED).orElse(NewFiles.OnChanged.STOP),
        conf);
  }

  /**
   * Whether an aggregate would add the totals of a run's new rows to those of earlier runs,
   * unasked.
   */
  public boolean appendsPartialGroups() {
    return readsSomeRows() && !isOn(Flag.APPEND);
  }

  private boolean readsSomeRows() {
    return isOn(Flag.ONLY_NEW) && get(Flag.OVERWRITE).orElse(false).equals(false);
  }

  /** Called for a run that merges what it has aggregated. */
  public void checkMergesWholeGroups() throws Refusal {
    if (readsSomeRows()) {
      throw new Refusal(
          "Under --only-new, @MergeBy would replace a group's totals with those of its new rows."
              + " Leave out --only-new, or use @PartitionBy and --only-changed in place of"
              + " @MergeBy.");
    }
  }

  public static Refusal bareOverwrite() {
    return new Refusal(
        "The output is partitioned, so say what to replace: --overwrite=partitions for only those"
            + " that it writes, or --overwrite=all.");
  }

  /** The values of an option that may be repeated. */
  public List<String> all(String option) {
    return Classes.erased(values.getOrDefault(option, Collections.emptyList()));
  }

  /** Adds to the values of an option that may be repeated. */
  public static void append(Map<String, Object> values, String option, List<?> more) {
    List<Object> all =
        new ArrayList<>((List<?>) values.getOrDefault(option, Collections.emptyList()));
    all.addAll(more);
    values.put(option, all);
  }
}
