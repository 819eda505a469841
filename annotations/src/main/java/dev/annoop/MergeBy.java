package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Keeps one row for each key in an Iceberg table. The rows of {@link OutputRows} are added to it,
 * or take the place of the rows that have their keys.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface MergeBy {
  /** The fields that say which rows are versions of one thing. */
  String[] key();

  /**
   * The fields that order those versions, such as a time or a sequence number. The row with the
   * greatest wins, in whichever run it comes. With none, a run's row replaces the table's.
   */
  String[] latest() default {};

  /** A boolean field, which is not stored. A row in which it is true removes its key. */
  String deleteIf() default "";
}
