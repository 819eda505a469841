package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Writes an output of {@code <NullWritable, R>} as rows, where {@code R} is a {@link Row}. */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface OutputRows {
  /** The format of the parts. */
  RowFormat value();

  /** For CSV and TSV, the one ASCII character between cells. */
  String delimiter() default "";

  /** For CSV and TSV, whether each part opens with the columns' names. */
  boolean header() default true;

  /** For CSV and TSV, as in {@link OutputDelimiter#spreadsheet}. */
  boolean spreadsheet() default false;

  /** For CSV and TSV, the one dialect of the parts. */
  Dialect[] dialect() default {};

  /** For CSV and TSV, the one text that stands for null, in place of the dialect's own. */
  String[] nulls() default {};
}
