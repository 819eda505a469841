package dev.annoop.runtime;

import java.time.Duration;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counters;

/**
 * What a run has done. After {@code --dry-run} or {@code --detach} only the plan's figures are
 * known: the input's, and the output's path.
 */
public interface JobResult {
  /**
   * A counter's total; 0 if no task used it.
   *
   * @throws IllegalStateException if the run has no counters, with the reason
   */
  long counter(Enum<?> name);

  /**
   * A counter's total; 0 if no task used it.
   *
   * @throws IllegalStateException if the run has no counters, with the reason
   */
  long counter(String group, String name);

  /**
   * All counters.
   *
   * @throws IllegalStateException if the run has none, with the reason
   */
  Counters counters();

  /** The output folder's full path. */
  Path output();

  /** Hadoop's id for the job; empty after a dry run. */
  Optional<String> jobId();

  /** How many files were listed as input. */
  int inputFiles();

  /** The size of the input, as it is stored. */
  long inputBytes();

  /** The number of map tasks. */
  int splits();

  /** How many records the mappers got. It comes from the {@linkplain #counters counters}. */
  long recordsRead();

  /**
   * How many records went to the output, without those of side outputs. It comes from the
   * {@linkplain #counters counters}.
   */
  long recordsWritten();

  /** How many bad files were skipped. It comes from the {@linkplain #counters counters}. */
  long skippedFiles();

  /** How many bad records were skipped. It comes from the {@linkplain #counters counters}. */
  long skippedRecords();

  /** How many files readers of the output will meet. */
  int outputFiles();

  /** The size of those files. */
  long outputBytes();

  /** The time from the call to the job's end. */
  Duration elapsed();

  /** What the command line would print: the summary, a dry run's plan, or a detached job's id. */
  String summary();
}
