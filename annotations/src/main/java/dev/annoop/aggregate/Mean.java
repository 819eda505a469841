package dev.annoop.aggregate;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The mean of a field, as a {@code double}, or as a decimal that is rounded half up to its {@code
 * scale}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.FIELD)
public @interface Mean {
  /** The field of the mapper's row; by default the one of this name. */
  String value() default "";
}
