package dev.annoop.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What may go together between a mapper and a reducer. The processor states a job's facts from its
 * source, and the runtime states them again once {@code -D} and {@code @Configure} have applied.
 */
public final class ShuffleRules {
  /** Something that may be true of a job. */
  public enum Fact {
    SHUFFLES,
    ONE_REDUCER,
    TOTAL_ORDER,
    SORTS_VALUES,
    JOINS,
    AGGREGATES,
    /** The shuffle sorts the mapper's rows by their fields. */
    SORTS_ROWS,
    /** The job has a reducer that does more than pass records through. */
    REDUCES
  }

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

  private final Map<String, String> parts;
  private final Set<Fact> facts;

  /**
   * Starts the description of a job, of which no fact holds yet.
   *
   * @param parts the class name of each part, by its attribute in {@code @MapReduceJob}
   */
  public ShuffleRules(Map<String, String> parts) {
    this(new LinkedHashMap<>(parts), new HashSet<>());
  }

  private ShuffleRules(Map<String, String> parts, Set<Fact> facts) {
    this.parts = parts;
    this.facts = facts;
  }

  /** Returns a description in which the fact is true too, if it holds. */
  public ShuffleRules with(Fact fact, boolean holds) {
    if (!holds) {
      return this;
    }
    Set<Fact> all = new HashSet<>(facts);
    all.add(fact);
    return new ShuffleRules(parts, all);
  }

  /**
   * Checks the annotations and the parts against each other.
   *
   * @param partsMustRun whether it is certain that nothing will add a reducer later
   */
  public List<Fault> conflicts(boolean partsMustRun) {
    List<Fault> faults = new ArrayList<>();
    if (is(Fact.TOTAL_ORDER) && has(PARTITIONER)) {
      faults.add(
          conflict(
              "TotalOrder", "@TotalOrder, which brings its own partitioner,", "a partitioner"));
    }
    if (is(Fact.TOTAL_ORDER)) {
      exclude(faults, "TotalOrder", "@TotalOrder");
    }
    if (is(Fact.SORTS_VALUES)) {
      exclude(faults, "SortValues", "@SortValues", GROUPING_COMPARATOR);
    }
    if (is(Fact.JOINS)) {
      exclude(faults, "", "A JoinReducer", COMBINER, GROUPING_COMPARATOR);
    }
    if (is(Fact.AGGREGATES)) {
      checkOwnKeys(faults, "Aggregate", "@Aggregate");
      exclude(faults, "Aggregate", "@Aggregate");
    } else if (is(Fact.SORTS_ROWS)) {
      checkOwnKeys(faults, "TotalOrder", "@TotalOrder(by = ...) with no reducer");
    }
    if (is(Fact.AGGREGATES) && is(Fact.TOTAL_ORDER)) {
      faults.add(conflict("TotalOrder", "@Aggregate", "a @TotalOrder that has no by = ..."));
    }
    if (partsMustRun && !is(Fact.SHUFFLES)) {
      String idle = "a job that has no reducer, where it would never run";
      parts.forEach((part, name) -> faults.add(conflict("", "The " + part + " " + name, idle)));
    }
    return faults;
  }

  /** Refuses a feature of the shuffle in a map-only job, and beside any of these parts. */
  private void exclude(List<Fault> faults, String subject, String feature, String... excluded) {
    if (!is(Fact.SHUFFLES)) {
      faults.add(conflict(subject, feature, "reducers = 0, since it needs at least one reducer"));
    }
    for (String part : excluded) {
      if (has(part)) {
        faults.add(conflict(subject, feature, "a " + part.replace("Comparator", " comparator")));
      }
    }
  }

  /** Annoop makes the keys of such a job, so no class of the user's could work on them. */
  private void checkOwnKeys(List<Fault> faults, String subject, String feature) {
    if (is(Fact.REDUCES)) {
      faults.add(conflict(subject, feature, "a reducer"));
    }
    if (is(Fact.SORTS_VALUES)) {
      faults.add(conflict(subject, feature, "@SortValues"));
    }
    for (String part : Arrays.asList(COMBINER, PARTITIONER, SORT_COMPARATOR, GROUPING_COMPARATOR)) {
      if (has(part) && !(is(Fact.TOTAL_ORDER) && part.equals(PARTITIONER))) {
        faults.add(conflict(subject, feature, "a " + part));
      }
    }
  }

  /** Checks that the keys can be sorted, and that those of one group will reach one reducer. */
  public List<Fault> keyFaults(String key, boolean isRow, boolean hasOrder, boolean hasHashCode) {
    List<Fault> faults = new ArrayList<>();
    if (!hasOrder && !has(SORT_COMPARATOR)) {
      faults.add(
          new Fault(
              Rule.NOT_COMPARABLE,
              "key",
              "Hadoop cannot sort keys of "
                  + key
                  + ". Implement WritableComparable, or name a sortComparator."));
    }
    if (isRow && has(GROUPING_COMPARATOR) && is(Fact.REDUCES)) {
      faults.add(
          new Fault(
              Rule.GROUPED_ROW,
              GROUPING_COMPARATOR,
              "Under a grouping comparator, Hadoop changes the key in place for each value, and the"
                  + " row "
                  + key
                  + " cannot change. Make the group the whole key, move the other fields to the"
                  + " value, and order them with @SortValues."));
    }
    if (is(Fact.TOTAL_ORDER) || is(Fact.ONE_REDUCER)) {
      return faults;
    }
    if (!hasHashCode
        && (!has(PARTITIONER) || JobRules.isHashPartitioner(parts.getOrDefault(PARTITIONER, "")))) {
      faults.add(
          new Fault(
              Rule.NO_HASH_CODE,
              "key",
              key
                  + " has no hashCode(), so equal keys would reach different reducers. Add one,"
                  + " name a partitioner, or use one reducer."));
    }
    String grouping = is(Fact.JOINS) ? SORT_COMPARATOR : GROUPING_COMPARATOR;
    if (has(grouping) && !has(PARTITIONER)) {
      faults.add(
          new Fault(
              Rule.SPLIT_GROUPS,
              grouping,
              "The job has a "
                  + (is(Fact.JOINS) ? "sort" : "grouping")
                  + " comparator but no partitioner, so the keys of one group may reach different"
                  + " reducers. Name one; HashPartitioner if the key's hashCode() goes by the"
                  + " group."));
    }
    return faults;
  }

  private boolean has(String part) {
    return parts.containsKey(part);
  }

  private boolean is(Fact fact) {
    return facts.contains(fact);
  }

  private static Fault conflict(String subject, String one, String other) {
    return new Fault(
        Rule.CONFLICT, subject, one + " cannot be used with " + other + ". Remove one of the two.");
  }
}
