package dev.annoop.runtime.rows;

/**
 * One field of the result of an {@link Aggregator}. It is not nested there, since a subclass would
 * inherit it, and it would hide a user's row of the same name.
 */
public final class Term {
  /** What makes a field of the result. */
  public enum Function {
    GROUP,
    COUNT,
    SUM,
    MIN,
    MAX,
    MEAN,
    COUNT_DISTINCT
  }

  /** What makes it. */
  public final Function function;

  /** The name of the field that it is made from; empty where rows are counted. */
  public final String source;

  Term(Function function, String source) {
    this.function = function;
    this.source = source;
  }
}
