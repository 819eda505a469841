package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sorts across reducers: the part files, read in name order, are in the order of the map output
 * key. The split points come from running the mapper on a sample of the input. Without a reducer,
 * the job is a plain sort.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface TotalOrder {
  /** How many keys the sample keeps, from 1 to 1,000,000. Automatic if left out. */
  int samples() default -1;

  /** Whether to reverse the job's whole sort comparator. */
  boolean descending() default false;

  /**
   * Sorts the rows that the job writes by these fields, each perhaps followed by {@code desc}, in
   * place of the key. After a reducer or an aggregate, it sorts their result.
   */
  String[] by() default {};

  /** Keeps only the first so many rows in the order of {@link #by}, in one part. */
  int limit() default -1;
}
