package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Writes each key and value as a row of delimited UTF-8 fields. A side declared {@code
 * NullWritable} is left out; an {@code Iterable} or {@code ArrayWritable} gives a column for each
 * element.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface OutputDelimiter {
  /** The text between fields; not empty. */
  String value();

  /** The text after each row; not empty. */
  String lineEnd() default "\n";

  /** Whether to quote, as in RFC 4180, each field that a reader would otherwise cut wrongly. */
  boolean quote() default true;

  /** Column names, written as the first row of each part file. */
  String[] header() default {};

  /**
   * For files that people will open: adds a byte order mark, and a {@code '} before text that
   * starts like a formula.
   */
  boolean spreadsheet() default false;
}
