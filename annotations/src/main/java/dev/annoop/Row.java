package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a record or a class usable as a key, as a value and as a row of a file. A class has
 * non-private fields, or getters. It has a constructor without parameters, with setters for its
 * private fields, or a constructor of all its fields.
 *
 * <p>Its fields are primitives, boxes, {@code String}, {@code byte[]}, {@code BigDecimal}, enums,
 * {@code UUID}, {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime}, {@code Instant}, other
 * rows, and {@code List} or {@code Map<String, ...>} of those. Static and transient fields are left
 * out. As a key, a row sorts field by field.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Row {
  /**
   * Whether the column of a field such as {@code userId} is {@code user_id}, unless its {@link
   * Column} names another.
   */
  boolean snakeCase() default false;
}
