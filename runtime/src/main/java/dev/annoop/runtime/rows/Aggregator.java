package dev.annoop.runtime.rows;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * The base of the class that is generated for a job with {@link dev.annoop.aggregate.Aggregate}. It
 * hands the fields of a row to its group's accumulators, with a typed call for each.
 *
 * @param <R> the row that the mapper emits
 */
public abstract class Aggregator<R> {

  private final List<Term> terms;

  /** The terms are the result's fields, in the order declared. */
  protected Aggregator(Term... terms) {
    this.terms = Collections.unmodifiableList(Arrays.asList(terms.clone()));
  }

  /** Describes a field of the result. */
  protected static Term term(Term.Function function, String source) {
    return new Term(function, source);
  }

  /** The result's fields, in the order declared. */
  public final List<Term> terms() {
    return terms;
  }

  /** Writes the fields that are the row's group, with a writer for each of those. */
  public abstract void group(R row, FieldWriter[] out) throws IOException;

  /**
   * Adds a row to its group, with an accumulator at the place of each of the result's aggregates.
   */
  public abstract void add(R row, FieldWriter[] out) throws IOException;
}
