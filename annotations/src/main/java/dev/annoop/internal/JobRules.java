package dev.annoop.internal;

import java.util.Arrays;
import java.util.List;

/** What the processor and the runtime must agree on about a job's options and their limits. */
public final class JobRules {
  public static final int MOST_REDUCERS = 100_000;
  public static final int MOST_SAMPLES = 1_000_000;

  /** What an array can hold. */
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

  /** Whether every driver has an option, or a {@code with} method, of this name. */
  public static boolean isBuiltIn(String option) {
    return BUILT_IN.contains(option);
  }

  /** In either of Hadoop's APIs. */
  public static boolean isHashPartitioner(String className) {
    return className.matches("org\\.apache\\.hadoop\\..*\\.HashPartitioner");
  }
}
