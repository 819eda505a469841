package dev.annoop.runtime.internal.spec;

/** What a run may replace in its output folder. */
public enum Overwrite {
  NOTHING,
  ALL,
  /** Those that it writes, and the side outputs. */
  PARTITIONS
}
