package dev.annoop.aggregate;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Counts the rows of a group, or those in which a field is not null, into a {@code long}. */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.FIELD)
public @interface Count {
  /** The field whose values count. With none, every row does. */
  String value() default "";
}
