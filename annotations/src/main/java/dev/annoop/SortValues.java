package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Hands the reducer each key's values in order. The shuffle sorts them, so they need not fit in
 * memory.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface SortValues {
  /**
   * Fields of the value, each perhaps followed by {@code desc}. With none, the whole value counts.
   */
  String[] value() default {};
}
