package dev.annoop.aggregate;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Counts the different values of a field exactly, into a {@code long}. Null is none of them. */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.FIELD)
public @interface CountDistinct {
  /** The field of the mapper's row; by default the one of this name. */
  String value() default "";
}
