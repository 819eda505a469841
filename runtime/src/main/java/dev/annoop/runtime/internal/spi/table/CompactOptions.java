package dev.annoop.runtime.internal.spi.table;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** The options of one compaction. */
public final class CompactOptions {
  public final long targetBytes;

  /** The conditions that a partition must meet. */
  public final List<String> where;

  /** A younger file is left if it may still be open. */
  public final Duration minAge;

  public final boolean dryRun;

  /** A class of the jar that a cluster's tasks need, since that jar has the formats' modules. */
  public final Class<?> jarClass;

  public CompactOptions(
      long targetBytes, List<String> where, Duration minAge, boolean dryRun, Class<?> jarClass) {
    this.targetBytes = targetBytes;
    this.where = Collections.unmodifiableList(where);
    this.minAge = minAge;
    this.dryRun = dryRun;
    this.jarClass = jarClass;
  }
}
