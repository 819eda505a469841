package dev.annoop.runtime.internal.settings;

/** The names of Annoop's own counters. */
public final class CounterNames {
  public static final String GROUP = "Annoop";

  /** Has a counter for each side output. */
  public static final String SIDE_GROUP = "Annoop side outputs";

  public static final String QUOTED_FIELDS = "Quoted fields";
  public static final String LINES_PASSED_OVER = "Lines passed over";
  public static final String SKIPPED_FILES = "Skipped files";
  public static final String SKIPPED_RECORDS = "Skipped records";

  /** Those that went through {@code MultipleOutputs}. */
  public static final String NAMED_RECORDS = "Named output records";

  /** The time that mappers took before their first record, and in all. */
  public static final String SETUP_MILLIS = "Mapper setup time (ms)";

  public static final String MAPPER_MILLIS = "Mapper time (ms)";

  /** What a run that appends has written for readers, which saves listing the table. */
  public static final String APPENDED_FILES = "Appended files";

  public static final String APPENDED_BYTES = "Appended bytes";

  /** Above zero if a task has left out some of the user's counters. */
  public static final String COUNTERS_DROPPED = "Tasks with too many counters";

  private CounterNames() {}
}
