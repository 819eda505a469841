package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Fills this field from the command line before {@code setup()}. The field {@code minLength}
 * becomes the option {@code --min-length}; without the option it keeps its value.
 *
 * <p>The field is not private, static or final. Its type is {@code String}, a primitive or its box,
 * an enum, {@code Pattern}, {@code BigDecimal}, {@code LocalDate}, {@code LocalTime}, {@code
 * LocalDateTime} or {@code Instant}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Param {
  /** Whether the job refuses to start without the option. */
  boolean required() default false;

  /** The option's text in {@code --help}. */
  String description() default "";
}
