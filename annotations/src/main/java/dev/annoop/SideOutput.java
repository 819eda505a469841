package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Fills a field of type {@code Output<T>} before {@code setup()}. What is written to the field
 * {@code badLines} goes to {@code OUTPUT/_bad-lines/}, where readers of {@code OUTPUT} do not meet
 * it.
 *
 * <p>The field is in a mapper or a reducer, and is not private, static or final.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface SideOutput {
  /** The one format to write a {@link Row} in. With none, each value is a line of text. */
  RowFormat[] value() default {};
}
