package dev.annoop.runtime.internal.spi.sink;

/** What a run does with the rows that its output has already. */
public enum OutputMode {
  /** The output must be new. */
  CREATE,
  /** Replaces them all. */
  ALL,
  /** Replaces the partitions that it writes. */
  PARTITIONS,
  /** Keeps them, and adds its own. */
  APPEND,
  /** Replaces the small files that it has merged. */
  MERGED;

  /** Whether such runs may overlap. */
  public boolean mayOverlap() {
    return this == PARTITIONS || keepsRows();
  }

  /** Whether all the rows that were there stay, so that a commit can always be finished. */
  public boolean keepsRows() {
    return this == APPEND || this == MERGED;
  }
}
