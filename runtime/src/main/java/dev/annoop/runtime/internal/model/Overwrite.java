package dev.annoop.runtime.internal.model;

/** What a run may replace in its output folder. */
public enum Overwrite {
  NOTHING,
  ALL,
  /** Those that it writes, and the side outputs. */
  PARTITIONS
}
