package dev.annoop.internal;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** What the processor and the runtime must agree on about a job's options and their limits. */
public final class JobRules {
  public static final int MOST_REDUCERS = 100_000;
  public static final int MOST_SAMPLES = 1_000_000;

  /** A whole file must fit in one array. */
  public static final String LARGEST_WHOLE_FILE = "2047m";

  private static final List<String> BUILT_IN =
      Arrays.asList(
          "reducers",
          "threads",
          "include",
          "exclude",
          "charset",
          "compress",
          "overwrite",
          "overwrite-all",
          "overwrite-partitions",
          "skip-bad-files",
          "skip-bad-files-percent",
          "skip-bad-records",
          "skip-bad-records-percent",
          "detach",
          "dry-run",
          "help");

  private JobRules() {}

  /** The annotation that gives a job the option of this name, if there is one. */
  public static Optional<String> annotationOf(String option) {
    int index = Arrays.asList("max-split-size", "samples", "delimiter").indexOf(option);
    return index < 0
        ? Optional.empty()
        : Optional.of(
            Arrays.asList("CombineSmallFiles", "TotalOrder", "OutputDelimiter").get(index));
  }

  /**
   * Whether no field can have this name. The list does not grow: a job's own field wins over any
   * newer option.
   */
  public static boolean isBuiltIn(String option) {
    return BUILT_IN.contains(option);
  }

  /** Whether this is the default partitioner of either of Hadoop's APIs. */
  public static boolean isHashPartitioner(String className) {
    return className.matches("org\\.apache\\.hadoop\\..*\\.HashPartitioner");
  }
}
