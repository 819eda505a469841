package dev.annoop.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What may go together between a mapper and a reducer. The processor states a job's facts from its
 * source, and the runtime states them again once {@code -D} and {@code @Configure} have applied.
 */
public final class ShuffleRules {
  /** The kinds of fault, named as the compiler's messages are tagged. */
  public enum Rule {
    CONFLICT,
    NOT_COMPARABLE,
    NO_HASH_CODE,
    SPLIT_GROUPS,
    GROUPED_ROW
  }

  /** A rule that a job breaks. */
  public static final class Fault {
    public final Rule rule;

    /** What to point at: an annotation's name, a part's attribute, "key", or "" for the job. */
    public final String subject;

    public final String message;

    private Fault(Rule rule, String subject, String message) {
      this.rule = rule;
      this.subject = subject;
      this.message = message;
    }
  }

  public static final String COMBINER = "combiner";
  public static final String PARTITIONER = "partitioner";
  public static final String SORT_COMPARATOR = "sortComparator";
  public static final String GROUPING_COMPARATOR = "groupingComparator";

  /** The class name of each part that the job has, by its attribute in {@code @MapReduceJob}. */
  public final Map<String, String> parts = new LinkedHashMap<>();

  public boolean shuffles;
  public boolean oneReducer;
  public boolean totalOrder;
  public boolean sortsValues;
  public boolean join;
  public boolean aggregates;

  /** Whether the shuffle sorts the mapper's rows by their fields. */
  public boolean sortsRows;

  /** Whether the job has a reducer that does more than pass records through. */
  public boolean reduces;

  /**
   * Whether a job that does not shuffle is wrong to have parts, since nothing will add a reducer.
   */
  public boolean partsMustRun;

  public String key = "";
  public boolean keyIsRow;
  public boolean keyHasOrder = true;
  public boolean keyHasHashCode = true;

  private final List<Fault> faults = new ArrayList<>();

  /** Checks the annotations and the parts against each other. Call it once. */
  public List<Fault> conflicts() {
    String noReducer = "reducers = 0, since it needs at least one reducer";
    conflict(
        totalOrder && has(PARTITIONER),
        "TotalOrder",
        "@TotalOrder, which brings its own partitioner,",
        "a partitioner");
    conflict(totalOrder && !shuffles, "TotalOrder", "@TotalOrder", noReducer);
    conflict(sortsValues && !shuffles, "SortValues", "@SortValues", noReducer);
    conflict(
        sortsValues && has(GROUPING_COMPARATOR),
        "SortValues",
        "@SortValues",
        "a grouping comparator");
    conflict(join && !shuffles, "", "A JoinReducer", noReducer);
    conflict(join && has(COMBINER), "", "A JoinReducer", "a combiner");
    conflict(join && has(GROUPING_COMPARATOR), "", "A JoinReducer", "a grouping comparator");
    if (aggregates || sortsRows) {
      checkOwnKeys(
          aggregates ? "Aggregate" : "TotalOrder",
          aggregates ? "@Aggregate" : "@TotalOrder(by = ...) with no reducer");
    }
    conflict(aggregates && !shuffles, "Aggregate", "@Aggregate", noReducer);
    conflict(
        aggregates && totalOrder, "TotalOrder", "@Aggregate", "a @TotalOrder that has no by = ...");
    parts.forEach(
        (part, name) ->
            conflict(
                partsMustRun && !shuffles,
                "",
                "The " + part + " " + name,
                "a job that has no reducer, where it would never run"));
    return faults;
  }

  /** Annoop makes the keys of such a job, so no class of the user's could work on them. */
  private void checkOwnKeys(String subject, String what) {
    conflict(reduces, subject, what, "a reducer");
    conflict(sortsValues, subject, what, "@SortValues");
    for (String part : Arrays.asList(COMBINER, PARTITIONER, SORT_COMPARATOR, GROUPING_COMPARATOR)) {
      conflict(has(part) && !(totalOrder && part.equals(PARTITIONER)), subject, what, "a " + part);
    }
  }

  /** Checks that the keys can be sorted, and that those of one group will meet. Call it once. */
  public List<Fault> keyFaults() {
    if (!keyHasOrder && !has(SORT_COMPARATOR)) {
      add(
          Rule.NOT_COMPARABLE,
          "key",
          "Hadoop cannot sort keys of "
              + key
              + ". Implement WritableComparable, or name a sortComparator.");
    }
    if (keyIsRow && has(GROUPING_COMPARATOR) && reduces) {
      add(
          Rule.GROUPED_ROW,
          GROUPING_COMPARATOR,
          "Under a grouping comparator, Hadoop changes the key in place for each value, and the row"
              + " "
              + key
              + " cannot change. Make the group the whole key, move the other fields to the value,"
              + " and order them with @SortValues.");
    }
    if (totalOrder || oneReducer) {
      return faults;
    }
    if (!keyHasHashCode
        && (!has(PARTITIONER) || JobRules.isHashPartitioner(parts.getOrDefault(PARTITIONER, "")))) {
      add(
          Rule.NO_HASH_CODE,
          "key",
          key
              + " has no hashCode(), so equal keys would reach different reducers. Add one, name a"
              + " partitioner, or use one reducer.");
    }
    String grouping = join ? SORT_COMPARATOR : GROUPING_COMPARATOR;
    if (has(grouping) && !has(PARTITIONER)) {
      add(
          Rule.SPLIT_GROUPS,
          grouping,
          "The job has a "
              + (join ? "sort" : "grouping")
              + " comparator but no partitioner, so the keys of one group may reach different"
              + " reducers. Name one; HashPartitioner if the key's hashCode() goes by the group.");
    }
    return faults;
  }

  private boolean has(String part) {
    return parts.containsKey(part);
  }

  private void conflict(boolean found, String subject, String one, String other) {
    if (found) {
      add(
          Rule.CONFLICT,
          subject,
          one + " cannot be used with " + other + ". Remove one of the two.");
    }
  }

  private void add(Rule rule, String subject, String message) {
    faults.add(new Fault(rule, subject, message));
  }
}
