package dev.annoop.runtime.internal.spi.table;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of one compaction. */
public final class CompactOptions {

  /** Null leaves it to the table. */
  public final @Nullable Long targetBytes;

  /** The conditions that a partition must meet. */
  public final List<String> where;

  /** A younger file is left if it may still be open. */
  public final Duration minAge;

  /** Older snapshots are dropped. Null keeps them all. */
  public final @Nullable Duration expire;

  public final boolean dryRun;

  /** A class of the jar that a cluster's tasks need, since that jar has the formats' modules. */
  public final Class<?> jarClass;

  public CompactOptions(
      @Nullable Long targetBytes,
      List<String> where,
      Duration minAge,
      @Nullable Duration expire,
      boolean dryRun,
      Class<?> jarClass) {
    this.targetBytes = targetBytes;
    this.where = Collections.unmodifiableList(where);
    this.minAge = minAge;
    this.expire = expire;
    this.dryRun = dryRun;
    this.jarClass = jarClass;
  }
}
