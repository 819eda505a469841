package dev.annoop.aggregate;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Adds up a field. Whole numbers and decimals are exact, and a sum that does not fit fails the job.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.FIELD)
public @interface Sum {
  /** The field of the mapper's row; by default the one of this name. */
  String value() default "";
}
