package dev.annoop.runtime.internal.spec;

import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Classes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one run asks for, on the command line or through a driver's {@code with} methods. */
public final class Request {
  /** A built-in option, and the type of its value. */
  @SuppressWarnings("UnusedTypeParameter")
  public static final class Flag<T> {
    public final String name;

    /**
     * Its place among the values. That of a newer option leaves the name to the job's own field.
     */
    public final String key;

    private Flag(String name) {
      this(name, name);
    }

    private Flag(String name, String key) {
      this.name = name;
      this.key = key;
    }

    private static <T> Flag<T> yielding(String name) {
      return new Flag<>(name, "built-in " + name);
    }
  }

  public static final Flag<Integer> REDUCERS = new Flag<>("--reducers");
  public static final Flag<Integer> THREADS = new Flag<>("--threads");
  public static final Flag<List<String>> INCLUDE = new Flag<>("--include");
  public static final Flag<List<String>> EXCLUDE = new Flag<>("--exclude");
  public static final Flag<String> CHARSET = new Flag<>("--charset");
  public static final Flag<String> COMPRESS = new Flag<>("--compress");
  public static final Flag<String> MAX_SPLIT_SIZE = new Flag<>("--max-split-size");
  public static final Flag<Integer> SAMPLES = new Flag<>("--samples");
  public static final Flag<String> DELIMITER = new Flag<>("--delimiter");
  public static final Flag<SkipLimit> SKIP_BAD_FILES = new Flag<>("--skip-bad-files");
  public static final Flag<SkipLimit> SKIP_BAD_RECORDS = new Flag<>("--skip-bad-records");

  /** True or false, or for a partitioned job an {@link Overwrite}. */
  public static final Flag<Object> OVERWRITE = new Flag<>("--overwrite");

  public static final Flag<Boolean> ALLOW_EMPTY = Flag.yielding("--allow-empty");
  public static final Flag<Boolean> BARE_FILES = Flag.yielding("--bare-files");
  public static final Flag<Boolean> DETACH = new Flag<>("--detach");
  public static final Flag<Boolean> DRY_RUN = new Flag<>("--dry-run");
  public static final Flag<Boolean> HELP = new Flag<>("--help");

  /** Hadoop's generic options. Each takes a value, and may be repeated. */
  public static final List<String> HADOOP_OPTIONS =
      Collections.unmodifiableList(
          Arrays.asList("-D", "-conf", "-fs", "-jt", "-files", "-archives", "-libjars"));

  /** The inputs, and then the output. */
  public final List<String> paths;

  /** Null unless the job is a step of a workflow. */
  public final @Nullable StepLinks step;

  private final Map<String, Object> values;

  /** Takes each option's value by the name that is typed. */
  public Request(Map<String, Object> values, List<String> paths) {
    this(values, paths, null);
  }

  public Request(Map<String, Object> values, List<String> paths, @Nullable StepLinks step) {
    this.step = step;
    this.values = new HashMap<>(values);
    this.paths = Collections.unmodifiableList(new ArrayList<>(paths));
  }

  public <T> Optional<T> get(Flag<T> flag) {
    return Classes.erased(Optional.ofNullable(values.get(flag.key)));
  }

  public boolean isOn(Flag<Boolean> flag) {
    return get(flag).orElse(false);
  }

  public @Nullable Object get(OptionSpec option) {
    return values.get(option.flag());
  }

  public Overwrite overwrite(boolean partitioned) throws Refusal {
    Object asked = get(OVERWRITE).orElse(false);
    if (asked.equals(true) && partitioned) {
      throw bareOverwrite();
    }
    if (asked == Overwrite.PARTITIONS && !partitioned) {
      throw new Refusal("--overwrite=partitions needs a job with @PartitionBy.");
    }
    return asked instanceof Overwrite
        ? (Overwrite) asked
        : asked.equals(true) ? Overwrite.ALL : Overwrite.NOTHING;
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
